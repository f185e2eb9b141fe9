"""A worker's share of `lint`: export a batch of modules, and derive their findings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...datalog.engines.evaluator import Evaluator
from ...datalog.schema import Row
from ...ir_export.facts import BadInput, Facts, module_id
from .. import library
from ..derive import Job, Wanted, derive_jobs
from ..source_map import Place, SourceMap
from ..sources.front_end import Code
from ..user_rules.loading import DEFAULT_LIMITS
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


def wanted_by(own: Iterable[Evaluator], engine: str | None) -> Wanted:
    """The findings, and what the user's checks read."""
    public = library.public_relations()
    read = sorted({name for checks in own for name in checks.inputs if not public[name].is_input})
    return Wanted((FINDING, _NOTES, "implied_value", *read), engine)


def lint_batch(
    wanted: Wanted, own: Sequence[Evaluator], codes: list[Code]
) -> list[list[Finding] | BadInput]:
    jobs = [Job(module_id(number), code) for number, code in enumerate(codes, 1)]
    return [
        result if isinstance(result, BadInput) else _findings(own, result.facts)
        for result in derive_jobs(wanted, jobs)
    ]


def _findings(own: Sequence[Evaluator], facts: Facts) -> list[Finding]:
    rows: list[Row] = list(facts.get(FINDING, ()))
    # One module at a time, so that a check's result does not depend on its batch.
    for checks in own:
        checks.run(facts, limits=DEFAULT_LIMITS)
        rows += checks.rows(FINDING)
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
