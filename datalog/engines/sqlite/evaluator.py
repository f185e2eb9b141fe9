"""Evaluates a plan on facts held in Python, in an in-memory database."""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from itertools import chain

from ...errors import FactError
from ...functors import DECODE, ENCODE, Ordinals, convert_rows
from ...schema import Row
from .functions import register_functions
from .runner import Limits, Profile, Progress, Runner
from .script import Plan, Table, quote

Facts = Mapping[str, Iterable[Row]]

# One INSERT of many rows takes half the time of as many INSERTs of one.
_ROWS_PER_INSERT = 64


class Evaluator:
    """Runs one plan any number of times, keeping its tables and prepared statements.

    After a run, each relation of the plan is a table in `connection`, until the next run.
    """

    def __init__(self, plan: Plan, connection: sqlite3.Connection | None = None) -> None:
        self.plan = plan
        self.connection = connection or _connect(plan)
        #: The number of rows of each relation.
        self.sizes = dict.fromkeys(plan.tables, 0)
        self.ordinals = Ordinals()
        self._sizes_are_right = True
        register_functions(self.connection, plan.functions, self.ordinals)
        if plan.blank and not connection:
            # A deserialized database works through a small cache, so its pages are copied out.
            with closing(sqlite3.connect(":memory:")) as blank:
                blank.deserialize(zlib.decompress(plan.blank))
                blank.backup(self.connection)
            return
        with self.connection:
            self._begin()
            for table in plan.tables.values():
                for sql in (table.create_table("main"), *table.create_indexes("main")):
                    self.connection.execute(sql)

    def run(
        self,
        facts: Facts,
        *,
        limits: Limits | None = None,
        progress: Callable[[Progress], None] | None = None,
        profile: Profile | None = None,
    ) -> None:
        """Forget the last run, load the plan's inputs from `facts`, and derive the rest.

        An input that `facts` lacks is empty; facts that the plan does not read are not touched.
        """
        with self.connection:
            self._begin()
            self._clear()
            self._sizes_are_right = False
            for name in self.plan.inputs:
                if name in facts:
                    table = self.plan.tables[name]
                    self.sizes[name] = insert_rows(self.connection, table, facts[name])
            Runner(self.connection, "main", self.sizes, limits, progress, profile).run(self.plan)
        self._sizes_are_right = True

    def rows(self, relation: str) -> list[Row]:
        table = self.plan.tables[relation]
        return read_rows(self.connection, table) if self.sizes[relation] else []

    def close(self) -> None:
        self.connection.close()

    def _begin(self) -> None:
        if not self.connection.in_transaction:
            self.connection.execute("BEGIN")

    def _clear(self) -> None:
        for name, size in self.sizes.items():
            if size or not self._sizes_are_right:
                self.connection.execute(f"DELETE FROM {quote(self.plan.tables[name].name)}")
                self.sizes[name] = 0
        self.ordinals.clear()


def evaluate(
    plan: Plan,
    facts: Facts,
    connection: sqlite3.Connection | None = None,
    *,
    limits: Limits | None = None,
    progress: Callable[[Progress], None] | None = None,
    profile: Profile | None = None,
) -> sqlite3.Connection:
    """Run `plan` once, and return the connection that has each of its relations as a table."""
    evaluator = Evaluator(plan, connection)
    evaluator.run(facts, limits=limits, progress=progress, profile=profile)
    return evaluator.connection


def with_blank(plan: Plan) -> Plan:
    """A plan that starts sooner: creating hundreds of tables takes longer than copying them."""
    if not plan.tables:
        return plan
    with closing(Evaluator(plan)) as evaluator:
        return plan._replace(blank=zlib.compress(evaluator.connection.serialize(), 1))


def _connect(plan: Plan) -> sqlite3.Connection:
    statements = sum(
        len(stratum.once) + sum(len(rule.statements) for rule in stratum.repeated)
        for stratum in plan.strata
    )
    room = statements + 4 * len(plan.tables) + 128
    connection = sqlite3.connect(":memory:", isolation_level=None, cached_statements=room)
    connection.executescript(
        "PRAGMA automatic_index = OFF; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = OFF;"
    )
    return connection


def insert_rows(connection: sqlite3.Connection, table: Table, rows: Iterable[Row]) -> int:
    """Return how many of the rows were new."""
    relation = table.relation
    start = f"INSERT OR IGNORE INTO {quote(table.name)} VALUES "
    one = f"({', '.join('?' * len(relation.columns)) or 1})"
    try:
        listed = convert_rows(relation, rows, ENCODE)
        in_batches = len(listed) - len(listed) % _ROWS_PER_INSERT
        added = 0
        if in_batches:
            batches = (
                tuple(chain.from_iterable(listed[first : first + _ROWS_PER_INSERT]))
                for first in range(0, in_batches, _ROWS_PER_INSERT)
            )
            many = ", ".join([one] * _ROWS_PER_INSERT)
            added += connection.executemany(start + many, batches).rowcount
        if in_batches < len(listed):
            added += connection.executemany(start + one, listed[in_batches:]).rowcount
    except (sqlite3.ProgrammingError, OverflowError, TypeError, ValueError) as error:
        message = f"a row does not fit the columns of `{relation.name}`: {error}"
        raise FactError(message, relation.location) from None
    return added


def read_rows(connection: sqlite3.Connection, table: Table) -> list[Row]:
    """A relation's rows, with unsigned numbers and NaN as Python has them."""
    rows = connection.execute(f"SELECT {table.column_list} FROM {quote(table.name)}").fetchall()
    if not table.relation.columns:
        return [()] if rows else []
    return convert_rows(table.relation, rows, DECODE)
