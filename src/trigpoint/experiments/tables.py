"""A table of results."""

from dataclasses import dataclass, field

Cell = str | int | float | None


@dataclass
class Table:
    title: str
    columns: list[str]
    rows: list[list[Cell]] = field(default_factory=list)

    def __str__(self) -> str:
        """As Markdown, padded so that it reads in a terminal too."""
        cells = [self.columns, *([shown(cell) for cell in row] for row in self.rows)]
        widths = [max(len(row[column]) for row in cells) for column in range(len(self.columns))]
        cells.insert(1, ["-" * width for width in widths])
        lines = (" | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) for row in cells)
        return "\n".join([self.title, "", *(f"| {line} |" for line in lines)])


def shown(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.1f}" if abs(cell) >= 3 else f"{cell:.2g}" if 0 < abs(cell) < 0.1 else f"{cell:.2f}"
    return "-" if cell is None else str(cell)
