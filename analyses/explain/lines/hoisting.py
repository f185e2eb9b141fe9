"""Words why a value can leave its loop, or cannot."""

from collections.abc import Iterator

from .causes import MOST_CAUSES, Causes, Reason, Statement, listed

RELATIONS = ("leaves_whole", "held_back", "held_by", "may_change", "stores_induction")
_REASONS = {
    "volatile": "reads memory that others may write at any time",
    "subgroup": "depends on which invocations are active",
    "derivative": "needs the neighbours in its quad, so it must keep its place in control flow",
    "guarded": "is undefined for some operands, and the loop may not run it",
    "counter": "counts with the loop",
    "carried": "changes from one iteration to the next",
    "chosen": "is chosen by branches in the loop",
    "called": "is invariant, but a call is never moved",
    "disturbed": "a call or a copy in the loop may write",
}


def value_statements(causes: Causes) -> Iterator[Statement]:
    for write in causes.subjects("stores_induction"):
        yield _induction(causes, write)
    for value in causes.subjects("leaves_whole"):
        ((loop,),) = causes.of("leaves_whole", value)
        text = f"the {causes.source.noun(value)} is invariant, and can be hoisted out of "
        fact = f"hoistable({loop}, {value})"
        yield Statement("hoistable", value, text + causes.the(loop), (loop,), fact)
    for value in causes.subjects("held_back"):
        loop, reason = causes.of("held_back", value)[0]
        text, cited = _reason(causes, value, loop, reason)
        yield _not_hoisted(
            causes, value, loop, text if reason == "written" else f"it {text}", cited
        )
    if not any(map(causes.subjects, ("held_back", "stores_induction", "leaves_whole"))):
        for value in causes.subjects("held_by"):
            yield _held_by_another(causes, value)


def _induction(causes: Causes, write: int) -> Statement:
    loop, basis, _ = causes.of("stores_induction", write)[0]
    store = causes.source.row("store", write)
    assert store
    target, counter = causes.source.name(store[1]), causes.source.name(basis)
    family = "" if target == counter else f", computed from `{counter}`"
    text = f"`{target}` is an induction variable of {causes.the(loop)}{family}"
    return Statement("induction-variable", write, text, (loop,))


def _held_by_another(causes: Causes, value: int) -> Statement:
    # A store in the way is the cause that a reader is least likely to see.
    loop, source, reason = min(
        causes.of("held_by", value), key=lambda row: (row[2] != "written", row[2] != "counter")
    )
    text, cited = _reason(causes, source, loop, reason)
    if causes.source.row("instruction", source) and reason not in ("counter", "carried"):
        what, cited = causes.the(source), (source, *cited)
    else:
        what = f"`{causes.source.name(source)}`"
    link = ", and " if reason == "written" else ", which "
    return _not_hoisted(causes, value, loop, f"it depends on {what}{link}{text}", cited)


def _not_hoisted(
    causes: Causes, value: int, loop: int, why: str, cited: tuple[int, ...]
) -> Statement:
    text = f"the {causes.source.noun(value)} is not hoisted out of {causes.the(loop)}: {why}"
    return Statement("not-hoistable", value, text, cited, f"hoistable({loop}, {value})")


def _reason(causes: Causes, value: int, loop: int, reason: str) -> Reason:
    if reason == "guarded" and causes.source.row("load", value):
        return "may be out of bounds or unbound, and the loop may not run it", ()
    if reason != "written":
        return _REASONS.get(reason, "may give another result each time"), ()
    rows = [(write, kind) for of, write, kind in causes.of("may_change", value) if of == loop]
    writes = [write for write, kind in rows if kind not in ("barrier", "wait")][:MOST_CAUSES]
    barriers = [write for write, kind in rows if kind == "barrier"][:1]
    verb = "write" if any(causes.source.row("call", write) for write in writes) else "alias"
    parts = [f"{listed(list(map(causes.the, writes)), 'or')} may {verb} it"] if writes else []
    parts += [f"other invocations may write it across the barrier{causes.at(b)}" for b in barriers]
    if not parts:
        return "the loop may be waiting for another invocation, which may write it", ()
    return ", and ".join(parts), (*writes, *barriers)
