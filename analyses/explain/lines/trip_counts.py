"""Words why a loop has its count, or has none."""

from collections.abc import Iterator

from .causes import Causes, Reason, Statement, listed

RELATIONS = (
    *("loop_verdict", "endless", "deciding_exit", "unknown_input", "fixed_input", "input_changes"),
    *("tested_counter", "known_number"),
)
_MOST_REASONS = 2
_STORAGE = {
    "buffer": "a buffer",
    "uniform": "a uniform",
    "input": "an input",
    "workgroup": "shared memory",
    "output": "an output",
}
_UPDATES = {
    **dict.fromkeys(("iadd", "fadd"), "rises by"),
    **dict.fromkeys(("isub", "fsub"), "falls by"),
    **dict.fromkeys(("imul", "fmul"), "is multiplied by"),
    **dict.fromkeys(("sdiv", "udiv", "fdiv"), "is divided by"),
    **dict.fromkeys(("ushr", "sshr"), "is shifted right by"),
    "shl": "is shifted left by",
}


def loop_statements(causes: Causes) -> Iterator[Statement]:
    for loop in causes.subjects("loop_verdict"):
        ((verdict, trips),) = causes.of("loop_verdict", loop)
        subject = "this loop" if causes.is_here(loop) else causes.the(loop)
        fact = f"trip_count({loop}, _)"
        if endless := causes.of("endless", loop):
            yield Statement("no-trip-count", loop, f"{subject} {endless[0][0]}", (), fact)
        elif verdict == "irregular":
            text = f"{subject} has no trip count: its function has cycles that are not loops"
            yield Statement("no-trip-count", loop, text, (), fact)
        elif verdict == "exact":
            text, cited = _why_counted(causes, loop, trips)
            yield Statement(
                "trip-count", loop, f"{subject} has a trip count of {trips}: {text}", cited, fact
            )
        else:
            text, cited = _why_uncounted(causes, loop)
            lack = (
                f"no exact trip count (at most {trips})"
                if verdict == "bounded"
                else "no trip count"
            )
            yield Statement("no-trip-count", loop, f"{subject} has {lack}: {text}", cited, fact)


def _why_counted(causes: Causes, loop: int, trips: int) -> Reason:
    exits = causes.of("deciding_exit", loop)[:1]
    counters = [_counter(causes, *row) for row in causes.of("tested_counter", loop)]
    if not exits or (not counters and trips < 2):
        return "it never goes round", ()
    ((point, kind),) = exits
    ending = f"the {kind}{causes.at(point)} ends it"
    if not counters:
        return ending, (point,)
    return f"{listed(list(dict.fromkeys(counters)), 'and')}, until {ending}", (point,)


def _counter(
    causes: Causes,
    basis: int,
    update: str,
    amount: int,
    start: int,
    start_component: int,
    step: int,
    step_component: int,
) -> str:
    changes = [f"{_UPDATES[update]} {_number(causes, step, step_component)}"] if step else []
    changes += [f"{'rises' if amount > 0 else 'falls'} by {abs(amount)}"] if amount else []
    first = _number(causes, start, start_component)
    return f"`{causes.source.name(basis)}` starts at {first} and {' and '.join(changes)}"


def _number(causes: Causes, value: int, component: int) -> str:
    for at, amount in causes.of("known_number", value):
        if at == component:
            return str(int(amount)) if amount.is_integer() else f"{amount:.7g}"
    return f"`{causes.source.name(value)}`"


def _why_uncounted(causes: Causes, loop: int) -> Reason:
    # Each reason is an opening, such as "its bound comes from", and what completes it.
    reasons: dict[tuple[str, str], tuple[int, ...]] = {}
    for point, kind in causes.of("deciding_exit", loop):
        rows = [row[1:] for row in causes.of("unknown_input", loop) if row[0] == point]
        # What is wrong with the counter itself matters most.
        rows.sort(key=lambda row: row[2] not in ("uneven", "uncounted"))
        for value, role, cause in rows:
            text, cited = _input(causes, loop, value, cause)
            opening = _use(causes, loop, point, kind, value, role)
            reasons.setdefault((opening, text), cited if kind == "test" else (*cited, point))
        if not rows:
            reasons.setdefault((_unsolved(causes, loop, point, kind), ""), (point,))
    if not reasons:
        return "the rules cannot tell when it is left", ()
    first, *others = chosen = list(reasons)[:_MOST_REASONS]
    words = " ".join(first).strip()
    for opening, text in others:
        words += f"; and {opening.split()[-1] if opening == first[0] else opening} {text}".rstrip()
    return words, tuple(id_ for reason in chosen for id_ in reasons[reason])


def _use(causes: Causes, loop: int, point: int, kind: str, value: int, role: str) -> str:
    if role != "test":
        return f"its counter's {role} comes from"
    if kind != "test":
        return f"whether it leaves by a {kind}{causes.at(point)} depends on"
    is_bound = (value,) in causes.of("fixed_input", loop)
    return "its bound comes from" if is_bound else "its test depends on"


def _input(causes: Causes, loop: int, value: int, cause: str) -> Reason:
    name = f"`{causes.source.name(value)}`"
    changes = tuple(point for of, point in causes.of("input_changes", value) if of == loop)
    where = causes.at(*changes) if changes else ""
    if cause == "uneven":
        return f"{name}, which is not stepped alike on every iteration{_aside(where)}", changes
    if cause == "uncounted":
        return f"{name}, which does not change by a fixed step{_aside(where)}", changes
    if cause == "other_loop":
        other = causes.source.row("implied_value", value) or causes.source.row("instruction", value)
        assert other
        return f"{name}, which changes in {causes.the(other[1])}", (other[1],)
    if cause == "specialization":
        return f"the specialisation constant {name}, whose default proves nothing", ()
    if cause in ("parameter", "entry"):
        return f"{name}, which the caller sets", ()
    if cause == "unknown":
        writer = causes.source.point(value)
        return f"{name}, which {causes.the(writer)} may write", (writer,)
    if cause == "other":
        return causes.the(value), (value,)
    text = f"{_STORAGE.get(cause, 'memory')}, {name}{causes.at(value)}"
    if changes:
        text += f", which {causes.the(changes[0])} may change"
    return text, (value, *changes[:1])


def _aside(where: str) -> str:
    return f" (it is changed{where})" if where else ""


def _unsolved(causes: Causes, loop: int, point: int, kind: str) -> str:
    if causes.source.row("call", point) or kind == "call":
        return f"{causes.the(point)} may end the invocation"
    exit_ = f"the {kind}{causes.at(point)}"
    updates = [row[1] for row in causes.of("tested_counter", loop)]
    if any(update.startswith("f") for update in updates):
        return f"when {exit_} ends it depends on how floats are rounded, or takes too long to find"
    return f"the rules cannot tell on which iteration {exit_} ends it"
