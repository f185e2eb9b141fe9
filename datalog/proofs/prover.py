"""Why a row holds, and why one does not.

One ordinary evaluation notes when each row was made. A proof is then searched from the top, and
uses only rows made before the one that it proves, so it never rests on itself.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from functools import partial
from math import inf
from operator import itemgetter

from ..check.program import Program
from ..engines.evaluator import Evaluator, Facts
from ..engines.watch import Limits
from ..functors import DECODE, convert_rows
from ..plan.matching import Bindings, unify
from ..plan.steps import Step
from ..schema import Row
from ..syntax.tree import Atom, Rule
from .absence import Attempts
from .answers import Absence, Proof, Query, decoded, query_of
from .history import History
from .search import Part, Search, condition_of, extremes, values_of


class Prover:
    """Runs `evaluator`, which was planned from `program`, and answers for the relations in it.

    It also answers for one outside the plan whose rules read only those, by matching the rules.
    The evaluator must be traceable, and is not to run again meanwhile.
    """

    def __init__(
        self, program: Program, evaluator: Evaluator, facts: Facts, *, limits: Limits | None = None
    ) -> None:
        self._program = program
        self._evaluator = evaluator
        self._history = History(program, evaluator, facts, limits)
        self._search = Search(program, evaluator, self._history)
        self._searches: dict[Rule, list[list[Step]]] = {}

    def close(self) -> None:
        self._evaluator.close()

    def rows(self, query: Query) -> list[Row]:
        """The rows that `query` asks for."""
        relation = self._program.relation(query.relation)
        return convert_rows(
            relation, self._search.find(query.relation, self._search.stored(query)), DECODE
        )

    def prove(self, relation: str, row: Row, depth: int | None = None) -> Proof | None:
        """None if the row does not hold. At most `depth` levels of rules have their premises."""
        stored = self._search.stored(Query(relation, row))
        found = self._search.find(relation, stored)
        return self._prove(relation, found[0], depth) if found else None

    def why_not(self, query: Query, depth: int | None = 1) -> Absence:
        """For a query with no rows. `depth` limits the proofs of what does hold."""
        pattern = self._search.stored(query)
        self._search.find(query.relation, pattern)
        rules = (
            self._program.rules[query.relation] if self._history.has_rules(query.relation) else []
        )
        prove = partial(self._prove, depth=depth)
        attempts = Attempts(self._program, self._evaluator, self._history, self._search, prove)
        return Absence(
            query, [found for rule in rules if (found := attempts.attempt(rule, pattern))]
        )

    def _prove(self, relation: str, row: Row, depth: int | None) -> Proof:
        proofs: dict[tuple[str, Row, float], Proof] = {}
        queue: deque[tuple[Proof, Row, float, int]] = deque()

        def proof_of(query: Query, before: float, level: int) -> Proof:
            name, stored = query.relation, self._search.stored(query)
            # An inline row has no time of its own: it must precede the row that uses it.
            if name in self._evaluator.tables and name not in self._program.inlined:
                before = self._history.time_of(name, stored)
            if (name, stored, before) not in proofs:
                proofs[name, stored, before] = proof = Proof(name, query.pattern)
                if not self._history.is_given(name, stored):
                    queue.append((proof, stored, before, level))
            return proofs[name, stored, before]

        (plain,) = convert_rows(self._program.relations[relation], [row], DECODE)
        root = proof_of(Query(relation, plain), inf, 0)
        while queue:
            proof, stored, before, level = queue.popleft()
            proof.rule, match = self._derivation(proof.relation, stored, before)
            proof.values = values_of([proof.rule.head, *proof.rule.body], match)
            if depth is not None and level >= depth:
                proof.truncated = bool(proof.rule.body)
                continue
            for part in self._search.flatten(proof.rule)[1][: len(proof.rule.body)]:
                proof.premises.append(condition := condition_of(part, match))
                if condition.query and condition.kind == "atom":
                    condition.proof = proof_of(condition.query, before, level + 1)
                condition.witnesses = [
                    proof_of(query, before, level + 1)
                    for query in self._witnesses(proof.rule, part, match)
                ]
        return root

    def _witnesses(self, rule: Rule, part: Part, match: Bindings) -> Iterator[Query]:
        for fold in extremes(part):
            assert fold.target
            searches = self._search.order(rule, [Part(part.written, fold.body)], match) or []
            found = [
                (decoded(fold.target, value), each)
                for each in self._search.matches(searches, match)
                if (value := self._history.value(fold.target, each)) is not None
            ]
            if found:
                _, best = (min if fold.function == "min" else max)(found, key=itemgetter(0))
                yield from (query_of(atom, best) for atom in fold.body if isinstance(atom, Atom))

    def _derivation(self, relation: str, row: Row, before: float) -> tuple[Rule, Bindings]:
        self._history.look_back(before, relation)
        for rule in self._program.rules[relation]:
            head, parts = self._search.flatten(rule)
            known = unify(head.arguments, row, {})
            if known is not None:
                if rule not in self._searches:
                    self._searches[rule] = self._search.order(rule, parts, known) or []
                for match in self._search.matches(self._searches[rule], known):
                    return rule, match
        raise AssertionError(f"no rule derives {relation}{row}")
