"""Words why a store is dead or live."""

from collections.abc import Callable, Iterator

from .causes import Causes, Statement, first_few, joined

RELATIONS = (
    *("write_verdict", "read_by", "replaced_by", "variable_unread", "never_emitted"),
    *("near_miss", "written_back", "temporary"),
)
_EFFECTS = {
    "barrier": "another invocation after the barrier",
    "emit_vertex": "the vertex emitted",
    "shader_call": "the shader called",
    "discard": "the host after the discard",
    "demote": "the host after the demote",
    "hang": "the host if the shader hangs",
    "texel_read": "the image read",
}


def write_statements(causes: Causes) -> Iterator[Statement]:
    for write in causes.subjects("write_verdict"):
        ((verdict,),) = causes.of("write_verdict", write)
        subject = f"the {causes.source.noun(write)}"
        if verdict == "live":
            text, cited = _why_live(causes, write)
            fact = f"live_write({write})"
            yield Statement("live-write", write, f"{subject} is live: {text}", cited, fact)
        elif verdict == "volatile":
            text = f"{subject} is live: it is volatile, so something outside may read it at once"
            yield Statement("live-write", write, text)
        else:
            text, cited = _why_dead(causes, write, verdict)
            fact = f"dead_write({write}, _, _)"
            yield Statement("dead-write", write, f"{subject} is dead: {text}", cited, fact)


def _why_dead(causes: Causes, write: int, reason: str) -> tuple[str, tuple[int, ...]]:
    if reason == "self_copy":
        loads = tuple(load for (load,) in causes.of("written_back", write))[:1]
        what = f"{causes.the(loads[0])} read from there" if loads else "is there already"
        return f"it writes back what {what}", loads
    if reason == "overwritten":
        later = sorted((id_ for (id_,) in causes.of("replaced_by", write)), key=_after(write))
        phrases, cited = first_few((causes.the(id_), id_) for id_ in later)
        return f"it is overwritten by {joined(phrases, 'and')} before anything reads it", cited
    if causes.of("never_emitted", write):
        return "it is never read, as no vertex is emitted after it", ()
    for (root,) in causes.of("variable_unread", write):
        return f"it is never read, as nothing in the shader reads `{causes.source.name(root)}`", ()
    return "it is never read before its variable or the shader ends", ()


def _why_live(causes: Causes, write: int) -> tuple[str, tuple[int, ...]]:
    rows = causes.of("read_by", write)
    order = _after(write)
    rows.sort(key=lambda row: (order(row[2] or row[0]), row))
    phrases, cited = first_few(
        (_reader(causes, reader, kind, call), reader)
        for reader, kind, call in rows
        if kind not in ("end", "caller")
    )
    ends = [reader for reader, kind, _ in rows if kind == "end"]
    if ends and not any(_is_last(causes, end) for end in ends):
        phrases.append(f"the shader's end{causes.at(ends[0])}")
        cited += (ends[0],)
    elif ends:
        phrases.append("the shader's end")
    if any(kind == "caller" for _, kind, _ in rows):
        phrases.append("code outside the module")
    if not phrases:
        return "the rules cannot prove that nothing reads it", ()
    text = f"it may be read by {joined(phrases, 'or')}"
    for (later,) in causes.of("near_miss", write)[:1]:
        text += f"; {causes.the(later)} need not hit the same element"
        cited += (later,)
    return text, cited


def _reader(causes: Causes, reader: int, kind: str, call: int) -> str:
    load = causes.source.row("load", reader)
    if kind in _EFFECTS:
        phrase = _EFFECTS[kind] + causes.at(reader)
    elif load and causes.of("temporary", load[1]) and causes.source.name(load[1]) == "param":
        phrase = f"the caller{causes.at(reader)}"
    else:
        phrase = causes.the(reader) + (" (which is not understood)" if kind == "unknown" else "")
    return f"{phrase} (through {causes.the(call)})" if call else phrase


def _is_last(causes: Causes, instruction: int) -> bool:
    function = causes.source.row("function", causes.source.function(instruction) or 0)
    return bool(function and function[3] == instruction)


def _after(write: int) -> Callable[[int], tuple[bool, int]]:
    """Sorts what follows `write` ahead of what a loop leads back to."""
    return lambda id_: (id_ <= write, id_)
