"""Compares two databases module by module, as shader-db's report does."""

import os
from collections import Counter
from contextlib import closing
from typing import NamedTuple

from ..database.library_tables import select
from ..errors import ShaderfactsError
from ..observer import Observer
from ..results.upgrade import open_current
from ..sources.inputs import StrPath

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


def metric_name(given: str) -> str:
    name = given.lower().replace("_", "-").replace(" ", "-")
    if name not in METRICS:
        raise ShaderfactsError(f"unknown metric `{given}`; use one of {', '.join(METRICS)}")
    return name


def compare(before_db: StrPath, after_db: StrPath, observer: Observer) -> Report:
    """Modules are paired by their path below the analysed folder."""
    before, after = _by_name([_modules(db, observer) for db in (before_db, after_db)])
    # `optimize` writes the result for `blur.frag` to `blur.frag.spv`.
    for name in before.keys() - after.keys():
        if f"{name}.spv" in after and f"{name}.spv" not in before:
            after[name] = after.pop(f"{name}.spv")
    shared = sorted(before.keys() & after.keys())
    pairs = {name: (old, new) for name in shared if (old := before[name]) and (new := after[name])}
    metrics = {
        metric: _metric({name: Change(old[i], new[i]) for name, (old, new) in pairs.items()})
        for i, metric in enumerate(METRICS)
    }
    return Report(
        len(pairs),
        metrics,
        sorted(before.keys() - after.keys()),
        sorted(after.keys() - before.keys()),
        [name for name in shared if name not in pairs],
        sum(bool(before[name] and not after[name]) for name in shared),
    )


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


def _modules(db: StrPath, observer: Observer) -> list[_Module]:
    sql = f"SELECT module, relative_path, status, {', '.join(METRICS.values())} FROM modules"
    with closing(open_current(db, observer, with_rules=False)) as connection:
        return [
            _Module(path, name, tuple(values) if status == "ok" else None)
            for path, name, status, *values in select(connection, sql)
        ]


def _by_name(sides: list[list[_Module]]) -> list[dict[str, _Figures]]:
    """A name that two modules of either side have takes in more of the path, on both sides."""
    while True:
        counts = [Counter(module.name for module in side) for side in sides]
        shared = {_stem(name) for count in counts for name in count if count[name] > 1}
        longer = [[_longer(m) if _stem(m.name) in shared else m for m in side] for side in sides]
        if longer == sides:
            return [{module.name: module.figures for module in side} for side in sides]
        sides = longer


def _stem(name: str) -> str:
    return name.removesuffix(".spv")


def _longer(module: _Module) -> _Module:
    steps = module.name.count(os.sep) + 2
    return module._replace(name=os.sep.join(module.path.split(os.sep)[-steps:]))
