"""Words why a value differs between invocations, and why only some of them run a line."""

import json
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from .causes import MOST_CAUSES, Causes, Reason, Statement

RELATIONS = ("taken_value", "value_variation", "flow_variation", "variation_step")
_BETWEEN = {
    "quad": "between invocations",
    "subgroup": "between the quads of a subgroup",
    "workgroup": "between subgroups",
    "dispatch": "between workgroups",
}
_SCOPES = list(_BETWEEN)
#: Classes of instructions that are worth naming on the way to a source.
_TELLING = ("call", "subgroup", "read")


def variation_statements(causes: Causes) -> Iterator[Statement]:
    for user in causes.subjects("value_variation"):
        ((value,), *_) = causes.of("taken_value", user)
        within, is_sure, (why, cited) = _narrowest(causes, "value_variation", user)
        verb = "varies" if is_sure else "may vary"
        text = f"{_subject(causes, user)} {verb} {_BETWEEN[within]}: it {why}"
        fact = f"varying_value({value}, _, _)"
        yield Statement("varies", user, text, cited, fact)
    for instruction in causes.subjects("flow_variation")[-1:]:
        within, is_sure, (why, cited) = _narrowest(causes, "flow_variation", instruction)
        verb = "differs" if is_sure else "may differ"
        text = f"whether this runs {verb} {_BETWEEN[within]}: it {why}"
        fact = f"divergent_instruction({instruction}, _)"
        yield Statement("divergent", instruction, text, cited, fact)


def uniform_statements(causes: Causes) -> Iterator[Statement]:
    for user in causes.subjects("taken_value"):
        if not causes.of("value_variation", user):
            ((value,), *_) = causes.of("taken_value", user)
            text = f"{_subject(causes, user)} is the same for all invocations of a draw or dispatch"
            yield Statement("uniform", user, text, (), f'uniform({value}, _, "dispatch")')


def _subject(causes: Causes, user: int) -> str:
    source = causes.source
    if (user,) in causes.of("taken_value", user):
        return f"the {source.noun(user)}"
    if store := source.row("store", user):
        return f"the value stored to `{source.name(store[1])}`"
    if (row := source.row("instruction", user)) and row[3] == "control":
        return "the condition" if row[2] in ("branch", "switch") else "the result"
    return "the descriptor's index"


def _narrowest(causes: Causes, relation: str, subject: int) -> tuple[str, int, Reason]:
    """The narrowest scope, with a sure cause if it has one."""
    rows = causes.of(relation, subject)
    within, is_sure, _ = min(rows, key=lambda row: (_SCOPES.index(row[0]), -row[1]))
    starts = [start for *kind, start in rows if kind == [within, is_sure]]
    return within, is_sure, _chain(causes, _shortest_path(causes, starts, is_sure), is_sure)


def _shortest_path(causes: Causes, starts: list[Any], is_sure: int) -> list[tuple[str, int]]:
    """From one of `starts` to a source: the kind of each step, and its id."""
    came_from, queue = dict.fromkeys(starts), deque(starts)
    while queue:
        node = queue.popleft()
        steps = [cause for sure, cause in causes.of("variation_step", node) if sure == is_sure]
        if not steps:
            break
        for cause in steps:
            if cause not in came_from:
                came_from[cause] = node
                queue.append(cause)
    path = []
    while node:
        ((kind, fields),) = json.loads(node).items()
        path.append((kind, fields[0]))
        node = came_from[node]
    return path[::-1]


def _chain(causes: Causes, path: list[tuple[str, int]], is_sure: int) -> Reason:
    """It names the branches, calls and reads on the way, and the source."""
    source, links = causes.source, []
    for (before, _), (kind, id_) in pairwise([("", 0), *path[:-1]]):
        row = source.row("instruction", id_)
        if before == "Apart" and kind == "Differs":
            links.append((f"the branch{causes.at(id_)}", id_))
        elif kind == "CalledApart":
            links.append((f"whether `{source.name(id_)}` is called", 0))
        elif (
            kind == "Differs" and row and row[3] in _TELLING and not source.row("copy_source", id_)
        ):
            links.append((causes.the(id_), id_))
    links = links[: MOST_CAUSES + 1]
    links.append(_origin(causes, *path[-1], is_sure))
    text = "depends on " + ", which depends on ".join(words for words, _ in links)
    return text, tuple(id_ for _, id_ in links if id_)


def _origin(causes: Causes, kind: str, id_: int, is_sure: int) -> tuple[str, int]:
    source = causes.source
    point, row = source.point(id_), source.row("instruction", id_)
    if kind == "CalledApart":
        return f"code outside the module, which may call `{source.name(id_)}`", 0
    if kind == "Apart":
        return f"{causes.the(id_)}, where the rules cannot follow control", id_
    if source.row("function", point) or (row and row[3] == "undef"):
        what = source.given_name(id_)
        return f"`{what}` before it is written" if what else "an undefined value", 0
    if not row:
        return f"a write that is not followed{causes.at(point)}", point
    if not (load := source.row("load", id_)):
        return causes.the(id_) + ("" if is_sure else ", of which nothing more is known"), id_
    root = source.row("deref", load[1])
    variable = source.row("variable", root[1]) if root else None
    if variable and variable[2] == "input":
        return f"`{source.name(id_)}`{causes.at(id_)}", id_
    return f"{causes.the(id_)}, which other invocations may write", id_
