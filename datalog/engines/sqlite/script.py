"""A plan as plain data: tables, and the SQL that fills them."""

from itertools import takewhile
from typing import NamedTuple

from ...functors import Signature
from ...tables import Table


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


class Statement(NamedTuple):
    """An INSERT for one rule, or for all the plain facts of one relation."""

    #: Its place among the evaluator's `origins`.
    number: int
    relation: str
    sql: str
    #: If one of these relations is empty, the statement can add nothing.
    requires: tuple[str, ...]


class RecursiveRule(NamedTuple):
    """A statement for each atom that `reads` the stratum. It takes how many rows each has seen."""

    reads: tuple[str, ...]
    statements: tuple[Statement, ...]


class Statements(NamedTuple):
    """Those of one stratum."""

    relations: tuple[str, ...]
    once: tuple[Statement, ...]
    repeated: tuple[RecursiveRule, ...]


class Script(NamedTuple):
    tables: dict[str, Table]
    searches: dict[str, frozenset[Search]]
    strata: tuple[Statements, ...]
    #: The SQL names of the Python functions that the statements call.
    functions: dict[Signature, str]
