from collections.abc import Sequence


def in_columns(rows: Sequence[Sequence[object]]) -> str:
    """A plain-text table: the first column to the left, the figures to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in cells
    )
