"""Why a row holds, and why one does not.

One ordinary evaluation notes when each row was made. A proof is then searched from the top, and
uses only rows made before the one that it proves, so it never rests on itself.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from math import inf
from operator import itemgetter
from typing import NamedTuple

from ..check.grounding import grounded
from ..check.lowering import Inliner, flatten, is_autoinc
from ..check.program import Program
from ..engines.evaluator import Evaluator, Facts
from ..engines.watch import Limits, Origin, Profile
from ..errors import RuleError
from ..functors import DECODE, ENCODE, Functors, convert_rows
from ..plan.join_order import order_body
from ..plan.matching import Bindings, Matcher, unify
from ..plan.steps import Step
from ..schema import ALL, Row, Value
from ..syntax.printer import show
from ..syntax.tree import (
    WILDCARD,
    Aggregate,
    Atom,
    Body,
    Call,
    Comparison,
    Constant,
    FreshNames,
    Literal,
    Negation,
    Node,
    Rule,
    atoms,
    free_variables,
    map_children,
    variables,
    walk,
    written_name,
)
from ..tables import canonical_rows
from .answers import Absence, Attempt, Condition, Pattern, Proof, Query, decoded, query_of


class _Clock(Profile):
    """Notes for each relation when it grew, and to how many derived rows."""

    def __init__(self) -> None:
        self._now = 0
        self.times: dict[str, list[int]] = defaultdict(lambda: [0])
        self.sizes: dict[str, list[int]] = defaultdict(lambda: [0])

    def record(self, rule: Origin, seconds: float, rows: int) -> None:
        if rows:
            self._now += 1
            self.times[rule.relation].append(self._now)
            self.sizes[rule.relation].append(self.sizes[rule.relation][-1] + rows)


class _Part(NamedTuple):
    """A written literal, and the flat ones that it stands for; the last is the literal proper."""

    written: Literal
    flat: Body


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
        self._derived = {name for stratum in evaluator.strata for name in stratum}
        # An input that rules add to needs its given rows told from the others.
        seeds = {
            name: list(facts.get(name, ())) for name in evaluator.inputs if name in self._derived
        }
        self._seeds = {
            name: set(
                convert_rows(
                    program.relations[name], canonical_rows(program.relations[name], rows), ENCODE
                )
            )
            for name, rows in seeds.items()
        }
        self._clock = _Clock()
        others = {
            name: facts[name] for name in evaluator.inputs if name in facts and name not in seeds
        }
        self._evaluator.run(others | seeds, limits=limits, profile=self._clock)
        self._times: dict[str, dict[Row, int]] = {}
        self._matcher = _EarlierMatcher(self._times_of, evaluator.functors)
        self._fresh = FreshNames("p")
        definitions = {
            name: [flat for rule in program.rules[name] for flat in program.lowered[rule]]
            for name in program.inlined
        }
        self._inliner = Inliner(definitions, self._fresh)
        self._flattened: dict[Rule, tuple[Atom, list[_Part]]] = {}
        self._searches: dict[Rule, list[list[Step]]] = {}

    def close(self) -> None:
        self._evaluator.close()

    def rows(self, query: Query) -> list[Row]:
        """The rows that `query` asks for."""
        relation = self._program.relation(query.relation)
        return convert_rows(relation, self._find(query.relation, self._stored(query)), DECODE)

    def prove(self, relation: str, row: Row, depth: int | None = None) -> Proof | None:
        """None if the row does not hold. At most `depth` levels of rules have their premises."""
        stored = self._stored(Query(relation, row))
        found = self._find(relation, stored)
        return self._prove(relation, found[0], depth) if found else None

    def why_not(self, query: Query, depth: int | None = 1) -> Absence:
        """For a query with no rows. `depth` limits the proofs of what does hold."""
        pattern = self._stored(query)
        self._find(query.relation, pattern)
        rules = self._program.rules[query.relation] if self._has_rules(query.relation) else []
        attempts = (self._attempt(rule, pattern, depth) for rule in rules)
        return Absence(query, [attempt for attempt in attempts if attempt])

    def _home(self, relation: str) -> str:
        """The relation that has all the rows that were ever derived for this one."""
        return relation + ALL * (relation + ALL in self._evaluator.tables)

    def _subsumed_beside(self, relation: str) -> set[str]:
        home = self._home(relation)
        stratum = next((names for names in self._evaluator.strata if home in names), ())
        return {name.removesuffix(ALL) for name in stratum if name.endswith(ALL)}

    def _has_rules(self, relation: str) -> bool:
        return relation in self._derived or relation not in self._evaluator.inputs

    def _stored(self, query: Query) -> Pattern:
        relation = self._program.relation(query.relation)
        if len(query.pattern) != len(relation.columns):
            raise RuleError(f"`{relation.name}` has {len(relation.columns)} columns")
        return tuple(
            ENCODE[column.primitive](value)
            if value is not None and column.primitive in ENCODE
            else value
            for column, value in zip(relation.columns, query.pattern, strict=True)
        )

    def _times_of(self, relation: str) -> dict[Row, int]:
        """Each row, and when it was made; 0 outside recursion, where the order is plain."""
        if relation not in self._times:
            if relation not in self._evaluator.tables:
                raise RuleError(f"`{relation}` is not among the relations that were evaluated")
            rows = self._evaluator.history(relation)
            times, sizes = self._clock.times[relation], self._clock.sizes[relation]
            first = 1 - len(self._seeds.get(written_name(relation), ()))
            is_recursive = relation in self._evaluator.recursive
            timed = sorted(
                (times[bisect_left(sizes, number)] if is_recursive else 0, row)
                for number, row in enumerate(rows, first)
            )
            stored = convert_rows(
                self._evaluator.tables[relation].relation, [r for _, r in timed], ENCODE
            )
            self._times[relation] = dict(zip(stored, (time for time, _ in timed), strict=True))
        return self._times[relation]

    def _find(self, relation: str, pattern: Pattern) -> list[Row]:
        self._matcher.before, self._matcher.whole = inf, ()
        if relation in self._evaluator.tables:
            columns = tuple(i for i, value in enumerate(pattern) if value is not None)
            return list(self._matcher.lookup(relation, columns, tuple(pattern[i] for i in columns)))
        rows: dict[Row, None] = {}
        for rule in self._program.rules[relation]:
            head, parts = self._flatten(rule)
            known = unify(head.arguments, pattern, {})
            if known is None:
                continue
            searches = self._order(rule, parts, known)
            unbound = free_variables(head) - free_variables(*_flat(parts)) - set(known)
            if searches is None or unbound:
                raise _needs_arguments(relation)
            for match in self._matches(searches, known):
                rows[tuple(self._matcher.value(term, match) for term in head.arguments)] = None
        return list(rows)

    def _flatten(self, rule: Rule) -> tuple[Atom, list[_Part]]:
        if rule not in self._flattened:
            written, rule = rule, self._without_autoinc(rule)
            nothing = replace(rule.head, arguments=())
            parts = [
                _Part(
                    literal, flatten(replace(rule, head=nothing, body=(literal,)), self._fresh).body
                )
                for literal in rule.body
            ]
            flat = flatten(replace(rule, body=()), self._fresh)
            if flat.body:  # Expressions in the head are conditions too.
                parts.append(_Part(rule.head, flat.body))
            self._flattened[rule := written] = flat.head, parts
        return self._flattened[rule]

    def _without_autoinc(self, rule: Rule) -> Rule:
        """Which match got which number is not kept, so it may be any that was given out."""

        def changed(node: Node) -> Node:
            if not is_autoinc(node):
                return map_children(node, changed)
            ends = (Constant(n, node.location) for n in (0, self._evaluator.functors.issued))
            return Call("range", tuple(ends), node.location)

        return replace(
            rule,
            head=map_children(rule.head, changed),
            body=tuple(map_children(one, changed) for one in rule.body),
        )

    def _order(
        self, rule: Rule, parts: Sequence[_Part], known: Iterable[str]
    ) -> list[list[Step]] | None:
        """Steps for each expansion of `parts`; None if they leave a variable without a value."""
        bound = frozenset(known)
        bodies = [flat.body for flat in self._inliner.expand(replace(rule, body=_flat(parts)))]
        needed = free_variables(*_flat(parts))
        if any(not needed | free_variables(*body) <= grounded(body, bound) for body in bodies):
            return None
        return [order_body(body, needed, bound) for body in bodies]

    def _matches(self, searches: list[list[Step]], known: Bindings) -> Iterator[Bindings]:
        return (match for steps in searches for match in self._matcher.matches(steps, known))

    def _prove(self, relation: str, row: Row, depth: int | None) -> Proof:
        proofs: dict[tuple[str, Row, float], Proof] = {}
        queue: deque[tuple[Proof, Row, float, int]] = deque()

        def proof_of(query: Query, before: float, level: int) -> Proof:
            name, stored = query.relation, self._stored(query)
            # An inline row has no time of its own: it must precede the row that uses it.
            if name in self._evaluator.tables and name not in self._program.inlined:
                before = self._times_of(self._home(name))[stored] or inf
            if (name, stored, before) not in proofs:
                proofs[name, stored, before] = proof = Proof(name, query.pattern)
                if self._has_rules(name) and stored not in self._seeds.get(name, ()):
                    queue.append((proof, stored, before, level))
            return proofs[name, stored, before]

        (plain,) = convert_rows(self._program.relations[relation], [row], DECODE)
        root = proof_of(Query(relation, plain), inf, 0)
        while queue:
            proof, stored, before, level = queue.popleft()
            proof.rule, match = self._derivation(proof.relation, stored, before)
            proof.values = _values([proof.rule.head, *proof.rule.body], match)
            if depth is not None and level >= depth:
                proof.truncated = bool(proof.rule.body)
                continue
            for part in self._flatten(proof.rule)[1][: len(proof.rule.body)]:
                proof.premises.append(condition := _condition(part, match))
                if condition.query and condition.kind == "atom":
                    condition.proof = proof_of(condition.query, before, level + 1)
                condition.witnesses = [
                    proof_of(query, before, level + 1)
                    for query in self._witnesses(proof.rule, part, match)
                ]
        return root

    def _witnesses(self, rule: Rule, part: _Part, match: Bindings) -> Iterator[Query]:
        for fold in _extremes(part):
            assert fold.target
            searches = self._order(rule, [_Part(part.written, fold.body)], match) or []
            found = [
                (decoded(fold.target, value), each)
                for each in self._matches(searches, match)
                if (value := self._matcher.value(fold.target, each)) is not None
            ]
            if found:
                _, best = (min if fold.function == "min" else max)(found, key=itemgetter(0))
                yield from (query_of(atom, best) for atom in fold.body if isinstance(atom, Atom))

    def _derivation(self, relation: str, row: Row, before: float) -> tuple[Rule, Bindings]:
        self._matcher.before, self._matcher.whole = before, self._subsumed_beside(relation)
        for rule in self._program.rules[relation]:
            head, parts = self._flatten(rule)
            known = unify(head.arguments, row, {})
            if known is not None:
                if rule not in self._searches:
                    self._searches[rule] = self._order(rule, parts, known) or []
                for match in self._matches(self._searches[rule], known):
                    return rule, match
        raise AssertionError(f"no rule derives {relation}{row}")

    def _attempt(self, rule: Rule, pattern: Pattern, depth: int | None) -> Attempt | None:
        """Add the rule's conditions as written, each when it can be decided, until one fails."""
        head, parts = self._flatten(rule)
        known = unify(head.arguments, pattern, {})
        if known is None:
            return None
        held: list[_Part] = []
        match = known
        waiting = list(parts)
        while waiting:
            part, searches = self._next_decidable(rule, held, waiting, known)
            self._matcher.before, self._matcher.whole = inf, ()
            further = next(self._matches(searches, known), None)
            if further is None:
                conditions = [_condition(each, match) for each in held]
                failed = _condition(part, self._with_arguments(rule, part, match))
                for condition in conditions:
                    self._attach_proof(condition, "atom", depth)
                self._attach_proof(failed, "negation", depth)
                failed.query = self._widest_gap(part, known, match) or failed.query
                return Attempt(rule, conditions, failed)
            held.append(part)
            waiting.remove(part)
            match = further
        row = tuple(self._matcher.value(term, match) for term in head.arguments)
        if failed_ := self._rival(rule.head, row):
            conditions = [_condition(each, match) for each in held]
            for condition in conditions:
                self._attach_proof(condition, "atom", depth)
            self._attach_proof(failed_, "negation", depth)
            return Attempt(rule, conditions, failed_)
        return None

    def _rival(self, head: Atom, row: Pattern) -> Condition | None:
        """The row that was chosen in place of this one, or that subsumes it."""
        relation = self._program.relations[head.relation]
        for domain in relation.choice_domains:
            pattern = tuple(value if i in domain else None for i, value in enumerate(row))
            for rival in convert_rows(relation, self._find(relation.name, pattern), DECODE):
                text = f"choice-domain ({', '.join(relation.columns[i].name for i in domain)})"
                return Condition(
                    "negation", text, relation.location, {}, Query(relation.name, rival)
                )
        for rule in self._program.subsumptions.get(relation.name, ()):
            weaker, parts = self._flatten(rule)
            known = unify(weaker.arguments, row, {})
            rest = [_Part(parts[0].written, parts[0].flat[:-1]), *parts[1:]]
            for match in (
                self._matches(self._order(rule, rest, known) or [], known)
                if known is not None
                else ()
            ):
                rival_ = _condition(parts[1], match)
                return replace(rival_, kind="negation", text=rule.text)
        return None

    def _widest_gap(self, part: _Part, known: Bindings, match: Bindings) -> Query | None:
        """The broadest query with no rows that makes an atom, or a `min` or `max`, fail."""
        needed = [part.flat[-1]] + [literal for fold in _extremes(part) for literal in fold.body]
        for bindings in (known, match):
            for atom in needed:
                if isinstance(atom, Atom) and atom.relation in self._evaluator.tables:
                    query = query_of(atom, bindings)
                    if not self._find(query.relation, self._stored(query)):
                        return query
        return None

    def _next_decidable(
        self, rule: Rule, held: list[_Part], waiting: list[_Part], known: Bindings
    ) -> tuple[_Part, list[list[Step]]]:
        for part in waiting:
            if (searches := self._order(rule, [*held, part], known)) is not None:
                return part, searches
        # These conditions ground one another, as `p(x, y + 1), p(y, x + 1)` do: take them as one.
        part = _Part(waiting[0].written, (*_flat(waiting[1:]), *waiting[0].flat))
        waiting[:] = [part]
        searches = self._order(rule, [*held, part], known)
        if searches is None:
            raise _needs_arguments(rule.head.relation)
        return part, searches

    def _with_arguments(self, rule: Rule, part: _Part, match: Bindings) -> Bindings:
        """`match` with the values of the expressions among a failed literal's arguments."""
        searches = self._order(rule, [_Part(part.written, part.flat[:-1])], match)
        return next(self._matches(searches or [], match), match)

    def _attach_proof(self, condition: Condition, kind: str, depth: int | None) -> None:
        if condition.kind == kind and condition.query:
            name = condition.query.relation
            if rows := self._find(name, self._stored(condition.query)):
                condition.proof = self._prove(name, rows[0], depth)


class _EarlierMatcher(Matcher):
    """Sees only the rows that were made before the time `before`."""

    def __init__(self, times_of: Callable[[str], dict[Row, int]], functors: Functors) -> None:
        super().__init__(times_of, functors)
        self._times_of = times_of
        self.before: float = inf
        #: The relations whose subsumed rows count, as they did within their own recursion.
        self.whole: Container[str] = ()

    def lookup(self, relation: str, columns: tuple[int, ...], key: Row) -> Iterable[Row]:
        relation += ALL * (relation in self.whole)
        times = self._times_of(relation)
        # Rows are in the order in which they were made, which also keeps proofs short.
        return takewhile(
            lambda row: times[row] < self.before, super().lookup(relation, columns, key)
        )


def _needs_arguments(relation: str) -> RuleError:
    return RuleError(f"`{relation}` is inline, so a query must give its arguments")


def _extremes(part: _Part) -> list[Aggregate]:
    sides = (
        s for each in part.flat if isinstance(each, Comparison) for s in (each.left, each.right)
    )
    return [s for s in sides if isinstance(s, Aggregate) and s.function in ("min", "max")]


def _flat(parts: Iterable[_Part]) -> Body:
    return tuple(literal for part in parts for literal in part.flat)


def _values(nodes: Iterable[Node], match: Bindings) -> dict[str, Value]:
    return {
        written_name(variable.name): decoded(variable, match[variable.name])
        for variable in variables(nodes)
        if variable.name in match and written_name(variable.name) != WILDCARD
    }


def _condition(part: _Part, match: Bindings) -> Condition:
    written, proper = part.written, part.flat[-1]
    condition = Condition("constraint", show(written), written.location, _values([written], match))
    if isinstance(proper, Comparison):
        if any(isinstance(node, Aggregate) for node in walk([written])):
            condition.kind = "aggregate"
    else:
        condition.kind = "negation" if isinstance(proper, Negation) else "atom"
        condition.query = query_of(atoms([proper])[0], match)
    return condition
