"""Reads Soufflé's `.facts` and `.csv` files: a row a line, with tabs between the values."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from sys import intern
from typing import TextIO

from ..errors import FactError, Location
from ..records import canonical
from ..schema import Primitive, Relation, Row, Value
from .options import Options, delimiter_of, is_set

_INTEGER = re.compile(r"\s*[-+]?(?:([0-9]+)|0x[0-9a-fA-F]+|0b[01]+)\s*")
_PLAIN = {"number": "-?[0-9]{1,18}", "unsigned": "[0-9]{1,19}", "symbol": "[^\t\r\n]*"}
_CHARACTERS_AT_ONCE = 1 << 20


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
            if file.seekable() and options.keys() <= {"IO", "filename"}:
                if rows := _read_plain(file, relation):
                    return rows
                file.seek(0)
            return read_stream(file, str(path), relation, options)
    except OSError as error:
        raise FactError(f"cannot read {path}: {error.strerror}") from None


def _read_plain(file: TextIO, relation: Relation) -> list[Row] | None:
    """Column by column, which is several times as fast. None unless every line is plainly right."""
    kinds = [column.primitive for column in relation.columns]
    if not kinds or not _PLAIN.keys() >= set(kinds):
        return None
    is_plain = re.compile("(?:" + "\t".join(_PLAIN[kind] for kind in kinds) + "\n)*+").fullmatch
    rows: list[Row] = []
    with suppress(UnicodeDecodeError):
        while is_plain(text := file.read(_CHARACTERS_AT_ONCE) + file.readline()):
            if not text:
                return rows
            fields = text[:-1].replace("\n", "\t").split("\t")
            columns = (fields[at :: len(kinds)] for at in range(len(kinds)))
            parsers = (intern if kind == "symbol" else int for kind in kinds)
            rows += zip(*map(map, parsers, columns), strict=True)
    return None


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
    header_is_due = is_set(options, "headers")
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
    delimiter = delimiter_of(options)
    if is_set(options, "rfc4180"):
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
