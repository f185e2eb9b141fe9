"""Decides the suspects that checks' rules hand over. `rules/solving.dl` has the questions."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from ...ir_export.facts import Facts, Row
from .code import Code, Unmodelled
from .history import History
from .running.invocation import Invocation
from .running.scopes import Pins, World
from .running.trial import SPANS, Sketch, Trial
from .terms.deciding import Decider
from .terms.lowering import resized
from .terms.numbers import signed
from .terms.term import FALSE, TRUE, Kind, Term, any_of, apply, constant, evaluate, walk
from .unwritten import Unwritten
from .witness import deep_stack, inputs_of, rests_on, search

#: For one check of one module: z3's `rlimit`, and values that are followed.
_BUDGET, _MOST_STEPS = 6_000_000, 60_000
#: Once its uses have cost this much `rlimit` in vain, a variable is taken to be written.
_BUDGET_FOR_A_VARIABLE = 500_000
#: Values that trials may work out: for one question, and for one check of one module.
_TRIAL_STEPS, _ALL_TRIAL_STEPS = 8_000, 60_000
#: Ways to call a suspect's function that are tried.
_MOST_CHAINS = 16


class _Claim(NamedTuple):
    holds: Term
    #: The value in question, in 64 bits.
    value: Term


def confirmed(facts: Facts, suspects: list[Row]) -> list[Row]:
    """The findings among the rows of `lint.suspect`."""
    code, found = Code(facts), {}
    checks: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(suspects):
        checks[row[1]].append(row)
    with deep_stack():
        for check, rows in sorted(checks.items(), reverse=True):
            judge = _Judge(code)
            for at, _, question, message in rows:
                with suppress(Unmodelled, RecursionError):
                    asked = json.loads(question)
                    # One finding stands for all uses of what is unwritten; the surer check wins.
                    key = asked["Unwritten"][0] if "Unwritten" in asked else (at, check)
                    if key not in found and (words := judge.ask(at, asked, key)):
                        for name, text in words.items():
                            message = message.replace(f"{{{name}}}", text)
                        found[key] = at, check, message
    return list(found.values())


class _Judge:
    def __init__(self, code: Code) -> None:
        self._code, self._decider = code, Decider(_BUDGET)
        self._anyone: dict[int, Invocation] = {}
        self._trial_steps = _ALL_TRIAL_STEPS
        self._spent = Counter[Hashable]()
        self._in_vain: set[_Claim] = set()

    def ask(self, at: int, question: dict[str, list[Any]], key: Hashable) -> dict[str, str] | None:
        """What to put in the message, if there is a witness."""
        ((kind, fields),) = question.items()
        at = fields[1] if kind == "Unwritten" else at
        if kind == "Unwritten" and self._spent[key] > _BUDGET_FOR_A_VARIABLE:
            return None
        chains, budget = self._code.call_chains(self._code.function_of(at)), self._decider.budget
        for entry, calls in islice(chains, _MOST_CHAINS):
            if entry not in self._anyone:
                run = Sketch if kind == "Unwritten" else Invocation
                self._anyone[entry] = run(World(self._code, entry, _MOST_STEPS), 1)
            if words := self._ask(self._anyone[entry], calls, at, kind, fields):
                return words
        self._spent[key] += budget - self._decider.budget
        return None

    def _ask(
        self, anyone: Invocation, calls: tuple[int, ...], at: int, kind: str, fields: list[Any]
    ) -> dict[str, str] | None:
        world, runs = anyone.world, list[tuple[Invocation, _Claim]]()
        attempts: list[Pins] = []
        claim_of = partial(_claim, calls=calls, at=at, kind=kind, fields=fields)

        def exact(pins: Pins) -> Term:
            if kind == "Unwritten" and _needs_trials(world, claim.holds):
                # z3's inputs may rest on what cannot happen, so the trials also go without them.
                iterations = {key: pin for key, pin in pins.items() if key[0].kind is Kind.CHOICE}
                for some in (pins, iterations):
                    if not runs and some not in attempts:
                        attempts.append(some)
                        runs.extend(self._tried(world.entry, some, claim_of))
                return TRUE if runs else FALSE
            one = Invocation(world, 1, pins)
            runs.append((one, claim_of(one)))
            return runs[-1][1].holds

        claim = claim_of(anyone)
        if claim in self._in_vain or not (
            run := search(world, self._decider, claim.holds, exact).run
        ):
            self._in_vain.add(claim)
            return None
        one, claim = runs[-1]
        given = one.consulted | run.model
        inputs = inputs_of(one.world, given, Kind.UNIFORM) | inputs_of(one.world, given, Kind.DATA)
        if kind == "Unwritten":
            inputs = {name: number for name, number in inputs.items() if _tells(name, number)}
        when = [f"`{name}` is {number}" for name, number in inputs.items() if name][:3]
        if one.size and any(
            t.symbol and t.symbol.kind is Kind.ID and t.symbol.owner for t in given
        ):
            when.insert(0, f"the invocation is number {one.index.low}")
        value = signed(evaluate(claim.value, run.model), 64)
        return {"value": str(value), "when": f" when {' and '.join(when)}" if when else ""}

    def _tried(
        self, entry: int, pins: Pins, claim_of: Callable[[Invocation], _Claim]
    ) -> list[tuple[Invocation, _Claim]]:
        """The first trial in which the claim holds, if there is one."""
        allowed = min(_TRIAL_STEPS, self._trial_steps)
        world = World(self._code, entry, allowed)
        try:
            for number in range(len(SPANS)):
                if (claim := claim_of(trial := Trial(world, pins, number))).holds is TRUE:
                    return [(trial, claim)]
            return []
        finally:
            self._trial_steps -= allowed - world.steps_left


def _tells(name: str, number: float) -> bool:
    """Neither the first workgroup, nor a place that has an id in its name, helps a reader."""
    return "%" not in name and bool(number or not name.startswith("gl_WorkGroupID"))


def _needs_trials(world: World, claim: Term) -> bool:
    """z3 may choose what a float op or a loop cannot give, or two texels for one place."""
    terms = list(walk(world.with_laws([claim])))
    values = {world.origins[term][0] for term in terms if term in world.origins}
    lookups = [value for value in values if world.code.row("image_operation", value)]
    kinds = {term.symbol.kind for term in terms if term.symbol}
    return len(lookups) > 1 or bool(kinds & {Kind.DERIVED, Kind.UNKNOWN})


def _claim(
    one: Invocation, calls: tuple[int, ...], at: int, kind: str, fields: list[Any]
) -> _Claim:
    scope = one.at(calls, at)
    if kind == "Unwritten":
        return _Claim(
            Unwritten(one, fields[0]).is_used(at, fields[2], fields[3], scope), constant(0, 64)
        )
    if kind == "Misses":
        start, key = fields
        points = [row[1] for row in one.code.rows("lint.missed", key)]
        first = one.code.row("function", start)[2] if start else 0
        history = History(one, [*points, first] if first else points)
        latest = history.latest(at, scope)
        missed = any_of(way for event, way in latest.items() if event.point == first)
        return _Claim(
            FALSE if missed is FALSE else one.reaches(at, scope) & missed, constant(0, 64)
        )
    value, component, is_signed, low, high, any_input = fields
    term = resized(one.value(value, component, scope), 64, "sconvert" if is_signed else "uconvert")
    if not any_input and rests_on(term) & {Kind.UNIFORM, Kind.DATA, Kind.DERIVED}:
        return _Claim(FALSE, term)
    outside = apply("slt", term, term.like(low)) | apply("slt", term.like(high), term)
    holds = outside if kind == "Outside" else ~outside
    return _Claim(FALSE if holds is FALSE else one.reaches(at, scope) & holds, term)
