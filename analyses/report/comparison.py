"""Compares two databases module by module, as shader-db's report does."""

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import NamedTuple

from ...ir_export.facts import last_id
from ..database.library_tables import select
from ..errors import ShaderfactsError
from ..observer import Observer
from ..results.upgrade import open_current
from ..sources.inputs import StrPath
from .findings import FindingChanges, Side

_IN_MODULE = "BETWEEN modules.id AND modules.last_id"
#: Each is SQL for one row of `modules`. Less is better in all.
METRICS = {
    "instructions": "instructions",
    "memory-operations": f"(SELECT count(*) FROM load WHERE load {_IN_MODULE})"
    f" + (SELECT count(*) FROM store WHERE store {_IN_MODULE})"
    f" + (SELECT count(*) FROM copy_memory WHERE copy {_IN_MODULE})",
    "loops": "(SELECT count(*) FROM loops WHERE module = modules.module)",
    "peak-components": "(SELECT coalesce(max(peak_components), 0) FROM register_pressure"
    " WHERE module = modules.module)",
    "peak-vec4-slots": "(SELECT coalesce(max(peak_vec4_slots), 0) FROM register_pressure"
    " WHERE module = modules.module)",
}
_MOST_HURT = 10

#: Of one module, in the order of `METRICS`; None if it failed.
_Figures = tuple[int, ...] | None


class _Module(NamedTuple):
    path: str
    name: str
    figures: _Figures
    id: int


class Change(NamedTuple):
    before: int
    after: int

    @property
    def percent(self) -> float | None:
        """None for a rise from nothing."""
        if not self.before:
            return None if self.after else 0.0
        return 100 * (self.after - self.before) / self.before


class Metric(NamedTuple):
    total: Change
    #: The total over the modules in which it changed.
    affected: Change
    helped: int
    hurt: int
    #: By module, the worst first.
    worst_hurt: dict[str, Change]


class Report(NamedTuple):
    paired: int
    metrics: dict[str, Metric]
    only_before: list[str]
    only_after: list[str]
    #: Those that have a partner, but no figures on one side or both.
    failed: list[str]
    #: How many of those had figures before.
    broken: int
    #: Over the paired modules, the counts that have changed; the greatest change first.
    opcodes: dict[str, Change]
    findings: FindingChanges | None


def metric_name(given: str) -> str:
    name = given.lower().replace("_", "-").replace(" ", "-")
    if name not in METRICS:
        raise ShaderfactsError(f"unknown metric `{given}`; use one of {', '.join(METRICS)}")
    return name


def compare(
    before_db: StrPath,
    after_db: StrPath,
    observer: Observer,
    find: Callable[[Side, Side], FindingChanges] | None = None,
) -> Report:
    """Modules are paired by their path below the analysed folder."""
    with (
        closing(open_current(before_db, observer, with_rules=False)) as old_db,
        closing(open_current(after_db, observer, with_rules=False)) as new_db,
    ):
        before, after = _by_name([_modules(old_db), _modules(new_db)])
        # `optimize` writes the result for `blur.frag` to `blur.frag.spv`.
        for name in before.keys() - after.keys():
            if f"{name}.spv" in after and f"{name}.spv" not in before:
                after[name] = after.pop(f"{name}.spv")
        shared = sorted(before.keys() & after.keys())
        pairs = {
            name: (old, new)
            for name in shared
            if (old := before[name].figures) and (new := after[name].figures)
        }
        failed = [name for name in shared if name not in pairs]
        sides = [
            Side(
                db,
                {name: one.id for name, one in side.items() if one.figures and name not in failed},
            )
            for db, side in ((old_db, before), (new_db, after))
        ]
        metrics = {
            metric: _metric({name: Change(old[i], new[i]) for name, (old, new) in pairs.items()})
            for i, metric in enumerate(METRICS)
        }
        return Report(
            len(pairs),
            metrics,
            sorted(before.keys() - after.keys()),
            sorted(after.keys() - before.keys()),
            failed,
            sum(bool(before[name].figures) for name in failed),
            _opcode_changes(*(_opcodes(side, pairs) for side in sides)),
            find(*sides) if find else None,
        )


def _opcodes(side: Side, names: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    sql = (
        "SELECT op, count(*) FROM instruction WHERE instruction BETWEEN ? AND ? AND block != 0"
        " GROUP BY op"
    )
    for id_ in (side.ids[name] for name in names):
        counts.update(dict(select(side.connection, sql, (id_, last_id(id_))).fetchall()))
    return counts


def _opcode_changes(before: Counter[str], after: Counter[str]) -> dict[str, Change]:
    changed = [op for op in sorted(before | after) if before[op] != after[op]]
    changed.sort(key=lambda op: -abs(after[op] - before[op]))
    return {op: Change(before[op], after[op]) for op in changed}


def _metric(changes: dict[str, Change]) -> Metric:
    def total(some: list[Change]) -> Change:
        return Change(sum(one.before for one in some), sum(one.after for one in some))

    def harm(item: tuple[str, Change]) -> tuple[float, int]:
        change = item[1]
        return change.percent or float("inf"), change.after - change.before

    affected = [change for change in changes.values() if change.after != change.before]
    hurt = [(name, change) for name, change in changes.items() if change.after > change.before]
    worst = dict(sorted(hurt, key=harm, reverse=True)[:_MOST_HURT])
    helped = len(affected) - len(hurt)
    return Metric(total(list(changes.values())), total(affected), helped, len(hurt), worst)


def _modules(connection: sqlite3.Connection) -> list[_Module]:
    sql = f"SELECT module, relative_path, status, id, {', '.join(METRICS.values())} FROM modules"
    return [
        _Module(path, name, tuple(values) if status == "ok" else None, id_)
        for path, name, status, id_, *values in select(connection, sql)
    ]


def _by_name(sides: list[list[_Module]]) -> list[dict[str, _Module]]:
    """A name that two modules of either side have takes in more of the path, on both sides."""
    while True:
        counts = [Counter(module.name for module in side) for side in sides]
        shared = {_stem(name) for count in counts for name in count if count[name] > 1}
        longer = [[_longer(m) if _stem(m.name) in shared else m for m in side] for side in sides]
        if longer == sides:
            return [{module.name: module for module in side} for side in sides]
        sides = longer


def _stem(name: str) -> str:
    return name.removesuffix(".spv")


def _longer(module: _Module) -> _Module:
    steps = module.name.count(os.sep) + 2
    return module._replace(name=os.sep.join(module.path.split(os.sep)[-steps:]))
