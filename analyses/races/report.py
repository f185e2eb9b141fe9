"""What is known of one module's kernels, as findings and as rows."""

import json
from collections.abc import Collection

from ...ir_export.facts import Facts
from ..solver.code import Code
from ..solver.witness import deep_stack
from ..source_map import SourceMap
from . import RACE, REDUNDANT
from .kernels import Kernel
from .redundancy import redundant_barriers
from .verdicts import KernelRow, PairRow
from .wording import Wording

#: A finding's instruction, check and message, and other instructions with their notes.
Alarm = tuple[int, str, str, list[tuple[int, str]]]
_REDUNDANT = "this barrier orders nothing: no access before it conflicts with one after it"


def examine(
    facts: Facts, source: SourceMap, checks: Collection[str]
) -> tuple[list[Alarm], list[KernelRow]]:
    code, alarms, rows = Code(facts), list[Alarm](), []
    entries = {row[0] for name in ("kernel", "waits_at") for row in facts.get(f"races.{name}", ())}
    kernels = [Kernel(code, entry) for entry in sorted(entries)]
    with deep_stack():
        for kernel in kernels:
            if RACE in checks and code.row("races.kernel", kernel.entry):
                reported = _reported(kernel, source)
                for (write, _), words in reported.items():
                    alarms.append((write, RACE, words.message(), words.notes()))
                rows.append(_row(kernel, source, reported))
        if REDUNDANT in checks:
            alarms += [(at, REDUNDANT, _REDUNDANT, []) for at in redundant_barriers(code, kernels)]
    return alarms, rows


def _reported(kernel: Kernel, source: SourceMap) -> dict[tuple[int, int], Wording]:
    """One race for each pair of lines; or without lines, for each write."""
    found: dict[object, tuple[tuple[int, int], Wording]] = {}
    # A race of an access with itself comes first, since no barrier cures it.
    for write, other, _, verdict in sorted(kernel.conflicts, key=lambda one: one[0] != one[1]):
        if verdict.witness:
            places = source.place(write), source.place(other)
            has_lines = all(place.line for place in places)
            key = frozenset(place.key for place in places) if has_lines else write
            found.setdefault(key, ((write, other), Wording(kernel, source, verdict.witness)))
    return dict(sorted(found.values(), key=lambda one: one[0]))


def _row(kernel: Kernel, source: SourceMap, reported: dict[tuple[int, int], Wording]) -> KernelRow:
    pairs = [
        PairRow(
            source.name(variable),
            source.place(write),
            source.place(other),
            verdict.verdict,
            verdict.reason,
            json.dumps(verdict.witness.as_json(kernel.code)) if verdict.witness else None,
            tuple(reported[write, other].argument()) if (write, other) in reported else (),
        )
        for write, other, variable, verdict in kernel.conflicts
    ]
    name = kernel.code.row("entry_point", kernel.entry)[2]
    return KernelRow(name, *kernel.verdict[:2], kernel.unchecked, pairs)
