"""The findings of a stored module, and proofs of those that the solver has a part in."""

from ...datalog import Query
from ...datalog.schema import Row
from .. import library
from ..derive import derive
from ..lint import FINDING, SUSPECT
from ..lint.checks import Choice, shipped
from ..lint.findings import Alarm, alarms_of, wanted_by
from ..races import RACE, REDUNDANT
from ..races.verdicts import KernelRow
from ..results.stored import Stored
from ..source_map import SourceMap
from .rule_sets import RuleSet
from .steps import Step, StepBuilder

_VERDICTS = {
    RACE: "z3 found the two invocations that the message names",
    REDUNDANT: "z3 ruled out each conflict that the barrier stands between",
}
_WITNESS = "z3 found an invocation that gets there, and for which the suspicion is true"


def stored_alarms(
    stored: Stored, module: int, choice: Choice
) -> tuple[list[Alarm], list[KernelRow]]:
    """What `lint` reports of the module, and its verdicts on races."""
    inputs = [name for name, relation in library.public_relations().items() if relation.is_input]
    facts = stored.facts(stored.tables.keys() & inputs, module)
    (derived,) = derive(wanted_by(choice, (), None), [(module, facts)])
    facts |= derived
    return alarms_of(facts, SourceMap(lambda relation: facts.get(relation, ())))


def matching_alarms(stored: Stored, module: int, pattern: Row) -> list[Alarm]:
    check = pattern[1]
    choice = Choice((check,) if check in shipped().descriptions else (), ())
    return [
        alarm
        for alarm in stored_alarms(stored, module, choice)[0]
        if all(given in (None, own) for given, own in zip(pattern, alarm, strict=False))
    ]


def prove_alarm(
    builder: StepBuilder, rules: RuleSet, module: int, alarm: Alarm, depth: float
) -> Step:
    """By its rule; or else by the rule that suspects it, and the solver's verdict."""
    row, prover = alarm[:3], rules.prover(FINDING, module)
    if prover.rows(Query(FINDING, row)):
        return builder.proof(rules, prover, FINDING, row, depth)
    step = Step("derived", True, rules.program.relations[FINDING], row)
    query = _suspicion(rules, alarm)
    prover = rules.prover(query.relation, module)
    step.premises = [
        builder.proof(rules, prover, query.relation, min(prover.rows(query)), depth),
        Step("solver", True, text=_VERDICTS.get(alarm[1], _WITNESS)),
    ]
    return step


def _suspicion(rules: RuleSet, alarm: Alarm) -> Query:
    at, check, _, others = alarm
    known: dict[str, int | str]
    if check == RACE:
        name, known = "races.conflict", {"write": at, "other": others[0][0]}
    elif check == REDUNDANT:
        name, known = "races.suspect_barrier", {"barrier": at}
    else:
        name, known = SUSPECT, {"at": at, "check": check}
    return Query(name, tuple(known.get(one.name) for one in rules.program.relations[name].columns))
