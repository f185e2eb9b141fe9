"""Finds a run in which a claim holds, and tells whether the run is real.

z3 first looks among terms that allow more than can happen, so that to find nothing is a proof. What
it finds is run again with the ids, the uniforms and the iterations pinned, which is exact.
"""

import struct
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

from ...ir_export.value_types import FLOAT_FORMATS
from .code import Unmodelled
from .running.inputs import SUBGROUP_SIZE
from .running.scopes import Pins, World
from .terms.deciding import Answer, Decider, Model
from .terms.numbers import signed
from .terms.term import FALSE, TRUE, Kind, Term, all_of, conjuncts, evaluate, walk
from .terms.views import View, loosening, narrowing

OVER_BUDGET = "the solver's budget ran out"
UNKNOWN_VALUE = "it rests on a value that is not known"
_INPUTS = (Kind.UNIFORM, Kind.DATA)
LIKELY_SUBGROUP_SIZE = 32
#: The greatest uniform and iteration of each search. A small witness is quick to find and to run.
_SIZES = ((3, 1), (255, 15), (65535, 65535), (1 << 64, 1 << 64))
_MOST_RUNS, _MOST_STEPS_OF_A_RUN = 2, 12_000


class Run(NamedTuple):
    pins: Pins
    #: Values for the symbols that were left free.
    model: Model


class Outcome(NamedTuple):
    """With neither, the claim is proved never to hold."""

    run: Run | None = None
    #: Why it is not decided.
    doubt: str = ""


@contextmanager
def deep_stack() -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, 20_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


def can_hold(world: World, decider: Decider, claim: Term, core: Sequence[Term] = ()) -> bool | None:
    """None if the budget runs out. The parts of the claim that bear on `core` are tried first."""
    if _is_plainly_false(world, decider, claim, core):
        return False
    asked = world.with_laws([claim])
    return decider.ask_in(_view(world, _SIZES[1]), asked).can_hold or decider.ask(asked).can_hold


def search(
    world: World,
    decider: Decider,
    claim: Term,
    exact: Callable[[Pins], Term],
    core: Sequence[Term] = (),
    wish: Callable[[], Term] = lambda: TRUE,
) -> Outcome:
    """`exact` gives the claim again, of pinned invocations. A witness should meet `wish` too."""
    if _is_plainly_false(world, decider, claim, core):
        return Outcome()
    asked = world.with_laws([claim])
    wishes = [world.wishes[term] for term in walk(asked) if term in world.wishes]
    free = _free_operations(asked)
    tastes = [all_of(wishes), wish(), *_plain([*asked, *wishes], world)]
    tried: list[Pins] = []
    for sizes in _SIZES:
        ask = partial(decider.ask_in, _view(world, sizes))
        if (answer := ask(asked)).can_hold is None:
            break  # The larger searches are harder still.
        if not answer.can_hold:
            continue
        if (pins := _pins(world, _to_taste(ask, asked, answer.model, tastes))) not in tried:
            tried.append(pins)
            with suppress(Unmodelled), world.allowing(_MOST_STEPS_OF_A_RUN):
                if (rest := _whatever_is_unknown(world, decider, exact(pins), free)) is not None:
                    return Outcome(Run(pins, rest))
        if len(tried) == _MOST_RUNS:
            break
    if tried:
        return Outcome(doubt=UNKNOWN_VALUE)
    return Outcome(doubt=OVER_BUDGET if answer.can_hold is None else "")


def _is_plainly_false(world: World, decider: Decider, claim: Term, core: Sequence[Term]) -> bool:
    if claim is FALSE:
        return True
    if decider.budget <= 0:
        raise Unmodelled(OVER_BUDGET)
    loosened, seen = world.views.setdefault((), loosening()), set(walk(core))

    def bears(part: Term) -> bool:
        symbols = (term.symbol for term in walk([part]) if term not in seen)
        return all(of.kind in (Kind.ID, Kind.CHOICE) for of in symbols if of)

    if core and decider.ask(loosened(filter(bears, conjuncts(claim)))).can_hold is False:
        return True
    return decider.ask(loosened(world.with_laws([claim]))).can_hold is False


def _view(world: World, sizes: tuple[int, int]) -> View:
    def most(term: Term) -> int:
        if term.symbol and term.symbol.kind is Kind.UNIFORM and not _is_float(world, term):
            return sizes[0]
        is_iteration = term.symbol and term.symbol.kind is Kind.CHOICE
        return sizes[1] if is_iteration else term.high

    return world.views.setdefault(sizes, narrowing(most))


def _to_taste(
    ask: Callable[[list[Term]], Answer], asked: list[Term], model: Model, tastes: list[Term]
) -> Model:
    """A model that has as many of the tastes as will go together, the first ones first."""
    if (best := ask([*asked, *tastes])).can_hold:
        return best.model
    for taste in tastes:
        if evaluate(taste, model) and all(term in model for term in walk([taste]) if term.symbol):
            asked = [*asked, taste]
        elif (better := ask([*asked, taste])).can_hold:
            model, asked = better.model, [*asked, taste]
    return model


def rests_on(term: Term) -> set[Kind]:
    """A uniform that is picked by an index is a table, and so counts as data."""
    kinds = set()
    for one in walk([term], closed=(Kind.DATA, Kind.UNKNOWN)):
        if one.symbol:
            is_table = one.symbol.kind is Kind.UNIFORM and not all(a.is_constant for a in one.args)
            kinds.add(Kind.DATA if is_table else one.symbol.kind)
    return kinds


def inputs_of(world: World, values: Model, kind: Kind) -> dict[str, int | float]:
    """Those of these symbols that are of this kind, by name, as numbers of their types."""
    found: dict[str, int | float] = {}
    for term, bits in values.items():
        if term.symbol and term.symbol.kind is kind and term in world.labels:
            name, scalar = world.labels[term]
            if scalar == "float" and term.width in FLOAT_FORMATS:
                data = bits.to_bytes(term.width // 8, "little")
                found[name] = struct.unpack(FLOAT_FORMATS[term.width], data)[0]
            else:
                found[name] = signed(bits, term.width) if scalar == "int" else bits
    return dict(sorted(found.items()))


def _plain(conditions: list[Term], world: World) -> list[Term]:
    """What makes a witness likely and easy to follow, the most wanted first."""
    symbols = [(term, term.symbol) for term in walk(conditions) if term.symbol]
    ids = [term for term, of in symbols if of.kind is Kind.ID and of.owner]
    numbers = [term for term, of in symbols if of.kind in _INPUTS and not _is_float(world, term)]
    groups = [term for term in numbers if is_workgroup_id(world.labels[term][0])]
    logarithm = LIKELY_SUBGROUP_SIZE.bit_length() - 1
    return [
        *(term.equals(logarithm) for term, of in symbols if of == SUBGROUP_SIZE),
        all_of(term.equals(0) for term in groups),
        all_of(term.below(1 << term.width - 1) for term in numbers if term.width > 1),
        all_of(~term.equals(0) for term in numbers if term not in groups),
        all_of(term.below(64) for term in numbers),
        all_of(term.equals(0) for term, of in symbols if of.kind is Kind.CHOICE),
        all_of(term.below(4) for term in ids),
    ]


def is_workgroup_id(label: str) -> bool:
    return label.startswith("gl_WorkGroupID.")


def _is_float(world: World, term: Term) -> bool:
    return world.labels.get(term, ("", "float"))[1] == "float"


def _pins(world: World, model: Model) -> Pins:
    pins = {}
    for term, bits in model.items():
        of = term.symbol
        is_input = of and of.kind in _INPUTS and not _is_float(world, term)
        if of and (is_input or of.kind in (Kind.ID, Kind.CHOICE)):
            pins[of, tuple(evaluate(arg, model) for arg in term.args)] = bits
    return pins


def _free_operations(conditions: list[Term]) -> set[object]:
    """Operations that are not modelled, but may be taken to give anything: each has an input that
    nothing else in the claim depends on, and no operand that is unknown."""
    sources: dict[Term, list[Term]] = {}
    for term in walk(conditions):
        if term.symbol:
            below = walk([term], closed=(*_INPUTS, Kind.UNKNOWN))
            sources[term] = [one for one in below if one.symbol]
    uses = Counter(source for each in sources.values() for source in each)
    free, bound = set[object](), set[object]()
    for term, each in sources.items():
        if term.symbol and term.symbol.kind is Kind.DERIVED:
            kinds = [(one.symbol.kind, uses[one]) for one in each if one.symbol]
            has_own = any(kind in _INPUTS and count == 1 for kind, count in kinds)
            is_known = all(kind is not Kind.UNKNOWN for kind, _ in kinds)
            (free if has_own and is_known else bound).add(term.symbol)
    return free - bound


def _whatever_is_unknown(
    world: World, decider: Decider, claim: Term, free: set[object]
) -> Model | None:
    """Inputs for which `claim` holds, whatever the other symbols are."""
    if claim.is_constant:
        return {} if claim is TRUE else None
    laws = world.with_laws([claim])[1:]
    symbols = [(term, term.symbol) for term in walk([claim, *laws]) if term.symbol]
    chosen = [term for term, of in symbols if of.kind in _INPUTS or of in free]
    answer = decider.ask([claim, *laws, *_ordinary_floats(world, chosen)])
    if not answer.can_hold:
        answer = decider.ask([claim, *laws])
    if not answer.can_hold:
        return None
    model = {term: answer.model.get(term, term.low) for term in chosen}
    fixed = [term.equals(bits) for term, bits in model.items()]
    return model if decider.ask([~claim, *laws, *fixed]).can_hold is False else None


def _ordinary_floats(world: World, chosen: list[Term]) -> list[Term]:
    """Zero, or from 1/256 to 65536 with a short fraction."""
    floats = (term for term in chosen if term.width == 32 and _is_float(world, term))
    sizes = [term & term.like((1 << 31) - 1) for term in floats]
    short = [(size & size.like(0xFFFFF)).equals(0) for size in sizes]
    return [*short, *(size.equals(0) | (size - (119 << 23)).below(24 << 23) for size in sizes)]
