"""The one exception that means "the input needs mending", as opposed to a bug."""

from pathlib import Path


class TrigpointError(ValueError):
    """A problem that the user can put right. The message names the file and line where they are known."""

    def __init__(
        self, cause: str, path: Path | None = None, line: int | None = None, column: int | None = None
    ) -> None:
        place = f"{path}" + f", line {line}" * bool(line) + f", column {column}" * bool(column)
        super().__init__(cause if path is None else f"{place}: {cause}")
        self.path = path
        self.line = line
