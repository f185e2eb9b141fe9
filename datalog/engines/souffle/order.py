"""Rewrites flat rules so that Soufflé joins them in the order that `sqlite` does.

Soufflé does not start from the new rows of a recursion, and it computes aggregates and ranges
after all of a rule's atoms, so an atom that their result would be a key for is a cross product.
Its `min` and `max` visit every row in their bounds. It puts a record's pattern wherever the
record's variable stands, and an atom with a pattern is not looked up by it.
"""

from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from typing import NamedTuple

from ...check.grounding import grounded
from ...check.lowering import is_autoinc, is_range
from ...check.normalise import counted_variables
from ...errors import RuleError
from ...plan.join_order import order_body
from ...plan.steps import Bind, Fold, Scan, Step, Test, Unpack
from ...syntax.tree import (
    Aggregate,
    Atom,
    Call,
    Comparison,
    Constant,
    Literal,
    Negation,
    Rule,
    Term,
    Variable,
    free_variables,
    is_constructor,
    variables,
    walk,
    written_name,
)

# Soufflé's interpreter has a fixed set of table widths.
_MOST_COLUMNS = 20
# Soufflé writes a term out wherever its variable stands, so a chain of them grows exponentially.
_MOST_NODES = 60
# Any width gives the same rows. This one reaches across most basic blocks, and few modules.
_WINDOW = 1024
_TOWARD = {"max": ("<", ">=", "-"), "min": (">", "<=", "+")}


class Ordered(NamedTuple):
    rule: Rule
    #: For each recursive atom, if there are several: the positions of the atoms, in join order.
    plans: list[list[int]]


def can_order(rule: Rule) -> bool:
    """Whether Soufflé can read this flat rule, and gives it the same meaning wherever it is cut."""
    return all(map(_is_plain, rule.body)) and not any(map(is_autoinc, walk(rule.body)))


def _is_plain(literal: Literal) -> bool:
    match literal:
        case Negation(body=(Atom() as atom,)):
            own = [v.name for v in variables([atom]) if v.name not in literal.outer]
            return len(own) == len(set(own))
        case Negation():
            return False
        case Comparison(right=Aggregate() as aggregate):
            return _is_plain_aggregate(aggregate)
    return True


def _is_plain_aggregate(aggregate: Aggregate) -> bool:
    sources = [part for part in aggregate.body if isinstance(part, Atom)]
    known = free_variables(*sources) | (set() if _is_tabled(aggregate) else aggregate.outer)
    return (
        bool(sources)
        and all(_is_plain(part) and not _is_generator(part) for part in aggregate.body)
        and free_variables(*aggregate.body) | aggregate.outer <= known
        and (
            aggregate.function in ("min", "max")
            or aggregate.counted == counted_variables(aggregate)
        )
    )


def _is_tabled(aggregate: Aggregate) -> bool:
    """Whether Soufflé first puts all matches of the body in a table of their own."""
    sources = [part for part in aggregate.body if isinstance(part, Atom)]
    mentions = [variable.name for variable in variables(sources)]
    has_repeats = len(mentions) > len(set(mentions))
    is_generating = any(map(_is_generator, aggregate.body))
    return len(sources) > 1 or has_repeats or is_generating or unpacks_one_atom(aggregate)


def unpacks_one_atom(aggregate: Aggregate) -> bool:
    """Soufflé aborts on such a pattern, unless a second atom makes it table the matches."""
    sources = [part for part in aggregate.body if isinstance(part, Atom)]
    given = {t.name for a in sources for t in a.arguments if isinstance(t, Variable)}
    patterns = filter(is_constructor, walk(aggregate.body))
    return len(sources) == 1 and not free_variables(*patterns) <= given | aggregate.outer


def check_aggregates(rule: Rule, stratum: Set[str]) -> None:
    """Refuse what Soufflé gets wrong: it would read such a table while a recursion fills it."""
    recursive = _atoms_of(rule.body, stratum)
    tests = [part for part in rule.body if isinstance(part, Comparison)]
    others = [part for part in rule.body if isinstance(part, Atom) and part not in recursive]
    settled = grounded(tests, free_variables(*others) - grounded(tests, free_variables(*recursive)))
    for node in walk(rule.body if recursive else (), (Aggregate,)):
        if not isinstance(node, Aggregate) or not _is_tabled(node):
            continue
        if loose := node.outer - grounded(node.body, settled):
            raise RuleError(
                f"Soufflé miscomputes this aggregate, in which `{written_name(min(loose))}` comes "
                "from the recursion and is in no atom; add an atom that grounds it there, "
                "or use the `sqlite` engine",
                node.location,
            )


def _is_generator(literal: Literal) -> bool:
    if not isinstance(literal, Comparison):
        return False
    return isinstance(literal.right, Aggregate) or is_range(literal.right)


class Orderer:
    def __init__(self) -> None:
        #: The head of each relation that holds the first part of a rule that was cut.
        self.parts: list[Atom] = []

    def order(self, rule: Rule, stratum: Set[str]) -> Iterator[Ordered]:
        """Rules to run in place of `rule`, which is recursive if it reads from `stratum`."""
        recursive = set(stratum)
        for piece in self._pieces(rule, recursive):
            for form in _near_first(piece):
                for last in self._pieces(form, recursive):
                    yield _planned(last, recursive, rule)

    def _pieces(self, rule: Rule, recursive: set[str]) -> Iterator[Rule]:
        """Cut `rule` wherever `_cut` says, adding to `recursive` the parts that are."""
        first = next(iter(_atoms_of(rule.body, recursive)), None)
        while True:
            body = _in_order(rule, first)
            cut = _cut(body, has_plans=len(_atoms_of(body, recursive)) > 1)
            before, after = body[:cut], body[cut:]
            carried = free_variables(*before) & free_variables(rule.head, *after)
            if not after or len(carried) > _MOST_COLUMNS:
                yield replace(rule, body=tuple(body))
                return
            columns = {v.name: v for v in variables(before) if v.name in carried}
            first = Atom(f"#{len(self.parts)}", tuple(columns.values()), rule.location)
            self.parts.append(first)
            if _atoms_of(before, recursive):
                recursive.add(first.relation)
            yield replace(rule, head=first, body=tuple(before))
            rule = replace(rule, body=(first, *after))


def uncut(rule: Rule, stratum: Set[str]) -> Ordered:
    """One rule to run in place of `rule`, which derives each row in the same round."""
    body = _in_order(rule, next(iter(_atoms_of(rule.body, stratum)), None))
    return _planned(replace(rule, body=tuple(body)), stratum, rule)


def _near_first(rule: Rule) -> list[Rule]:
    """Look for a nearest row within a window, and in the whole table only if that is empty."""
    for position, literal in enumerate(rule.body):
        match literal:
            case Comparison(right=Aggregate() as whole) if window := _window(literal, whole):
                at = literal.location
                near = replace(whole, body=(*whole.body, window))
                size = Variable("#near", at)
                is_empty = (
                    Comparison("=", size, replace(near, function="count", target=None), at),
                    Comparison("=", size, Constant(0, at), at),
                )
                forms = (replace(literal, right=near),), (*is_empty, literal)
                before, after = rule.body[:position], rule.body[position + 1 :]
                return [replace(rule, body=(*before, *form, *after)) for form in forms]
    return [rule]


def _window(equation: Comparison, aggregate: Aggregate) -> Comparison | None:
    """The far bound for a `max` below some value, or a `min` above it, that has no key."""
    target, at = aggregate.target, aggregate.location
    if aggregate.function not in _TOWARD or not isinstance(target, Variable):
        return None
    near, far, step = _TOWARD[aggregate.function]
    match order_body([equation], frozenset(), aggregate.outer):
        case [Fold(steps=[Scan() as scan, *_]), *_] if (
            scan.constants.issuperset(scan.keys) and target.primitive == "number"
        ):
            for bound in scan.bounds:
                if free_variables(bound.left) == {target.name} and bound.operator.startswith(near):
                    end = Call(step, (bound.right, Constant(_WINDOW, at)), at)
                    return Comparison(far, target, end, at)
    return None


def _atoms_of(body: Iterable[Literal], relations: Set[str]) -> list[Atom]:
    return [part for part in body if isinstance(part, Atom) and part.relation in relations]


def _cut(body: list[Literal], has_plans: bool) -> int:
    """Before the first loop that follows an aggregate or a range, or after too large a term.

    With plans, any atom may come first, so it is also before one that a pattern would stand in.
    """
    has_generated = False
    patterned: set[str] = set()
    sizes: dict[str, int] = {}
    for position, literal in enumerate(body):
        if has_generated and (isinstance(literal, Atom) or _is_generator(literal)):
            return position
        has_generated |= _is_generator(literal)
        match literal:
            case Atom() if has_plans and patterned & free_variables(literal):
                return position
            case Comparison("=", Variable(name), Call() as term) if not _is_generator(literal):
                if is_constructor(term):
                    patterned.add(name)
                nodes = (
                    sizes.get(n.name, 1) if isinstance(n, Variable) else 1 for n in walk([term])
                )
                if sizes.setdefault(name, sum(nodes)) > _MOST_NODES:
                    return position + 1
    return len(body)


def _planned(rule: Rule, stratum: Set[str], written: Rule) -> Ordered:
    starts = _atoms_of(rule.body, stratum)
    if len(starts) < 2:
        return Ordered(_with_record_keys(rule), [])
    positions = {atom: i for i, atom in enumerate(a for a in rule.body if isinstance(a, Atom))}
    ranks = {literal: rank for rank, literal in enumerate(written.body)}
    # The atom that was moved to the front goes back, or it would be the second of every plan.
    own = iter(sorted(positions, key=lambda atom: ranks.get(atom, -1)))
    body = tuple(next(own) if isinstance(part, Atom) else part for part in rule.body)
    orders = [_in_order(replace(rule, body=body), start) for start in starts]
    return Ordered(rule, [[positions[a] for a in order if isinstance(a, Atom)] for order in orders])


def _with_record_keys(rule: Rule) -> Rule:
    """Cast each record that has a pattern and is known before an atom: a cast is a key."""
    patterned: set[str] = set()
    # A record that stood in casts alone would have no type.
    typings: dict[str, Comparison] = {}

    def key(term: Term) -> Term:
        if not (isinstance(term, Variable) and term.name in patterned):
            return term
        cast = Call("as", (term,), term.location, term.primitive, composite=term.composite)
        typings[term.name] = Comparison("=", term, cast, term.location)
        return cast

    body: list[Literal] = []
    for literal in rule.body:
        match literal:
            case Atom():
                literal = replace(literal, arguments=tuple(map(key, literal.arguments)))
            case Comparison("=", Variable(name), term) if is_constructor(term):
                patterned.add(name)
        body.append(literal)
    return replace(rule, body=(*body, *typings.values()))


def _in_order(rule: Rule, first: Atom | None) -> list[Literal]:
    return list(_literals(order_body(rule.body, free_variables(rule.head), first=first)))


def _literals(steps: Iterable[Step]) -> Iterator[Literal]:
    for step in steps:
        if isinstance(step, Scan):
            yield step.atom
            yield from step.bounds
        elif isinstance(step, Bind):
            yield Comparison("=", step.variable, step.term, step.term.location)
        elif isinstance(step, Unpack):
            yield Comparison("=", step.value, step.pattern, step.pattern.location)
        elif isinstance(step, Fold):
            yield Comparison("=", step.variable, step.aggregate, step.aggregate.location)
        elif isinstance(step, Test):
            yield step.comparison
        elif step.negated:
            body = tuple(_literals(step.steps))
            yield Negation(body, body[0].location, step.outer)
        else:
            yield from _literals(step.steps)
