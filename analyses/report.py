"""Compares two databases module by module, as shader-db's report does."""

import os
from collections import Counter
from contextlib import closing
from typing import NamedTuple

from .errors import ShaderfactsError
from .inputs import StrPath
from .observer import Observer
from .upgrade import open_current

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

_Figures = dict[str, tuple[int, ...] | None]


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


def metric_name(given: str) -> str:
    name = given.lower().replace("_", "-").replace(" ", "-")
    if name not in METRICS:
        raise ShaderfactsError(f"unknown metric `{given}`; use one of {', '.join(METRICS)}")
    return name


def compare(before_db: StrPath, after_db: StrPath, observer: Observer) -> Report:
    """Modules are paired by their path below the analysed folder."""
    before, after = _figures(before_db, observer), _figures(after_db, observer)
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


def _figures(db: StrPath, observer: Observer) -> _Figures:
    sql = f"SELECT relative_path, module, status, {', '.join(METRICS.values())} FROM modules"
    with closing(open_current(db, observer)) as connection:
        rows = connection.execute(sql).fetchall()
    names = _told_apart({module: relative for relative, module, *_ in rows})
    return {
        names[module]: tuple(values) if status == "ok" else None
        for _, module, status, *values in rows
    }


def _told_apart(names: dict[str, str]) -> dict[str, str]:
    """Modules that have the same path below two folders take in more of their own paths."""
    while True:
        counts = Counter(names.values())
        same = [module for module, name in names.items() if counts[name] > 1 and name != module]
        if not same:
            return names
        for module in same:
            steps = names[module].count(os.sep) + 2
            names[module] = os.sep.join(module.split(os.sep)[-steps:])
