"""Writes Soufflé's `.facts` and `.csv` files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, TextIO

from ..errors import FactError
from ..functors import DECODE
from ..records import spelled
from ..schema import Primitive, Relation, Row, Value
from ..tables import flattened
from .options import Options, delimiter_of, is_set

ROWS_AT_ONCE = 4096


def write_facts(
    path: Path, relation: Relation, rows: Iterable[Row], options: Options | None = None
) -> None:
    """`options` are those of an `.output`. Values may also be as the database stores them."""
    with opened(path) as file:
        write_stream(file, relation, rows, options or {})


def write_stream(file: TextIO, relation: Relation, rows: Iterable[Row], options: Options) -> None:
    pieces = flattened(rows if relation.columns else ((1,) for _ in rows), ROWS_AT_ONCE)
    write_values(file, relation, pieces, options)


@contextmanager
def opened(path: Path) -> Iterator[TextIO]:
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
    except OSError as error:
        raise FactError(f"cannot write {path}: {error.strerror}") from None


def write_values(
    file: TextIO, relation: Relation, pieces: Iterable[Sequence[Value]], options: Options
) -> None:
    """Each piece is some rows end to end. A row with no columns has one value."""
    delimiter, width = delimiter_of(options), len(relation.columns) or 1
    if is_set(options, "headers"):
        file.write(delimiter.join(column.name for column in relation.columns) + "\n")
    line = (
        delimiter.replace("%", "%%").join(["%s"] * width) + "\n" if relation.columns else "()%.0s\n"
    )
    formats = _formats(relation, options)
    for piece in pieces:
        values = list(piece)
        for at, column in enumerate(relation.columns):
            if column.primitive in formats:
                values[at::width] = map(formats[column.primitive], values[at::width])
        file.write(line * (len(values) // width) % tuple(values))


def _formats(relation: Relation, options: Options) -> dict[Primitive, Callable[[Any], Value]]:
    delimiter, is_quoted = delimiter_of(options), is_set(options, "rfc4180")

    @lru_cache(maxsize=1 << 16)
    def symbol(text: str) -> str:
        if is_quoted:
            return '"' + text.replace('"', '""') + '"'
        if delimiter in text or "\n" in text or "\r" in text:
            message = f"the symbol {text!r} of `{relation.name}` has a line break or the delimiter"
            raise FactError(f"{message}, so it can be written only with `rfc4180=true`")
        return text

    def number(value: Value) -> str:
        return f"{DECODE['float'](value):.17g}"

    def record(text: str) -> str:
        return (
            symbol(spelled(text, _escaped, number)) if is_quoted else spelled(text, symbol, number)
        )

    return {"unsigned": DECODE["unsigned"], "float": number, "symbol": symbol, "record": record}


def _escaped(symbol: str) -> str:
    return '"' + symbol.replace("\\", "\\\\").replace('"', '\\"') + '"'
