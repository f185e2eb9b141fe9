"""Orders the literals of a flat body into steps, each of which needs only what came before."""

from __future__ import annotations

from collections.abc import Callable, Sequence, Set

from ..check.grounding import definition, grounded
from ..check.lowering import is_range
from ..syntax.tree import (
    Aggregate,
    Atom,
    Comparison,
    Constant,
    Literal,
    Negation,
    Term,
    Variable,
    free_variables,
    is_constructor,
)
from .steps import Bind, Exists, Fold, Scan, Step, Test, Unpack

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


#: Puts a body in the order in which to join it, given what is needed, bound, and to come first.
Arrange = Callable[[Sequence[Literal], Set[str], Set[str], Atom | None], Sequence[Literal]]


def order_body(
    body: Sequence[Literal],
    needed: Set[str],
    bound: Set[str] = frozenset(),
    first: Atom | None = None,
    arrange: Arrange | None = None,
) -> list[Step]:
    """Steps that find every combination of the `needed` variables, starting at `first` if given.

    Without `arrange`, atoms come as written, except that one waits until it shares a variable.
    """
    if arrange:
        body = arrange(body, needed, bound, first)
    return _Orderer(body, needed, bound, arrange).run(first)


class _Orderer:
    def __init__(
        self,
        body: Sequence[Literal],
        needed: Set[str],
        bound: Set[str],
        arrange: Arrange | None,
        sorted_by: str | None = None,
    ) -> None:
        self._arrange = arrange
        self._unindexed: Atom | None = None
        self._waiting = {literal: frozenset(free_variables(literal)) for literal in body}
        self._needed = needed
        self._bound = set(bound)
        self._constants: set[str] = set()
        self._sorted_by = sorted_by
        self._steps: list[Step] = []

    def run(self, first: Atom | None = None) -> list[Step]:
        self._unindexed = first
        self._place_cheap(probes=first is None)
        if first and (not self._arrange or first is self._next_atom()):
            self._scan(first)
            self._place_cheap()
        while self._waiting:
            literal = self._next()
            if isinstance(literal, Atom):
                self._place_atom(literal)
            else:
                self._place_equation(literal)
            self._place_cheap()
        return self._steps

    def _next_atom(self) -> Literal | None:
        return next((literal for literal in self._waiting if isinstance(literal, Atom)), None)

    def _place_cheap(self, probes: bool = True) -> None:
        """Place what cannot multiply the matches: tests first, then lookups."""
        while self._place_aliases() or self._place_pattern():
            pass
        for literal, names in list(self._waiting.items()):
            if isinstance(literal, Comparison) and names <= self._bound and not is_costly(literal):
                del self._waiting[literal]
                self._steps.append(Test(literal))
        for literal, names in list(self._waiting.items()) if probes else ():
            if isinstance(literal, Negation) and names <= self._bound:
                del self._waiting[literal]
                steps = order_body(literal.body, frozenset(), names, None, self._arrange)
                self._steps.append(Exists(steps, names, negated=True))
            elif isinstance(literal, Atom) and not self._arrange and self._is_lookup(literal):
                self._place_atom(literal)

    def _definition(self, literal: Literal, bound: Set[str]) -> tuple[Variable, Term] | None:
        found = definition(literal, bound)
        if found and found[0].primitive == "float":
            # Keys match by their bits, but `=` finds 0.0 equal to -0.0, and NaN to nothing.
            sources = [
                other
                for other in self._waiting
                if isinstance(other, Atom)
                or (isinstance(other, Comparison) and is_constructor(other.right))
            ]
            if found[0].name in grounded(sources, bound):
                return None
        return found

    def _place_aliases(self) -> bool:
        for literal in self._waiting:
            found = self._definition(literal, self._bound)
            if found and isinstance(found[1], Variable | Constant):
                if free_variables(found[1]) <= self._constants:
                    self._constants.add(found[0].name)
                self._place_equation(literal)
                return True
        return False

    def _place_pattern(self) -> bool:
        for literal, names in self._waiting.items():
            match literal:
                case Comparison("=", Variable() as value, pattern) if (
                    is_constructor(pattern) and value.name in self._bound
                ):
                    del self._waiting[literal]
                    self._steps.append(Unpack(value, pattern))
                    self._bound |= names
                    return True
        return False

    def _is_lookup(self, atom: Atom) -> bool:
        """Whether nothing else depends on the variables that `atom` would bind."""
        new = self._waiting[atom] - self._bound
        if not new:
            return True
        others = (names for literal, names in self._waiting.items() if literal is not atom)
        is_private = new.isdisjoint(self._needed) and all(map(new.isdisjoint, others))
        return is_private and bool(self._waiting[atom] & self._bound)

    def _next(self) -> Literal:
        """The first literal, as written, that what is known leads to."""
        known = self._bound - self._constants
        ready = [literal for literal in self._waiting if self._is_ready_equation(literal)]
        atoms = [literal for literal in self._waiting if isinstance(literal, Atom)]
        choice: Literal | None = None
        for literal, names in self._waiting.items():
            if literal in ready and not self._only_for_result(literal):
                return literal
            if isinstance(literal, Atom) and (names & known or not known or self._arrange):
                choice = literal
                break
        choice = choice or (atoms or ready)[0]
        if isinstance(choice, Atom):
            return self._equation_for(choice) or choice
        return choice

    def _is_ready_equation(self, literal: Literal) -> bool:
        if not isinstance(literal, Comparison):
            return False
        return self._waiting[literal] <= self._bound or bool(self._definition(literal, self._bound))

    def _only_for_result(self, equation: Literal) -> bool:
        """Such a value is computed last, for the matches that survive."""
        assert isinstance(equation, Comparison)
        new = self._waiting[equation] - self._bound
        others = (names for literal, names in self._waiting.items() if literal is not equation)
        return not is_costly(equation) and all(map(new.isdisjoint, others))

    def _equation_for(self, atom: Atom) -> Literal | None:
        """An equation, written later, that leads to a key or a bound for `atom`."""
        new = self._waiting[atom] - self._bound
        useful = set(new)
        for literal, names in self._waiting.items():
            if isinstance(literal, Comparison) and literal.operator in _MIRRORED and names & new:
                useful |= names
        known = set(self._bound)
        sources: dict[str, Literal] = {}
        while True:
            size = len(known)
            for literal in self._waiting:
                found = self._definition(literal, known)
                if found and not is_range(found[1]):
                    name = found[0].name
                    earlier = sorted(free_variables(found[1]) - self._bound)
                    sources[name] = sources[earlier[0]] if earlier else literal
                    if name in useful:
                        return sources[name]
                    known.add(name)
            if len(known) == size:
                return None

    def _place_equation(self, equation: Literal) -> None:
        assert isinstance(equation, Comparison)
        found = self._definition(equation, self._bound)
        del self._waiting[equation]
        term = found[1] if found else equation.right
        variable = (
            found[0] if found else Variable(f"#{id(equation)}", term.location, term.primitive)
        )
        if isinstance(term, Aggregate):
            self._steps.append(Fold(variable, term, _order_aggregate(term, self._arrange)))
        else:
            self._steps.append(Bind(variable, term))
        self._bound.add(variable.name)
        if not found:
            self._steps.append(Test(Comparison("=", equation.left, variable, equation.location)))

    def _place_atom(self, atom: Atom) -> None:
        group = self._linked_to(atom)
        names = frozenset().union(*(self._waiting[literal] for literal in group))
        new = names - self._bound
        # With nothing needed, the caller stops at the first match anyway.
        is_whole_search = not self._needed and len(group) == len(self._waiting)
        if (
            not new
            or not new.isdisjoint(self._needed)
            or is_whole_search
            or self._unindexed in group
        ):
            self._scan(atom)
            return
        for literal in group:
            del self._waiting[literal]
        outer = names & self._bound
        self._steps.append(Exists(_Orderer(group, frozenset(), outer, self._arrange).run(), outer))

    def _linked_to(self, atom: Atom) -> list[Literal]:
        """The waiting literals that unbound variables tie to `atom`."""
        linked = self._waiting[atom] - self._bound
        while True:
            group = [lit for lit, names in self._waiting.items() if lit is atom or names & linked]
            names = frozenset().union(*(self._waiting[literal] for literal in group)) - self._bound
            if names == linked:
                return group
            linked = names

    def _scan(self, atom: Atom) -> None:
        del self._waiting[atom]
        columns = list(enumerate(atom.arguments))
        keys = tuple(i for i, term in columns if free_variables(term) <= self._bound)
        candidates = [
            (i, term.name, self._bounds(term.name))
            for i, term in columns
            if atom is not self._unindexed
            and i not in keys
            and isinstance(term, Variable)
            and term.primitive in ("number", "symbol")  # SQLite sorts the others differently.
        ]
        scan = Scan(atom, keys)
        if candidates:
            column, name, bounds = max(
                candidates, key=lambda c: (c[1] == self._sorted_by, len(c[2]))
            )
            if bounds or name == self._sorted_by:
                scan = Scan(atom, keys, column, tuple(bounds.values()))
                for literal in bounds:
                    del self._waiting[literal]
        scan.constants = frozenset(i for i, t in columns if free_variables(t) <= self._constants)
        self._sorted_by = None
        self._steps.append(scan)
        self._bound |= free_variables(atom)

    def _bounds(self, name: str) -> dict[Literal, Comparison]:
        """The inequalities between `name` and what is known, turned to have it on the left."""
        found: dict[Literal, Comparison] = {}
        for literal in self._waiting:
            if isinstance(literal, Comparison) and literal.operator in _MIRRORED:
                mirrored = _MIRRORED[literal.operator]
                for form in (
                    literal,
                    Comparison(mirrored, literal.right, literal.left, literal.location),
                ):
                    is_own = isinstance(form.left, Variable) and form.left.name == name
                    if is_own and free_variables(form.right) <= self._bound:
                        found[literal] = form
        return found


def is_costly(comparison: Comparison) -> bool:
    term = comparison.right
    return isinstance(term, Aggregate) or is_range(term)


def _order_aggregate(aggregate: Aggregate, arrange: Arrange | None) -> list[Step]:
    target, outer = aggregate.target, aggregate.outer
    needed = free_variables(target) if target else set()
    if aggregate.function not in ("min", "max"):
        return order_body(aggregate.body, needed | aggregate.counted, outer, None, arrange)
    body = arrange(aggregate.body, needed, outer, None) if arrange else aggregate.body
    name = target.name if isinstance(target, Variable) else None
    return _Orderer(body, needed, outer, arrange, name).run()
