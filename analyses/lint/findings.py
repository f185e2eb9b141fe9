"""A worker's share of `lint`: export a batch of modules, and derive their findings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...datalog import Fitted
from ...datalog.schema import Row
from ...ir_export.facts import BadInput, Facts, module_id
from .. import library, solver
from ..derive import Job, Wanted, derive_jobs
from ..source_map import Place, SourceMap
from ..sources.front_end import Code
from ..user_rules.loading import DEFAULT_LIMITS
from . import FINDING, MISSED, NOTE, SUSPECT
from .checks import Choice
from .module_text import ModuleText, module_text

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


class Examined(NamedTuple):
    """One module's result."""

    findings: list[Finding]
    text: ModuleText


def wanted_by(choice: Choice, own: Iterable[Fitted], engine: str | None) -> Wanted:
    """The chosen findings, and what the user's checks read."""
    inputs = sorted({name for checks in own for name in checks.inputs})
    read = [name for name in inputs if not library.public_relations()[name].is_input]
    shipped = FINDING, NOTE, SUSPECT, MISSED, "implied_value", *solver.READS
    return Wanted((*shipped, *read), engine, narrow=choice)


def lint_batch(
    wanted: Wanted, own: Sequence[Fitted], codes: list[Code]
) -> list[Examined | BadInput]:
    jobs = [Job(module_id(number), code) for number, code in enumerate(codes, 1)]
    return [
        result if isinstance(result, BadInput) else _examined(own, result.facts)
        for result in derive_jobs(wanted, jobs)
    ]


def _examined(own: Sequence[Fitted], facts: Facts) -> Examined:
    findings = _findings(own, facts)
    return Examined(findings, module_text(facts, {finding.place.file for finding in findings}))


def _findings(own: Sequence[Fitted], facts: Facts) -> list[Finding]:
    rows: list[Row] = list(facts.get(FINDING, ()))
    if facts[SUSPECT]:
        from ..solver.suspects import confirmed

        rows += confirmed(facts, facts[SUSPECT])
    # One module at a time, so that a check's result does not depend on its batch.
    for checks in own:
        rows += checks.derive(facts, DEFAULT_LIMITS)[FINDING]
    source = SourceMap(lambda relation: facts.get(relation, ()))
    others: dict[tuple[int, str], list[tuple[int, str]]] = defaultdict(list)
    for at, check, other, message in facts[NOTE]:
        others[at, check].append((other, message))
    return [
        Finding(check, message, source.place(at), _notes(source, others[at, check]))
        for at, check, message in sorted(rows)
    ]


def _notes(source: SourceMap, others: list[tuple[int, str]]) -> tuple[Note, ...]:
    """The first few, with one for each line."""
    notes: dict[object, Note] = {}
    for other, message in others:
        place = source.place(other)
        if len(notes) == _MOST_NOTES and (message, place.key) not in notes:
            break
        notes[message, place.key] = Note(message, place)
    return tuple(notes.values())
