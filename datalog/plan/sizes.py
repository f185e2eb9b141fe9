"""How large relations are, and how well each column tells their rows apart."""

import sqlite3
from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from ..functors import ENCODE, convert_rows
from ..schema import Relation, Row, Value
from ..tables import Table, quote, schema_of

_SAMPLED = 2000
#: With more values than this, the commonest is taken for a marker such as 0, which is never sought.
_FEW_VALUES = 8
_PRIME = 2**31 - 1


class Size(NamedTuple):
    rows: float
    #: For each column, by how much a known value there divides the rows.
    distinct: tuple[float, ...]
    #: For each column, the share of the rows that have each value, as far as that is known.
    shares: tuple[Mapping[Value, float], ...] = ()


def assumed_size(relation: Relation) -> Size:
    """Where nothing is known, the first column is taken for a key, and a symbol for a kind."""
    others = (10.0 if column.primitive == "symbol" else 300.0 for column in relation.columns[1:])
    return Size(1000.0, (1000.0, *others))


def size_of_rows(relation: Relation, rows: Sequence[Row]) -> Size:
    sample = Random(0).sample(rows, min(len(rows), _SAMPLED))
    return _from_sample(len(rows), len(relation.columns), convert_rows(relation, sample, ENCODE))


def size_of_table(connection: sqlite3.Connection, table: Table) -> Size:
    """The sample is picked by a hash of the rows, so that it is the same on every run."""
    source = f"{quote(schema_of(connection, table))}.{quote(table.name)}"
    (count,) = connection.execute(f"SELECT count(*) FROM {source}").fetchone()
    terms = (
        f"{'length' * (kind != 'INTEGER')}({quote(column)}) % {_PRIME} * {7919 + 104 * position}"
        for position, (column, kind) in enumerate(zip(table.columns, table.types, strict=True))
    )
    mixed = f"({' + '.join(terms)}) % {_PRIME}"
    picked = f"({mixed}) * ({mixed}) % {_PRIME} % {count // _SAMPLED + 1} = 0"
    query = f"SELECT {table.column_list} FROM {source} WHERE {picked} LIMIT {4 * _SAMPLED}"
    return _from_sample(count, len(table.columns), connection.execute(query).fetchall())


def _from_sample(count: int, width: int, sample: Sequence[Row]) -> Size:
    distinct, shares = [], []
    for column in range(width):
        values = Counter(row[column] for row in sample if len(row) > column)
        shares.append({value: times / len(sample) for value, times in values.items()})
        groups = sorted(values.values())[: -1 if len(values) > _FEW_VALUES else None]
        # How often two rows agree, which a small sample tells better than the number of values.
        agreeing = sum(n * (n - 1) for n in groups) / max(sum(groups) * (sum(groups) - 1), 1)
        distinct.append(max(count / (1 + (count - 1) * agreeing), 1) if count else 1)
    return Size(count, tuple(distinct), tuple(shares))
