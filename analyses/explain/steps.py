"""Turns proofs, and the reasons why there is none, into one graph of steps across rule sets."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from typing import Literal

from ...datalog import Condition, Proof, Prover, Query, Relation, Rule
from ...datalog.schema import Row, Value
from ...datalog.syntax.tree import Variable, atoms, variables, written_name
from ...ir_export.facts import module_of
from ..results.labels import Form, forms
from .rule_sets import RuleSet, RuleSets

Kind = Literal[
    "derived", "given", "negation", "constraint", "aggregate", "solver", "absent", "rule"
]


@dataclass(eq=False)
class Step:
    """A row, a condition, an `absent` row, or a `rule` that failed to derive one."""

    kind: Kind
    holds: bool
    #: For a row or a negated one; None in `arguments` stands for any value.
    relation: Relation | None = None
    arguments: Row = ()
    #: A condition or a rule, as written.
    text: str = ""
    values: dict[str, Value] = field(default_factory=dict)
    #: Of those `values` that are not plain.
    forms: dict[str, Form] = field(default_factory=dict)
    comment: str = ""
    #: The file and line of the rule.
    place: str = ""
    premises: list[Step] = field(default_factory=list, repr=False)
    #: The depth limit left its premises out.
    is_cut: bool = False


class StepBuilder:
    """`module` is the one whose facts are used, or None for all of them."""

    def __init__(self, rule_sets: RuleSets, module: int | None) -> None:
        self._rule_sets = rule_sets
        self._module = module
        self._proved: dict[tuple[RuleSet, str, Row], Step] = {}
        self._waiting: deque[tuple[Step, RuleSet, Prover, Query, float]] = deque()
        self._refuted: dict[tuple[RuleSet, Query], Step] = {}

    def proof(self, rules: RuleSet, prover: Prover, name: str, row: Row, depth: float) -> Step:
        proof = prover.prove(name, row, _limit(depth))
        assert proof
        return self._convert(rules, proof, depth)

    def absence(self, rules: RuleSet, prover: Prover, query: Query, depth: float) -> Step:
        root = self._absent(rules, prover, query, depth)
        while self._waiting:
            step, rules, prover, query, depth = self._waiting.popleft()
            # The alternatives of one rule may all fail before they part.
            attempts = {
                (attempt.rule.location, attempt.failed.location, len(attempt.held)): attempt
                for attempt in prover.why_not(query, 0).attempts
            }
            for rule, held, failed in attempts.values():
                attempt = Step("rule", False, text=rule.text)
                _cite(attempt, rules, rule)
                # What holds is named and not proved: it is not what the question is about.
                attempt.premises = [_condition(rules, rule, condition, True) for condition in held]
                attempt.premises.append(self._failure(rules, prover, rule, failed, depth - 1))
                step.premises.append(attempt)
        return root

    def _absent(self, rules: RuleSet, prover: Prover, query: Query, depth: float) -> Step:
        if (rules, query) in self._refuted:
            return self._refuted[rules, query]
        name = query.relation
        step = Step("absent", False, rules.program.relations[name], query.pattern)
        self._refuted[rules, query] = step
        maker = self._rule_sets.maker_of(rules, name)
        if maker is None or not maker.program.rules[name]:
            return step
        if maker is not rules and self._module is None:
            return step  # Each module would have its own reason.
        step.is_cut = depth <= 0
        if not step.is_cut:
            if maker is not rules:
                prover = maker.prover(name, self._module)
            self._waiting.append((step, maker, prover, query, depth))
        return step

    def _failure(
        self, rules: RuleSet, prover: Prover, rule: Rule, failed: Condition, depth: float
    ) -> Step:
        if failed.kind == "atom" and failed.query:
            return self._absent(rules, prover, failed.query, depth)
        step = _condition(rules, rule, failed, False)
        if failed.kind == "aggregate" and failed.query:
            step.premises = [self._absent(rules, prover, failed.query, depth)]
        if obstacle := failed.proof:
            step.premises = [self.proof(rules, prover, obstacle.relation, obstacle.row, depth)]
        return step

    def _convert(self, rules: RuleSet, root: Proof, depth: float) -> Step:
        steps: dict[Proof, Step] = {}
        queue: deque[tuple[Proof, Rule, float]] = deque()

        def step_of(proof: Proof, depth: float) -> Step:
            if proof not in steps:
                if proof.rule is None:
                    steps[proof] = self._given(rules, proof, depth)
                else:
                    steps[proof] = _derived(rules, proof, proof.rule)
                    queue.append((proof, proof.rule, depth))
            return steps[proof]

        first = step_of(root, depth)
        while queue:
            proof, rule, depth = queue.popleft()
            for premise in proof.premises:
                if premise.proof:
                    step = step_of(premise.proof, depth - 1)
                else:
                    step = _condition(rules, rule, premise, True)
                    step.premises = [step_of(each, depth - 1) for each in premise.witnesses]
                steps[proof].premises.append(step)
        return first

    def _given(self, rules: RuleSet, proof: Proof, depth: float) -> Step:
        """What one set of rules is given, another may have derived."""
        name, row = proof.relation, proof.row
        step = Step("given", True, rules.program.relations[name], row)
        maker = self._rule_sets.maker_of(rules, name)
        if maker is None or maker is rules or not maker.program.rules[name]:
            return step
        if (maker, name, row) not in self._proved:
            module = self._module
            if maker is self._rule_sets.library and isinstance(row[0], int):
                module = module_of(row[0])
            prover = maker.prover(name, module)
            if not prover.rows(Query(name, row)):  # It rests on other modules too.
                prover = maker.prover(name, None)
            found = prover.prove(name, row, _limit(depth))
            self._proved[maker, name, row] = self._convert(maker, found, depth) if found else step
        return self._proved[maker, name, row]


def _limit(depth: float) -> int | None:
    return None if depth == float("inf") else int(depth)


def _cite(step: Step, rules: RuleSet, rule: Rule) -> None:
    step.comment = " ".join(rule.comment.split())
    step.place = rules.shown(rule.location)


def _derived(rules: RuleSet, proof: Proof, rule: Rule) -> Step:
    relation = rules.program.relations[proof.relation]
    step = Step("derived", True, relation, proof.row, rule.text, proof.values)
    step.is_cut = proof.truncated
    _cite(step, rules, rule)
    step.comment = step.comment or " ".join(rules.description(proof.relation).split())
    return step


def _condition(rules: RuleSet, rule: Rule, condition: Condition, holds: bool) -> Step:
    kind: Kind = "given" if condition.kind == "atom" else condition.kind
    step = Step(kind, holds, text=condition.text, values=condition.values)
    step.forms = {
        written_name(term.name): form
        for atom in atoms([rule.head, *rule.body])
        for term, form in zip(
            atom.arguments, forms(rules.program.relations[atom.relation]), strict=True
        )
        if form == "amount" and isinstance(term, Variable)
    }
    records = (each for each in variables([rule.head, *rule.body]) if each.primitive == "record")
    step.forms |= {written_name(each.name): "record" for each in records}
    if kind != "aggregate" and (query := condition.query):
        step.relation, step.arguments = rules.program.relations[query.relation], query.pattern
        if kind == "given" and not step.relation.is_input:
            step.kind = "derived"
    return step
