"""A worker's share of `lint`: export a batch of modules, and derive their findings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...datalog import Fitted
from ...datalog.schema import Row
from ...ir_export.facts import BadInput, Facts, module_id
from .. import library, races, solver
from ..derive import Job, Wanted, derive_jobs
from ..races.verdicts import KernelRow
from ..source_map import Place, SourceMap
from ..sources.front_end import Code
from ..user_rules.loading import DEFAULT_LIMITS
from . import ASKED_FLOW, COMPARES, FINDING, MISSED, NOTE, SUSPECT, UNLESS_NAMED
from .checks import Choice
from .folded_reads import spared_by_source
from .module_text import ModuleText, module_text

_MOST_NOTES = 4
#: A finding's instruction, check and message, and other instructions with their notes.
Alarm = tuple[int, str, str, list[tuple[int, str]]]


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
    kernels: Sequence[KernelRow]
    #: Of its code.
    digest: str


def wanted_by(choice: Choice, own: Iterable[Fitted], engine: str | None) -> Wanted:
    """The chosen findings, and what the user's checks read."""
    inputs = sorted({name for checks in own for name in checks.inputs})
    read = [name for name in inputs if not library.public_relations()[name].is_input]
    shipped = FINDING, NOTE, SUSPECT, MISSED, ASKED_FLOW, UNLESS_NAMED, "implied_value"
    compared = races.reads(filter(choice.has, races.CHECKS))
    return Wanted((*shipped, *solver.READS, COMPARES, *compared, *read), engine, narrow=choice)


def lint_batch(
    wanted: Wanted, own: Sequence[Fitted], codes: list[Code], subgroup_size: int = 0
) -> list[Examined | BadInput]:
    jobs = [Job(module_id(number), code) for number, code in enumerate(codes, 1)]
    results = derive_jobs(wanted, jobs)
    for result in results:
        if subgroup_size and not isinstance(result, BadInput):
            result.facts[solver.REQUIRED_SIZE] = [(subgroup_size,)]
    return [
        result if isinstance(result, BadInput) else _examined(own, code, result.facts)
        for code, result in zip(codes, results, strict=True)
    ]


def _examined(own: Sequence[Fitted], code: Code, facts: Facts) -> Examined:
    source = SourceMap(lambda relation: facts.get(relation, ()))
    alarms, kernels = alarms_of(facts, source, own)
    findings = [
        Finding(check, message, source.place_in_statement(shown), _notes(source, others))
        for at, check, message, others in alarms
        for shown in [source.in_source(at, [other for other, _ in others])]
    ]
    text = module_text(facts, {finding.place.file for finding in findings})
    return Examined(findings, text, kernels, code.digest)


def alarms_of(
    facts: Facts, source: SourceMap, own: Sequence[Fitted] = ()
) -> tuple[list[Alarm], list[KernelRow]]:
    """The findings by their ids, given a module's facts and what `wanted_by` derives of them."""
    spared = {(write, "dead-write") for write in spared_by_source(facts[UNLESS_NAMED], source)}
    rows: list[Row] = [row for row in facts.get(FINDING, ()) if row[:2] not in spared]
    if facts[SUSPECT]:
        from ..solver.suspects import confirmed

        rows += confirmed(facts, facts[SUSPECT])
    # One module at a time, so that a check's result does not depend on its batch.
    for checks in own:
        rows += checks.derive(facts, DEFAULT_LIMITS)[FINDING]
    others: dict[tuple[int, str], list[tuple[int, str]]] = defaultdict(list)
    for at, check, other, message in facts[NOTE]:
        others[at, check].append((other, message))
    alarms = [(at, check, message, others[at, check]) for at, check, message in sorted(rows)]
    if not facts[COMPARES]:
        return alarms, []
    from ..races.report import examine

    compared, kernels = examine(facts, source, {check for _, check in facts[COMPARES]})
    return [*alarms, *compared], kernels


def _notes(source: SourceMap, others: list[tuple[int, str]]) -> tuple[Note, ...]:
    """The first few, with one for each line."""
    notes: dict[object, Note] = {}
    for other, message in others:
        place = source.place_in_statement(source.in_source(other, ()))
        if len(notes) == _MOST_NOTES and (message, place.key) not in notes:
            break
        notes[message, place.key] = Note(message, place)
    return tuple(notes.values())
