"""Evaluates ordered steps in Python, one match at a time. Proofs and pyDatalog build on it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from .. import functors
from ..check.lowering import is_range
from ..functors import Signature
from ..schema import Row, Value
from ..syntax.tree import Call, Comparison, Constant, Term, Variable
from .steps import Bind, Exists, Fold, Scan, Step, Test, Unpack

Bindings = Mapping[str, Value]


def unify(terms: Iterable[Term], row: Iterable[Value | None], known: Bindings) -> Bindings | None:
    """`known` extended so that the variables and constants equal `row`, where it has a value."""
    bindings = dict(known)
    for term, value in zip(terms, row, strict=True):
        if value is None:
            continue
        if isinstance(term, Variable) and bindings.setdefault(term.name, value) != value:
            return None
        if isinstance(term, Constant) and term.value != value:
            return None
    return bindings


class Matcher:
    """`rows_of` gives a relation's rows, as stored; call `forget` when they change."""

    def __init__(self, rows_of: Callable[[str], Iterable[Row]], own: functors.Functors) -> None:
        self._rows_of = rows_of
        self._function = cache(own.implementation)
        self._indexes: dict[str, dict[tuple[int, ...], dict[Row, list[Row]]]] = defaultdict(dict)

    def forget(self, relation: str) -> None:
        self._indexes.pop(relation, None)

    def lookup(self, relation: str, columns: tuple[int, ...], key: Row) -> Iterable[Row]:
        index = self._indexes[relation].get(columns)
        if index is None:
            index = defaultdict(list)
            for row in self._rows_of(relation):
                index[tuple([row[column] for column in columns])].append(row)
            self._indexes[relation][columns] = index
        return index.get(key, ())

    def value(self, term: Term, bindings: Bindings) -> Value | None:
        if isinstance(term, Variable):
            return bindings[term.name]
        if isinstance(term, Constant):
            return term.value
        assert isinstance(term, Call)
        arguments = [self.value(argument, bindings) for argument in term.arguments]
        signature = Signature(term.functor, term.operands, term.primitive)
        result: Value | None = self._function(signature)(*arguments)
        return result

    def holds(self, comparison: Comparison, bindings: Bindings) -> bool:
        sides = self.value(comparison.left, bindings), self.value(comparison.right, bindings)
        test = self._function(Signature(comparison.operator, (comparison.left.primitive,) * 2))
        return None not in sides and bool(test(*sides))

    def matches(self, steps: Sequence[Step], bindings: Bindings) -> Iterator[Bindings]:
        stack: list[Iterator[Bindings]] = [iter([bindings])]
        while stack:
            found = next(stack[-1], None)
            if found is None:
                stack.pop()
            elif len(stack) > len(steps):
                yield found
            else:
                stack.append(self.advance(steps[len(stack) - 1], found))

    def advance(self, step: Step, bindings: Bindings) -> Iterator[Bindings]:
        """The ways in which `step` extends `bindings`."""
        if isinstance(step, Scan):
            terms = step.atom.arguments
            key = tuple([self.value(terms[column], bindings) for column in step.keys])
            for row in self.lookup(step.atom.relation, step.keys, key):
                found = unify(terms, row, bindings)
                if found is not None and all(self.holds(bound, found) for bound in step.bounds):
                    yield found
        elif isinstance(step, Unpack):
            whole, (is_made, *fields) = bindings[step.value.name], step.signatures
            if self._function(is_made)(whole):
                row = tuple(self._function(field)(whole) for field in fields)
                if (found := unify(step.pattern.arguments, row, bindings)) is not None:
                    yield found
        elif isinstance(step, Test):
            if self.holds(step.comparison, bindings):
                yield bindings
        elif isinstance(step, Exists):
            if (next(self.matches(step.steps, bindings), None) is None) == step.negated:
                yield bindings
        else:
            for value in self._values(step, bindings):
                if value is not None:
                    yield {**bindings, step.variable.name: value}

    def _values(self, step: Bind | Fold, bindings: Bindings) -> Iterable[Value | None]:
        if isinstance(step, Fold):
            target = step.aggregate.target
            found: Iterable[Bindings] = self.matches(step.steps, bindings)
            if step.aggregate.function not in ("min", "max"):
                counted = step.aggregate.counted
                found = {
                    tuple([match[name] for name in counted]): match for match in found
                }.values()
            values = [self.value(target, match) if target else 1 for match in found]
            primitive = target.primitive if target else "number"
            return [functors.aggregate(step.aggregate.function, primitive, values)]  # type: ignore[arg-type]
        if isinstance(step.term, Call) and is_range(step.term):
            bounds = [self.value(term, bindings) for term in step.term.arguments]
            return functors.value_range(step.term.primitive, *bounds)  # type: ignore[arg-type]
        return [self.value(step.term, bindings)]
