"""Plain lines for the terminal."""

from __future__ import annotations

import sys
from collections.abc import Sequence


def one_line(text: str) -> str:
    """Names from users stay text: line breaks become spaces, and terminal escapes are spelt out."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in " ".join(text.splitlines()))


def complain(error: Exception) -> None:
    print(f"aftermath: {one_line(str(error))}", file=sys.stderr)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """One line a row, never wrapped or cut, so that ids and commands can be copied and searched for."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
