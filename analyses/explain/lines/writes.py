"""Words why a store is dead or live."""

from collections.abc import Iterator

from .causes import MOST_CAUSES, Causes, Reason, Statement, listed

RELATIONS = (
    *("write_verdict", "read_by", "replaced_by", "variable_unread", "never_emitted"),
    *("written_back", "copied_back"),
)
_READERS = {
    "barrier": "another invocation past the barrier",
    "wait": "another invocation during the wait",
    "emit_vertex": "the vertex emission",
    "shader_call": "the shader call",
    "discard": "the shader's end by the discard",
    "demote": "the shader's end by the demote",
    "hang": "the shader's end by a hang",
    "texel_read": "the image read",
    "unknown": "an instruction that is not understood",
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


def _why_dead(causes: Causes, write: int, reason: str) -> Reason:
    if reason == "self_copy":
        for (load,) in causes.of("written_back", write):
            return f"it only writes back what {causes.the(load)} read from there", (load,)
        return "it only writes back what is there already", ()
    if reason == "overwritten":
        later = [id_ for (id_,) in causes.of("replaced_by", write)]
        stores = [id_ for id_ in later if causes.source.row("store", id_)]
        phrases = [causes.the(id_) for id_ in later if id_ not in stores]
        if stores:
            phrases.insert(0, f"the store{'s' * (len(stores) > 1)}{causes.at(*stores)}")
        text = f"it is overwritten by {listed(phrases, 'and')} before anything reads it"
        return text, tuple(later[: MOST_CAUSES + 1])
    if causes.of("never_emitted", write):
        return "it is never read, as no vertex is emitted after it", ()
    for (root,) in causes.of("variable_unread", write):
        return f"it is never read, as nothing in the shader reads `{causes.source.name(root)}`", ()
    return "it is never read before its variable or the shader ends", ()


def _why_live(causes: Causes, write: int) -> Reason:
    # What follows the write comes ahead of what a loop leads back to.
    rows = sorted(causes.of("read_by", write), key=lambda row: _distance(write, row[2] or row[0]))
    readers: dict[tuple[str, int], list[int]] = {}
    for reader, kind, call in rows:
        if kind not in ("end", "caller"):
            alike = readers.setdefault((_reader(causes, reader, kind), call), [])
            # One barrier or discard stands for those after it.
            if kind == "read" or not alike:
                alike.append(reader)
    phrases, cited, is_whole = [], [], len(readers) <= MOST_CAUSES
    for (words, call), alike in list(readers.items())[:MOST_CAUSES]:
        by_line = {causes.source.line(id_): id_ for id_ in alike}
        nearest = list(by_line.values())[:MOST_CAUSES]
        is_whole &= len(by_line) == len(nearest)
        through = f" (through {causes.the(call)})" if call else ""
        phrases.append(words + causes.at(*nearest) + through)
        cited += [*nearest, call] if call else nearest
    if ends := [reader for reader, kind, _ in rows if kind == "end"]:
        early = [] if any(_is_last(causes, end) for end in ends) else ends[:1]
        phrases.append("the shader's end" + (causes.at(*early) if early else ""))
        cited += early
    elif any(kind == "caller" for _, kind, _ in rows):
        phrases.append("code outside the module")
    if not phrases:
        return "the rules cannot prove that nothing reads it", ()
    others = "" if is_whole else ", among others"
    return f"{listed(phrases, 'or')} may read it{others}", tuple(cited)


def _reader(causes: Causes, reader: int, kind: str) -> str:
    if causes.of("copied_back", reader):
        return "the caller"
    return _READERS.get(kind) or f"the {causes.source.noun(reader)}"


def _is_last(causes: Causes, instruction: int) -> bool:
    function = causes.source.row("function", causes.source.function(instruction) or 0)
    return bool(function and function[3] == instruction)


def _distance(write: int, later: int) -> tuple[bool, int]:
    return later <= write, later
