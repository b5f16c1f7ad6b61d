import ast
from pathlib import Path

import trigpoint

ORDER = "corpus scores execution text formats models alignment projection treebank experiments search api workbench cli"


def test_a_folder_imports_only_from_those_above_it():
    folders = ORDER.split()
    for path in Path(trigpoint.__file__).parent.glob("*/*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("trigpoint."):
                assert folders.index(node.module.split(".")[1]) <= folders.index(path.parent.name), path


def test_every_public_name_exists():
    assert all(getattr(trigpoint, name).__doc__ for name in trigpoint.__all__)
    assert set(trigpoint.__all__) <= set(dir(trigpoint))
