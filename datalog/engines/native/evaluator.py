"""Runs a plan's bytecode on the kernel."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ....system import memory_bytes
from ...errors import EngineError, OutOfMemory
from ...functors import Function
from ...schema import Row, Value
from ...tables import misfit
from ..evaluator import Evaluator, Facts
from ..watch import Watch

if TYPE_CHECKING:
    from ...plan.steps import Plan
    from ._kernel import Machine
    from .records import Records

_ROW_NUMBER_BYTES = 4
_UNLIMITED = 2**63


class NativeEvaluator(Evaluator):
    # One module's tables stay in the processor's cache, and a run costs next to nothing to start.
    gains_from_batches = False
    is_traceable = True

    def __init__(self, plan: Plan) -> None:
        from .compiler import compile_bytecode

        super().__init__(plan)
        self._bytecode = compile_bytecode(plan, self._number)
        # Asked for each relation of each module, where `has_records` would show in a profile.
        self._with_records = {name for name, one in plan.tables.items() if one.relation.has_records}
        self._numbers = {name: number for number, name in enumerate(plan.tables)}

    @classmethod
    def check_installed(cls) -> None:
        try:
            from . import _kernel  # noqa: F401
        except ImportError:
            raise EngineError(
                "the `native` engine was not built; install a C compiler, and shaderfacts again"
            ) from None

    @cached_property
    def _machine(self) -> Machine:
        from ._kernel import Machine

        # The rest is for the system, and for the rows on their way out.
        return Machine(self._bytecode.relations, self._bytecode.indexes, memory_bytes() * 3 // 4)

    @cached_property
    def _functions(self) -> tuple[Function, ...]:
        return tuple(f for one in self._bytecode.callbacks for f in one.functions(self.functors))

    @cached_property
    def _records(self) -> Records:
        from .records import Records

        return Records(self._machine, self._bytecode.shapes)

    def _run(self, facts: Facts, watch: Watch) -> None:
        machine, bytecode = self._machine, self._bytecode
        machine.clear(bytecode.symbols)
        vars(self).pop("_records", None)
        rounds, rows = (_UNLIMITED if n is None else min(n, _UNLIMITED) for n in watch.limits[:2])
        try:
            for name, home in self.loaded.items():
                if given := facts.get(name):
                    self._load(home, given)
            hooks = watch, bool(watch.progress), bool(watch.profile), rounds, rows
            machine.run(bytecode.code, bytecode.registers, self._functions, *hooks)
        except MemoryError:
            join = machine.join()
            machine.clear({})
            if join < 0:
                raise OutOfMemory("ran out of memory while reading the facts") from None
            relation, location, _ = self.origins[join]
            raise OutOfMemory(
                f"ran out of memory in this rule for `{relation}`", location
            ) from None
        watch.check(machine.join(), 0)

    def _load(self, name: str, rows: Iterable[Row]) -> None:
        relation = self.tables[name].relation
        try:
            if name in self._with_records:
                rows = self._records.encode(relation, rows)
            self._machine.load(self._numbers[name], rows)
        except (TypeError, ValueError, OverflowError) as error:
            raise misfit(relation, error) from None

    def size(self, relation: str) -> int:
        return self._machine.size(self._numbers[relation])

    def history(self, relation: str) -> list[Row]:
        return self._rows(relation, array("I", range(self.size(relation))).tobytes())

    def rows(self, relation: str) -> list[Row]:
        if relation in self._with_records:
            return super().rows(relation)
        return self._rows(relation, self._machine.sorted(self._numbers[relation]))

    def _rows(self, name: str, order: bytes) -> list[Row]:
        relation = self.tables[name].relation
        if not (relation.columns and order):
            return [()] if order else []
        values = self._machine.values(self._numbers[name], order)
        rows = zip(*[iter(values)] * len(relation.columns), strict=True)
        return list(self._records.decode(relation, rows) if name in self._with_records else rows)

    def values(self, relation: str, at_once: int) -> Iterable[Sequence[Value]]:
        declared = self.tables[relation].relation
        if declared.has_records or not declared.columns:
            return super().values(relation, at_once)
        machine, number, step = self._machine, self._numbers[relation], at_once * _ROW_NUMBER_BYTES
        order = machine.sorted(number)
        return (machine.values(number, order[at : at + step]) for at in range(0, len(order), step))

    def close(self) -> None:
        vars(self).pop("_machine", None)
        vars(self).pop("_records", None)
