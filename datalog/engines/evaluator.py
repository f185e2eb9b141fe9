"""What every engine offers: it takes a plan and facts, and gives rows."""

from __future__ import annotations

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, ClassVar

from ..functors import ENCODE, Functors
from ..schema import ALL, Row, Value
from ..tables import (
    ROWS_AT_ONCE,
    Table,
    flattened,
    insert_rows,
    insert_values,
    one_state,
    quote,
    stream_rows,
)
from .watch import Limits, Origin, Profile, Progress, Watch

if TYPE_CHECKING:
    from ..plan.steps import Plan, Step
    from ..syntax.tree import Rule

Facts = Mapping[str, Iterable[Row]]


class Evaluator(ABC):
    """A plan, compiled for one engine, to run any number of times.

    Until it has run it can be pickled, and is then loaded without the parser or the compiler.
    """

    #: Whether many small sets of facts had better be joined into one run.
    gains_from_batches: ClassVar[bool] = True
    #: How many times the usual size such a batch should have.
    batch_scale: ClassVar[int] = 1
    #: Whether it tells a `Profile` of each join, and keeps a `history`.
    is_traceable: ClassVar[bool] = False
    #: What a user who chooses this engine should know.
    caution: ClassVar[str | None] = None

    def __init__(self, plan: Plan) -> None:
        self.wanted, self.inputs, self.tables = plan.wanted, plan.inputs, plan.tables
        #: The relations of each stratum.
        self.strata = [stratum.relations for stratum in plan.strata]
        self.recursive = {name for one in plan.strata if one.repeated for name in one.relations}
        self.origins: list[Origin] = []
        self.functors = Functors(plan.program.functors)
        #: Where each input's rows go.
        self.loaded = {name: name + ALL * (name in plan.subsumed) for name in plan.inputs}

    @classmethod
    def check_installed(cls) -> None:
        """Raise an EngineError if the engine cannot run on this machine."""
        return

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
        self.functors.clear()
        self._run(facts, Watch(self.origins, self.strata, limits, progress, profile))

    @abstractmethod
    def _run(self, facts: Facts, watch: Watch) -> None: ...

    @abstractmethod
    def history(self, relation: str) -> list[Row]:
        """Its rows. If the engine is traceable, a recursive relation's are oldest first.

        Only a run with a `profile` is sure to keep the relations that were not wanted.
        """

    def rows(self, relation: str) -> list[Row]:
        """Its rows in ascending order, so that nothing that follows depends on the engine."""
        return sorted(self.history(relation))

    def size(self, relation: str) -> int:
        return len(self.history(relation))

    def values(self, relation: str, at_once: int) -> Iterable[Sequence[Value]]:
        """The same as `rows`, with so many of them at a time end to end; 1 for an empty row."""
        return flattened((row or (1,) for row in self.rows(relation)), at_once)

    def store(self, relation: str, connection: sqlite3.Connection, table: Table) -> None:
        """Insert its rows into a table that is there."""
        kinds = {column.primitive for column in table.relation.columns}
        if kinds and kinds.isdisjoint(ENCODE):
            insert_values(connection, table, self.values(relation, ROWS_AT_ONCE))
        else:
            insert_rows(connection, table, self.rows(relation))

    def on_database(
        self,
        connection: sqlite3.Connection,
        *,
        limits: Limits | None = None,
        progress: Callable[[Progress], None] | None = None,
        profile: Profile | None = None,
    ) -> AbstractContextManager[None]:
        """Inside the `with`, each wanted relation is a table in `temp`.

        The inputs are tables or views in any attached database, and are not changed.
        """
        self.functors.clear()
        watch = Watch(self.origins, self.strata, limits, progress, profile)
        return contextmanager(self._on_database)(connection, watch)

    def _on_database(self, connection: sqlite3.Connection, watch: Watch) -> Iterator[None]:
        with ExitStack() as stack:
            with closing(self), one_state(connection):
                facts = {name: stream_rows(connection, self.tables[name]) for name in self.inputs}
                self._run(facts, watch)
                for name in self.wanted:
                    table = self.tables[name]
                    connection.execute(table.create_table("temp"))
                    drop = f"DROP TABLE IF EXISTS temp.{quote(table.name)}"
                    stack.callback(connection.execute, drop)
                    self.store(name, connection, table)
            yield

    def close(self) -> None:
        """Free the rows of the last run. It can run again."""
        return

    def _number(self, rule: Rule, steps: Sequence[Step] = ()) -> int:
        """The number by which a `Watch` knows a new join of `rule`."""
        from ..plan.steps import order_of

        self.origins.append(Origin(rule.head.relation, rule.location, order_of(steps)))
        return len(self.origins) - 1
