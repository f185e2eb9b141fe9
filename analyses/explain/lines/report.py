"""Gathers what is known at one source line, in each module that has it."""

from collections.abc import Iterator
from typing import NamedTuple

from ....ir_export.facts import LOCAL_MASK, module_of
from ...errors import ShaderfactsError
from ...lint.checks import choose
from ...results.stored import Stored
from ...source_map import SourceMap
from ..findings import stored_alarms
from ..rule_sets import RuleSets
from ..targets import Target, find_files
from . import hoisting, races, trip_counts, variation, writes
from .causes import MOST_CAUSES, Causes, Statement

#: A header's line is explained for so many of the modules that include it.
MOST_MODULES = 5
#: The other statements say more than these checks do.
_SAID_ALREADY = ("dead-write", "invariant-work")
_RELATIONS = (
    *writes.RELATIONS,
    *trip_counts.RELATIONS,
    *hoisting.RELATIONS,
    *variation.RELATIONS,
    "unreached",
    "incidental",
)


class Section(NamedTuple):
    module: str
    source: SourceMap
    file: int
    #: Empty if the line has no code in this module.
    statements: list[Statement]


class LineReport(NamedTuple):
    line: int
    sections: list[Section]
    #: How many more modules have code at that line.
    others: int


def explain_line(stored: Stored, name: str, line: int, module: int | None) -> LineReport:
    targets = [_with_file(stored, target) for target in find_files(stored, name, module)]
    found = [(module, file, _ids_at(stored, module, file, line)) for module, file in targets]
    found = [each for each in found if each[2]] or found[:1]
    found.sort(key=lambda each: stored.module_name(each[0]) or "")
    sections = [
        Section(
            stored.module_name(module) or "",
            stored.source(module),
            file,
            _statements(stored, file, line, ids),
        )
        for module, file, ids in found[:MOST_MODULES]
    ]
    return LineReport(line, sections, len(found) - len(sections))


def _with_file(stored: Stored, target: Target) -> tuple[int, int]:
    """A module stands for the file in which its shader starts."""
    if target.file:
        return target.module, target.file
    source = stored.source(target.module)
    for function, *_ in stored.rows("entry_point", target.module):
        row = source.row("function", function)
        if row and (found := source.line(row[2])):
            return target.module, found[0]
    if not source.files:
        raise ShaderfactsError(
            f"{target.name}: it has no line information; compile it with -g, or ask for a fact"
            " such as 'dead_write(_, _, _)' with --module"
        )
    return target.module, min(source.files)


def _ids_at(stored: Stored, module: int, file: int, line: int) -> list[int]:
    found = "SELECT id FROM source_line WHERE id BETWEEN ? AND ? AND file = ? AND line = ?"
    rows = stored.select(found, module, module + LOCAL_MASK, file, line)
    return [id_ for (id_,) in rows]


def _statements(stored: Stored, file: int, line: int, ids: list[int]) -> list[Statement]:
    if not ids:
        return []
    causes = Causes(stored, file, line, ids, _RELATIONS)
    statements = [
        *trip_counts.loop_statements(causes),
        *writes.write_statements(causes),
        *hoisting.value_statements(causes),
        *variation.variation_statements(causes),
    ]
    for instruction in causes.subjects("unreached")[:1]:
        text = "code here never runs: no path leads to it, given the constant conditions"
        statements.append(Statement("never-runs", instruction, text))
    # A front end's temporary, or a loop's own counter, matters only if there is nothing else.
    own = [each for each in statements if not causes.of("incidental", each.subject)]
    said = [*_findings(stored, causes, module_of(file)), *(own or statements)]
    said = said or list(variation.uniform_statements(causes))
    distinct = {each.text: each for each in reversed(said)}
    plain = Statement(
        "nothing", ids[0], "there is no store or loop here, and no work that a loop repeats"
    )
    return [_unshadowed(stored, each) for each in reversed(distinct.values())] or [plain]


def _findings(stored: Stored, causes: Causes, module: int) -> Iterator[Statement]:
    alarms, kernels = stored_alarms(stored, module, choose((), _SAID_ALREADY, ()))
    for at, check, message, others in alarms:
        if causes.is_here(at):
            cited = tuple(other for other, _ in others[: MOST_CAUSES + 1])
            fact = f'finding({at}, "{check}", _)'
            yield Statement("finding", at, f"{message} [{check}]", cited, fact)
    yield from races.race_statements(causes, module, kernels)


def _unshadowed(stored: Stored, statement: Statement) -> Statement:
    """Its fact is the library's, even where a user's rules have a relation of that name."""
    if not statement.fact:
        return statement
    relation, bracket, rest = statement.fact.partition("(")
    return statement._replace(fact=RuleSets(stored, ()).library_name(relation) + bracket + rest)
