"""Prints rows as a table, CSV or JSON."""

import csv
import io
import json
import math
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

# A shader's names and texts must not steer the terminal, nor break or reorder its lines.
_CONTROLS = {
    code: ascii(chr(code))[1:-1]
    for code in (*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
}
_IN_CSV = _CONTROLS | {ord("\n"): "\n"}
_IN_FACTS = _IN_CSV | {ord("\t"): "\t"}
_WIDEST_PADDING = 100


def one_line(text: str) -> str:
    return text.translate(_CONTROLS)


class _Terminal(io.StringIO):
    def write(self, text: str) -> int:
        return sys.stdout.write(text.translate(_IN_FACTS))


def exact_unless_terminal() -> TextIO:
    """Standard output for rows in Soufflé's format, which has no escapes for a program to undo."""
    return _Terminal() if sys.stdout.isatty() else sys.stdout


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Nothing is cut or wrapped, so that the output can be searched."""
    from rich.cells import cell_len

    values = list(rows)
    lines = [
        [one_line("" if v is None else str(_plain(v))) for v in row] for row in [columns, *values]
    ]
    widths = [min(max(map(cell_len, cells)), _WIDEST_PADDING) for cells in zip(*lines, strict=True)]
    is_text = [any(isinstance(row[i], str | bytes) for row in values) for i in range(len(columns))]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines if columns else ():
        cells = []
        for cell, width, to_the_left in zip(line, widths, is_text, strict=True):
            padding = " " * (width - cell_len(cell))
            cells.append(cell + padding if to_the_left else padding + cell)
        print("  ".join(cells).rstrip())


def print_csv(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerow(map(_csv_cell, columns))
    writer.writerows(map(_csv_cell, row) for row in rows)


def _csv_cell(value: Any) -> Any:
    """A spreadsheet takes a cell that starts with an apostrophe for text."""
    if not isinstance(value, str):
        return _plain(value)
    text = value.translate(_IN_CSV)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def print_json(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    keys: list[str] = []
    for column in columns:
        while column in keys:
            column += "_"
        keys.append(column)
    opening = "["
    for row in rows:
        print(opening, json.dumps(dict(zip(keys, map(_plain, row), strict=True))), sep="", end="")
        opening = ",\n "
    print("[]" if opening == "[" else "]")


def _plain(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value.hex() if isinstance(value, bytes) else value
