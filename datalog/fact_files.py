"""Soufflé's `.facts` and `.csv` files: a row a line, with tabs between the values."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TextIO

from .errors import FactError, Location, unknown, unsupported
from .functors import DECODE, wrap
from .records import canonical, spelled
from .schema import Directive, Primitive, Relation, Row, Value

Options = Mapping[str, str]

_COMMON_OPTIONS = ("IO", "filename", "delimiter", "headers", "rfc4180")
_INTEGER = re.compile(r"\s*[-+]?(?:([0-9]+)|0x[0-9a-fA-F]+|0b[01]+)\s*")
_EMPTY_ROW = "()"


def check_options(directive: Directive) -> None:
    """Refuse what would otherwise be passed over, and so give a wrong file."""
    options, at = directive.options, directive.location
    known = (*_COMMON_OPTIONS, "columns") if directive.kind == "input" else _COMMON_OPTIONS
    device = options.get("IO", "file")
    if device not in ("file", "stdin" if directive.kind == "input" else "stdout"):
        raise unsupported(f"`IO={device}` on `.{directive.kind}`", at)
    for name, value in options.items():
        if name == "compress":
            raise unsupported("the option `compress`", at)
        if name not in known:
            raise unknown("option", name, known, at)
        if name == "columns" and not re.fullmatch(r"[0-9]{1,6}(:[0-9]{1,6})*", value):
            raise unsupported(f'`columns="{value}"`; write it as in "2:0:1"', at)
    delimiter = _delimiter(options)
    if not delimiter or (
        _is_set(options, "rfc4180") and (len(delimiter) > 1 or delimiter in '"\r\n')
    ):
        raise unsupported(f"the delimiter {delimiter!r}", at)


def _is_set(options: Options, name: str) -> bool:
    return options.get(name) == "true"


def _delimiter(options: Options) -> str:
    return options.get("delimiter", "," if _is_set(options, "rfc4180") else "\t")


def _integer(text: str, lowest: int) -> int:
    found = _INTEGER.fullmatch(text)
    if not found:
        raise ValueError(text)
    value = int(text, 10 if found[1] else 0)
    if not lowest <= value < lowest + 2**64:
        raise ValueError(text)
    return value


_PARSERS: dict[Primitive, Callable[[str], Value]] = {
    "number": lambda text: _integer(text, -(2**63)),
    "unsigned": lambda text: _integer(text, 0),
    "float": float,
    "symbol": str,
}


def read_facts(path: Path, relation: Relation, options: Options | None = None) -> list[Row]:
    """`options` are those of an `.input`."""
    options = options or {}
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return read_stream(file, str(path), relation, options)
    except OSError as error:
        raise FactError(f"cannot read {path}: {error.strerror}") from None


def read_stream(file: TextIO, name: str, relation: Relation, options: Options) -> list[Row]:
    positions = list(range(len(relation.columns)))
    if "columns" in options:
        positions = [int(position) for position in options["columns"].split(":")]
        if len(positions) != len(relation.columns):
            message = f"`columns` must list {len(relation.columns)} positions for `{relation.name}`"
            raise FactError(message, relation.location)
    width = max(positions, default=-1) + 1
    extras_allowed = width == 0 or "columns" in options
    only_symbols = all(column.primitive == "symbol" for column in relation.columns)
    header_is_due = _is_set(options, "headers")
    parsers = [
        _PARSERS.get(column.primitive)
        or partial(canonical, type_=column.type, composites=relation.composites)
        for column in relation.columns
    ]
    rows = []
    try:
        for line, fields in _lines(file, options, relation.has_records):
            fits = len(fields) == width or (len(fields) > width and extras_allowed)
            # As in Soufflé, a blank line is a row where it can be one: that of an empty symbol.
            if not (fits and only_symbols) and not "".join(fields).strip():
                continue
            if header_is_due:
                header_is_due = False
                continue
            if not fits:
                message = f"`{relation.name}` needs {width} values, and this line has {len(fields)}"
                raise FactError(message, Location(name, line, 1))
            row = []
            for position, column, parse in zip(positions, relation.columns, parsers, strict=True):
                try:
                    row.append(parse(fields[position]))
                except ValueError:
                    at = Location(
                        name, line, sum(len(field) + 1 for field in fields[:position]) + 1
                    )
                    type_ = column.type if column.primitive == "record" else column.primitive
                    message = f"column `{column.name}` of `{relation.name}` is of type "
                    raise FactError(f"{message}{type_}: {fields[position]!r}", at) from None
            rows.append(tuple(row))
    except UnicodeDecodeError:
        raise FactError(f"{name} is not UTF-8 text") from None
    except csv.Error as error:
        raise FactError(f"{name} does not follow RFC 4180: {error}") from None
    return rows


def _lines(file: TextIO, options: Options, has_records: bool) -> Iterator[tuple[int, list[str]]]:
    delimiter = _delimiter(options)
    if _is_set(options, "rfc4180"):
        reader = csv.reader(file, delimiter=delimiter, strict=True)
        return ((reader.line_num, fields or [""]) for fields in reader)
    lines = (line.removesuffix("\n").removesuffix("\r") for line in file)
    split = _split_outside_brackets if has_records and "," in delimiter else str.split
    return enumerate((split(line, delimiter) for line in lines), 1)


def _split_outside_brackets(line: str, delimiter: str) -> list[str]:
    fields: list[str] = []
    depth = 0
    for piece in line.split(delimiter):
        fields.append(fields.pop() + delimiter + piece if depth else piece)
        depth += sum(map(piece.count, "[(")) - sum(map(piece.count, "])"))
    return fields


def write_facts(
    path: Path, relation: Relation, rows: Iterable[Row], options: Options | None = None
) -> None:
    """`options` are those of an `.output`. Values may also be as the database stores them."""
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            write_stream(file, relation, rows, options or {})
    except OSError as error:
        raise FactError(f"cannot write {path}: {error.strerror}") from None


def _quoted(symbol: str) -> str:
    return '"' + symbol.replace("\\", "\\\\").replace('"', '\\"') + '"'


def write_stream(file: TextIO, relation: Relation, rows: Iterable[Row], options: Options) -> None:
    delimiter = _delimiter(options)

    def symbol(text: str) -> str:
        if _is_set(options, "rfc4180"):
            return '"' + text.replace('"', '""') + '"'
        if delimiter in text or "\n" in text or "\r" in text:
            message = f"the symbol {text!r} of `{relation.name}` has a line break or the delimiter"
            raise FactError(f"{message}, so it can be written only with `rfc4180=true`")
        return text

    def record(text: str) -> str:
        if _is_set(options, "rfc4180"):
            return symbol(spelled(text, _quoted, formats["float"]))
        return spelled(text, symbol, formats["float"])

    formats: dict[Primitive, Callable[..., str]] = {
        "number": lambda value: str(wrap(value)),
        "unsigned": lambda value: str(value % 2**64),
        "float": lambda value: f"{DECODE['float'](value):.17g}",
        "symbol": symbol,
        "record": record,
    }
    writers = [formats[column.primitive] for column in relation.columns]
    if _is_set(options, "headers"):
        file.write(delimiter.join(column.name for column in relation.columns) + "\n")
    for row in rows:
        fields = [write(value) for write, value in zip(writers, row, strict=False)]
        file.write((delimiter.join(fields) if writers else _EMPTY_ROW) + "\n")
