"""A worker's share of `lint`: export a batch of modules, and derive their findings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import NamedTuple

from ... import datalog
from ...datalog.engines.sqlite.evaluator import Evaluator
from ...datalog.engines.sqlite.script import Plan
from ...datalog.schema import Row
from ...ir_export.facts import MODULE_SHIFT, BadInput, Facts, module_id
from .. import library
from ..front_end import Code, export
from ..source_map import Place, SourceMap
from ..user_rules import DEFAULT_LIMITS
from . import FINDING

_NOTES = "lint.note"
_MOST_NOTES = 4


class Note(NamedTuple):
    message: str
    place: Place


class Finding(NamedTuple):
    check: str
    message: str
    place: Place
    #: Other places that bear on it.
    notes: tuple[Note, ...]


def library_plan(own: Iterable[Plan]) -> Plan:
    """It also derives what the user's checks read."""
    read = [name for plan in own for name in plan.inputs]
    return datalog.cached_plan([library.RULES], [FINDING, _NOTES, "implied_value", *read])


def lint_batch(own: Sequence[Plan], codes: list[Code]) -> list[list[Finding] | BadInput]:
    exported: list[Facts | BadInput] = []
    facts: Facts = defaultdict(list)
    for number, code in enumerate(codes, 1):
        try:
            exported.append(one := export(code, module_id(number)).facts)
        except BadInput as error:
            exported.append(error)
            continue
        for name, rows in one.items():
            facts[name] += rows
    plan = library_plan(own)
    derived: dict[int, Facts] = defaultdict(lambda: defaultdict(list))
    with closing(Evaluator(plan)) as evaluator:
        evaluator.run(facts)
        for name in set(plan.wanted) - set(plan.inputs):
            for row in evaluator.rows(name):
                derived[row[0] >> MODULE_SHIFT][name].append(row)
    return [
        one if isinstance(one, BadInput) else _findings(own, {**one, **derived[number]})
        for number, one in enumerate(exported, 1)
    ]


def _findings(own: Sequence[Plan], facts: Facts) -> list[Finding]:
    rows: list[Row] = list(facts.get(FINDING, ()))
    # One module at a time, so that a check's result does not depend on its batch.
    for plan in own:
        with closing(Evaluator(plan)) as evaluator:
            evaluator.run(facts, limits=DEFAULT_LIMITS)
            rows += evaluator.rows(FINDING)
    source = SourceMap(lambda relation: facts.get(relation, ()))
    notes: dict[tuple[int, str], list[Note]] = defaultdict(list)
    for at, check, other, message in sorted(facts.get(_NOTES, ())):
        notes[at, check].append(Note(message, source.place(other)))
    return [
        Finding(check, message, source.place(at), _distinct(notes[at, check]))
        for at, check, message in sorted(rows)
    ]


def _distinct(notes: list[Note]) -> tuple[Note, ...]:
    by_line = {(note.message, note.place.key): note for note in notes}
    return tuple(by_line.values())[:_MOST_NOTES]
