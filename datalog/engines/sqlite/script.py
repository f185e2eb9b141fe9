"""A compiled program as plain data: tables, and the SQL that fills them."""

from itertools import takewhile
from typing import NamedTuple

from ...errors import Location
from ...schema import Relation

_SQL_TYPES = {"number": "INTEGER", "unsigned": "INTEGER", "float": "REAL", "symbol": "TEXT"}


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Search(NamedTuple):
    """A way in which rules look rows up: by equal `keys`, then in the order of `ranged`."""

    keys: frozenset[int]
    ranged: int | None = None
    #: The keys that narrow the search too little to be worth an index of their own.
    optional: frozenset[int] = frozenset()

    def is_served_by(self, index: tuple[int, ...]) -> bool:
        usable = self.keys_in(index)
        has_range = self.ranged is None or index[len(usable) :][:1] == (self.ranged,)
        return has_range and self.keys - self.optional <= usable

    def keys_in(self, index: tuple[int, ...]) -> frozenset[int]:
        """The keys that `index` starts with."""
        return frozenset(takewhile(self.keys.__contains__, index))


class Table(NamedTuple):
    """Where a relation's rows are. A relation with no columns has one, `holds`, that is 1."""

    relation: Relation
    #: The relation's name, unless SQLite, which ignores case, would confuse it with another.
    name: str
    columns: tuple[str, ...]
    searches: frozenset[Search] = frozenset()
    #: Orders of all the columns. The first is the key.
    indexes: tuple[tuple[int, ...], ...] = ()
    #: A recursive relation numbers its rows, so that the new ones are a range of rowids.
    numbered: bool = False

    @property
    def column_list(self) -> str:
        return ", ".join(map(quote, self.columns))

    def create_table(self, schema: str) -> str:
        types = [_SQL_TYPES[column.primitive] for column in self.relation.columns] or ["INTEGER"]
        columns = ", ".join(f"{quote(c)} {t}" for c, t in zip(self.columns, types, strict=True))
        start = f"CREATE TABLE {schema}.{quote(self.name)} ({columns}"
        key = self._ordered(self.indexes[0])
        if self.numbered:
            return f"{start}, UNIQUE ({key}))"
        return f"{start}, PRIMARY KEY ({key})) WITHOUT ROWID"

    def create_indexes(self, schema: str) -> list[str]:
        return [
            f"CREATE INDEX {schema}.{quote(f'{self.name}:{number}')}"
            f" ON {quote(self.name)} ({self._ordered(index)})"
            for number, index in enumerate(self.indexes[1:], 1)
        ]

    def _ordered(self, index: tuple[int, ...]) -> str:
        return ", ".join(quote(self.columns[column]) for column in index)


class Statement(NamedTuple):
    """An INSERT for one rule, or for all the plain facts of one relation."""

    relation: str
    sql: str
    #: If one of these relations is empty, the statement can add nothing.
    requires: tuple[str, ...]
    location: Location


class RecursiveRule(NamedTuple):
    """A rule that reads its own stratum, with one statement for each atom that does.

    Each statement takes, for each of those atoms, the number of rows that it has seen. It joins
    the unseen rows of its own atom with the seen rows of the others, so no match is made twice.
    """

    reads: tuple[str, ...]
    statements: tuple[Statement, ...]


class Stratum(NamedTuple):
    relations: tuple[str, ...]
    once: tuple[Statement, ...]
    repeated: tuple[RecursiveRule, ...]


class Plan(NamedTuple):
    wanted: tuple[str, ...]
    #: The given relations that the plan reads.
    inputs: tuple[str, ...]
    tables: dict[str, Table]
    strata: tuple[Stratum, ...]
    #: The SQL names of the Python functions that the statements call.
    functions: frozenset[str]
    #: A compressed database with the tables and no rows, if one was made in advance.
    blank: bytes | None = None

    @property
    def relations(self) -> dict[str, Relation]:
        return {name: table.relation for name, table in self.tables.items()}
