"""The findings that a change has brought, and those that it has mended."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import partial
from typing import NamedTuple

from ..batches.limits import Resources
from ..batches.pool import Item, Pool
from ..database.store import read_code
from ..lint import checks
from ..lint.findings import Examined, lint_batch, wanted_by
from ..lint.found import Found, code_of, of_one_input, once_each, subject
from ..lint.guarding.identity import unmatched
from ..lint.guarding.silencing import Silencer
from ..observer import Observer
from ..project.model import Project
from ..sources.front_end import Code

#: What an entry point, a variant or `optimize` adds to the name of a source.
_SUFFIX = re.compile(r"((#[A-Za-z_]\w*)?(\[[^/]*\])?)(\.spv)?$")


class Side(NamedTuple):
    connection: sqlite3.Connection
    #: The ids of its modules, by the names under which they are paired.
    ids: Mapping[str, int]


class FindingChanges(NamedTuple):
    new: list[Found]
    mended: list[Found]


def finding_changes(
    before: Side, after: Side, project: Project | None, resources: Resources, observer: Observer
) -> FindingChanges:
    """Only the sources that have changed are linted, each with all its modules."""
    choice = checks.choose((), (), [], project)
    changed = {}
    for source, names in _by_source([*before.ids, *after.ids]).items():
        old, new = _codes(before, names), _codes(after, names)
        if new and old != new:
            changed[source] = old, new
    items = [
        Item((source, side, name), code, len(code.data))
        for source, sides in changed.items()
        for side, codes in enumerate(sides)
        for name, code in codes.items()
    ]
    examined = _examined(items, choice, resources, observer)
    changes = FindingChanges([], [])
    for source, sides in changed.items():
        if all(len(examined[source, side]) == len(codes) for side, codes in enumerate(sides)):
            was, now = (_reported(source, examined[source, side]) for side in (0, 1))
            has_text = all(each.finding.place.source for each in (*was, *now))
            old_keys, new_keys = ([_key(each, has_text) for each in some] for some in (was, now))
            changes.new.extend(now[at] for at in unmatched(new_keys, old_keys))
            changes.mended.extend(was[at] for at in unmatched(old_keys, new_keys))
    return FindingChanges(*map(once_each, changes))


def _codes(side: Side, names: list[str]) -> dict[str, Code]:
    """As in `lint`, a `.spv` does not count beside its source."""
    own = [name for name in names if name in side.ids]
    own = [name for name in own if not name.endswith(".spv")] or own
    return {name: read_code(side.connection, side.ids[name]) for name in own}


def _by_source(names: Iterable[str]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for name in dict.fromkeys(names):
        grouped[_SUFFIX.sub("", name, count=1)].append(name)
    return grouped


def _examined(
    items: list[Item[tuple[str, int, str], Code]],
    choice: checks.Choice,
    resources: Resources,
    observer: Observer,
) -> dict[tuple[str, int], list[tuple[str, str, Examined]]]:
    """By source and side, each module's name, suffix and result."""
    results = defaultdict(list)
    wanted = wanted_by(choice, [], None)
    scale = wanted.evaluator().batch_scale if items else 1
    observer.start(len(items))
    with closing(Pool(resources, sum(item.weight for item in items), observer)) as pool:
        for batch in pool.map(partial(lint_batch, wanted, []), items, scale):
            for (source, side, name), result in batch:
                if isinstance(result, Examined):
                    suffix = name.removeprefix(source).removesuffix(".spv")
                    results[source, side].append((name, suffix, result))
                else:
                    observer.message(f"{name}: it cannot be linted, so its findings are left out")
            observer.advance(len(batch))
    return results


def _reported(source: str, modules: list[tuple[str, str, Examined]]) -> list[Found]:
    shipped = checks.shipped()
    found = once_each(of_one_input(source, modules, shipped.waste))
    found = Silencer().filter(source, found, [each.text for *_, each in modules], False)
    return [each._replace(is_error=each.finding.check in shipped.errors) for each in found]


def _key(found: Found, has_text: bool) -> tuple[tuple[str, ...], str]:
    """The files may lie in different folders, and one side may have been stripped of its text."""
    finding = found.finding
    code = code_of(finding.place.source or "") if has_text else ""
    return (finding.check, subject(finding), code), found.after
