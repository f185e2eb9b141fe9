"""The plan that every engine runs: each rule as steps, stratum by stratum."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..check.lowering import is_range
from ..check.program import Program
from ..functors import Signature
from ..schema import GONE
from ..syntax.tree import (
    Aggregate,
    Atom,
    Call,
    Comparison,
    Rule,
    Term,
    Variable,
    free_variables,
    written_name,
)
from ..tables import Table


@dataclass(eq=False)
class Scan:
    """Visit the rows of `atom` that agree with what is known of its `keys` columns.

    An index can also narrow, or sort by, one more column: `ranged`, within `bounds`.
    """

    atom: Atom
    keys: tuple[int, ...]
    ranged: int | None = None
    bounds: tuple[Comparison, ...] = ()
    #: The keys that are the same for every match.
    constants: frozenset[int] = frozenset()


@dataclass(eq=False)
class Bind:
    """Give `variable` the value of `term`, or each value of a `range`."""

    variable: Variable
    term: Term


@dataclass(eq=False)
class Unpack:
    """Go on if `pattern`'s constructor made `value`, and match its fields as a scan would a row."""

    value: Variable
    pattern: Call

    @property
    def signatures(self) -> list[Signature]:
        """The test for the constructor, and then the functor that gives each field."""
        constructor, fields = self.pattern.functor, enumerate(self.pattern.operands)
        return [
            Signature(f"is {constructor}", ("record",)),
            *(Signature(f"field {constructor} {n}", ("record",), kind) for n, kind in fields),
        ]


@dataclass(eq=False)
class Fold:
    """Give `variable` the aggregate of the matches of `steps`."""

    variable: Variable
    aggregate: Aggregate
    steps: list[Step]

    @property
    def may_repeat(self) -> bool:
        """Whether two matches can differ only in variables that are not counted."""
        known = self.aggregate.outer | self.aggregate.counted
        return any(not step_variables(step) <= known for step in filter(is_loop, self.steps))

    @property
    def sorted_scan(self) -> Scan | None:
        """The outermost loop, if it can give the matches in the order of a numeric target."""
        target = self.aggregate.target
        first = next((step for step in self.steps if not isinstance(step, Test | Exists)), None)
        if not isinstance(first, Scan) or first.ranged is None or not target:
            return None
        is_target = free_variables(first.atom.arguments[first.ranged]) == free_variables(target)
        return first if is_target and target.primitive == "number" else None


@dataclass(eq=False)
class Test:
    comparison: Comparison


@dataclass(eq=False)
class Exists:
    """Go on if `steps` have a match; or, if `negated`, if they have none."""

    steps: list[Step]
    outer: frozenset[str]
    negated: bool = False


Step = Scan | Bind | Unpack | Fold | Test | Exists


class Join(NamedTuple):
    """A rule's body in order: once, or starting from the unseen rows of each `recursive` atom.

    Those are joined with the rows that the other such atoms have seen, so no match is made twice.
    """

    rule: Rule
    recursive: list[Atom]
    orders: list[list[Step]]

    @property
    def requires(self) -> list[str]:
        """If one of these relations is empty, the rule can add nothing."""
        return list(dict.fromkeys(a.relation for a in self.rule.body if isinstance(a, Atom)))


class Stratum(NamedTuple):
    relations: tuple[str, ...]
    #: For each relation that has any, its rules with no body.
    facts: list[list[Rule]]
    once: list[Join]
    #: These run in rounds, until one finds nothing new.
    repeated: list[Join]


class Plan(NamedTuple):
    program: Program
    wanted: tuple[str, ...]
    given: frozenset[str] | None
    #: The relations that are read from outside.
    inputs: tuple[str, ...]
    #: Every relation that is read or derived.
    tables: dict[str, Table]
    strata: list[Stratum]
    #: The relations with subsumption.
    subsumed: frozenset[str]
    #: Whether the planner has ordered the atoms.
    is_fitted: bool

    def joins(self) -> Iterator[Join]:
        return (join for stratum in self.strata for join in (*stratum.once, *stratum.repeated))


def is_loop(step: Step) -> bool:
    return isinstance(step, Scan) or (isinstance(step, Bind) and is_range(step.term))


def step_variables(step: Step) -> set[str]:
    if isinstance(step, Scan):
        return free_variables(step.atom, *step.bounds)
    if isinstance(step, Bind):
        return free_variables(step.variable, step.term)
    if isinstance(step, Unpack):
        return free_variables(step.value, step.pattern)
    if isinstance(step, Fold):
        return {step.variable.name, *step.aggregate.outer}
    if isinstance(step, Test):
        return free_variables(step.comparison)
    return set(step.outer)


def scans(steps: Iterable[Step]) -> Iterable[Scan]:
    for step in steps:
        if isinstance(step, Scan):
            yield step
        elif isinstance(step, Fold | Exists):
            yield from scans(step.steps)


def order_of(steps: Sequence[Step], around: Sequence[Scan] = ()) -> str:
    """The relations, as they are joined. One that is read twice has the atom's line and column."""
    parts, every = [], around or list(scans(steps))
    for step in steps:
        if isinstance(step, Scan) and not step.atom.relation.endswith(GONE):
            atom = step.atom
            is_twice = sum(other.atom.relation == atom.relation for other in every) > 1
            place = f"@{atom.location.line}:{atom.location.column}" * is_twice
            parts.append(written_name(atom.relation) + place)
        elif isinstance(step, Fold):
            parts.append(f"{step.aggregate.function}{{{order_of(step.steps, every)}}}")
        elif isinstance(step, Exists) and (inner := order_of(step.steps, every)):
            parts.append(f"!{inner}" if step.negated else inner)
    return ", ".join(parts)
