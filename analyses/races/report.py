"""What is known of one module's kernels, as findings and as rows."""

import json
from collections.abc import Collection
from typing import NamedTuple

from ...ir_export.facts import Facts
from ..solver.code import Code
from ..solver.witness import deep_stack
from ..source_map import SourceMap
from . import RACE, REDUNDANT
from .kernels import Conflict, Kernel
from .redundancy import redundant_barriers
from .verdicts import KernelRow, PairRow
from .wording import Wording


class Alarm(NamedTuple):
    at: int
    check: str
    message: str
    #: Other instructions that bear on it, each with its note.
    others: list[tuple[int, str]]


def examine(
    facts: Facts, source: SourceMap, checks: Collection[str]
) -> tuple[list[Alarm], list[KernelRow]]:
    code, alarms, rows = Code(facts), [], []
    entries = {row[0] for name in ("kernel", "waits_at") for row in facts.get(f"races.{name}", ())}
    kernels = [Kernel(code, entry) for entry in sorted(entries)]
    with deep_stack():
        for kernel in kernels:
            if RACE in checks and code.row("races.kernel", kernel.entry):
                alarms += [_alarm(kernel, source, one) for one in distinct_races(kernel, source)]
                rows.append(_row(kernel, source))
        if REDUNDANT in checks:
            message = "this barrier orders nothing: no access before it conflicts with one after it"
            alarms += [
                Alarm(at, REDUNDANT, message, []) for at in redundant_barriers(code, kernels)
            ]
    return alarms, rows


def distinct_races(kernel: Kernel, source: SourceMap) -> list[Conflict]:
    """One for each pair of lines; or without lines, for each write."""
    found: dict[object, Conflict] = {}
    # A race of an access with itself comes first, since no barrier cures it.
    for conflict in sorted(kernel.conflicts, key=lambda one: one.write != one.other):
        if conflict.verdict.witness:
            places = [source.place(point) for point in conflict[:2]]
            has_lines = all(place.line for place in places)
            key = frozenset(place.key for place in places) if has_lines else conflict.write
            found.setdefault(key, conflict)
    return sorted(found.values(), key=lambda one: one[:2])


def _alarm(kernel: Kernel, source: SourceMap, conflict: Conflict) -> Alarm:
    assert conflict.verdict.witness
    words, other = (
        Wording(kernel, source, conflict.verdict.witness),
        conflict.verdict.witness.parties[1],
    )
    note = f"{words.who(other)} {words.verb(other)} it here"
    return Alarm(conflict.write, RACE, words.message(), [(other.access, note)])


def _row(kernel: Kernel, source: SourceMap) -> KernelRow:
    pairs = [
        PairRow(
            source.name(variable),
            source.place(write),
            source.place(other),
            verdict.verdict,
            verdict.reason,
            json.dumps(verdict.witness.as_json(kernel.code)) if verdict.witness else None,
        )
        for write, other, variable, verdict in kernel.conflicts
    ]
    name = kernel.code.row("entry_point", kernel.entry)[2]
    return KernelRow(name, *kernel.verdict[:2], kernel.unchecked, pairs)
