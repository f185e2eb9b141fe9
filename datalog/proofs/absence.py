"""Why a row does not hold: how far each rule gets towards it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

from ..check.program import Program
from ..engines.evaluator import Evaluator
from ..functors import DECODE, convert_rows
from ..plan.matching import Bindings, unify
from ..plan.steps import Step
from ..schema import Row
from ..syntax.tree import Atom, Rule
from .answers import Attempt, Condition, Pattern, Proof, Query, query_of
from .history import History
from .search import Part, Search, condition_of, extremes, flat_of, needs_arguments


@dataclass
class Attempts:
    _program: Program
    _evaluator: Evaluator
    _history: History
    _search: Search
    #: Proves a stored row of a relation.
    _prove: Callable[[str, Row], Proof]

    def attempt(self, rule: Rule, pattern: Pattern) -> Attempt | None:
        """Add the rule's conditions as written, each when it can be decided, until one fails."""
        head, parts = self._search.flatten(rule)
        known = unify(head.arguments, pattern, {})
        if known is None:
            return None
        held: list[Part] = []
        match = known
        waiting = list(parts)
        failed = None
        while waiting and not failed:
            part, searches = self._next_decidable(rule, held, waiting, known)
            self._history.look_back()
            further = next(self._search.matches(searches, known), None)
            if further is None:
                failed = condition_of(part, self._with_arguments(rule, part, match))
                self._attach_proof(failed, "negation")
                failed.query = self._widest_gap(part, known, match) or failed.query
            else:
                held.append(part)
                waiting.remove(part)
                match = further
        if not failed:
            row = tuple(self._history.value(term, match) for term in head.arguments)
            if not (failed := self._rival(rule.head, row)):
                return None
            self._attach_proof(failed, "negation")
        conditions = [condition_of(each, match) for each in held]
        for condition in conditions:
            self._attach_proof(condition, "atom")
        return Attempt(rule, conditions, failed)

    def _rival(self, head: Atom, row: Pattern) -> Condition | None:
        """The row that was chosen in place of this one, or that subsumes it."""
        relation = self._program.relations[head.relation]
        for domain in relation.choice_domains:
            pattern = tuple(value if i in domain else None for i, value in enumerate(row))
            for rival in convert_rows(relation, self._search.find(relation.name, pattern), DECODE):
                text = f"choice-domain ({', '.join(relation.columns[i].name for i in domain)})"
                return Condition(
                    "negation", text, relation.location, {}, Query(relation.name, rival)
                )
        # A row that stayed explains best, but the one that won may itself have been subsumed.
        rules = self._program.subsumptions.get(relation.name, ())
        for deriving, rule in product((None, relation.name), rules):
            weaker, parts = self._search.flatten(rule)
            known = unify(weaker.arguments, row, {})
            if known is None:
                continue
            rest = [Part(parts[0].written, parts[0].flat[:-1]), *parts[1:]]
            self._history.look_back(deriving=deriving)
            for match in self._search.matches(self._search.order(rule, rest, known) or [], known):
                found = condition_of(parts[1], match)
                if found.query and self._search.stored(found.query) != row:
                    return replace(found, kind="negation", text=rule.text)
        return None

    def _widest_gap(self, part: Part, known: Bindings, match: Bindings) -> Query | None:
        """The broadest query with no rows that makes an atom, or a `min` or `max`, fail."""
        needed = [part.flat[-1]] + [literal for fold in extremes(part) for literal in fold.body]
        for bindings in (known, match):
            for atom in needed:
                if isinstance(atom, Atom) and atom.relation in self._evaluator.tables:
                    query = query_of(atom, bindings)
                    if not self._search.find(query.relation, self._search.stored(query)):
                        return query
        return None

    def _next_decidable(
        self, rule: Rule, held: list[Part], waiting: list[Part], known: Bindings
    ) -> tuple[Part, list[list[Step]]]:
        for part in waiting:
            if (searches := self._search.order(rule, [*held, part], known)) is not None:
                return part, searches
        # These conditions ground one another, as `p(x, y + 1), p(y, x + 1)` do: take them as one.
        part = Part(waiting[0].written, (*flat_of(waiting[1:]), *waiting[0].flat))
        waiting[:] = [part]
        searches = self._search.order(rule, [*held, part], known)
        if searches is None:
            raise needs_arguments(rule.head.relation)
        return part, searches

    def _with_arguments(self, rule: Rule, part: Part, match: Bindings) -> Bindings:
        """`match` with the values of the expressions among a failed literal's arguments."""
        searches = self._search.order(rule, [Part(part.written, part.flat[:-1])], match)
        return next(self._search.matches(searches or [], match), match)

    def _attach_proof(self, condition: Condition, kind: str) -> None:
        if condition.kind == kind and condition.query:
            name = condition.query.relation
            if rows := self._search.find(name, self._search.stored(condition.query)):
                condition.proof = self._prove(name, rows[0])
