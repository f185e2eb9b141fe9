"""Finds the modules and source files that a name, or the ending of one, stands for."""

import os
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...ir_export.facts import module_of
from ..errors import ShaderfactsError
from ..results.stored import Stored

_MOST_LISTED = 5


class Target(NamedTuple):
    name: str
    module: int
    #: None where the module itself was named.
    file: int | None


def find_module(stored: Stored, name: str) -> int:
    return _choose(stored, name, _modules(stored), "module")[0].module


def find_files(stored: Stored, name: str, module: int | None) -> list[Target]:
    """One target for each module: a header is a file of all that include it."""
    files = stored.rows("source_file", module, "path, file")
    targets = [Target(path, module_of(file), file) for path, file in files]
    targets += [target for target in _modules(stored) if module in (None, target.module)]
    by_module: dict[int, Target] = {}
    for target in _choose(stored, name, targets, "module or source file"):
        by_module.setdefault(target.module, target)
    return list(by_module.values())


def _modules(stored: Stored) -> list[Target]:
    rows = stored.select("SELECT module, id FROM modules WHERE status = 'ok'")
    return [Target(name, id_, None) for name, id_ in rows]


def _choose(stored: Stored, name: str, targets: list[Target], what: str) -> list[Target]:
    tidy = os.path.normpath(name)
    tests: list[Callable[[str], bool]] = [
        lambda path: path == name,
        lambda path: os.path.abspath(path) == os.path.abspath(name),
        lambda path: path.replace("\\", "/").endswith(f"/{tidy}"),
        lambda path: path.endswith(name),
    ]
    for test in tests:
        if found := [target for target in targets if test(target.name)]:
            names = sorted({target.name for target in found})
            # A module and its own source may both end so.
            is_one = (
                len({t.module for t in found}) == 1 and len({t.file for t in found} - {None}) < 2
            )
            if len(names) > 1 and not is_one:
                raise ShaderfactsError(
                    f"{name}: it could be {_listed(names)}; give more of the path"
                )
            return found
    for module, error in stored.select("SELECT module, error FROM modules WHERE status != 'ok'"):
        if any(test(module) for test in tests):
            raise ShaderfactsError(f"nothing is known of a module that failed: {error}")
    raise ShaderfactsError(f"{name}: the database has no such {what}{_hint(name, targets)}")


def _listed(names: list[str]) -> str:
    rest = len(names) - _MOST_LISTED
    return " or ".join([*names[:_MOST_LISTED], *([f"{rest:,} more"] if rest > 0 else [])])


def _hint(name: str, targets: Iterable[Target]) -> str:
    from difflib import get_close_matches

    paths = {os.path.basename(target.name): target.name for target in targets}
    near = get_close_matches(os.path.basename(name), paths, n=1)
    return f"; did you mean {paths[near[0]]}?" if near else ""
