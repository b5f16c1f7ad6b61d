"""The one exception that means "the input needs mending", as opposed to a bug."""

from pathlib import Path


class TrigpointError(ValueError):
    """A problem that the user can put right. The message names the file and line where they are known."""

    def __init__(self, cause: str, path: Path | None = None, line: int | None = None) -> None:
        place = "" if path is None else f"{path}, line {line}: " if line else f"{path}: "
        super().__init__(place + cause)
        self.path = path
        self.line = line
