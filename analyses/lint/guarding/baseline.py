"""The findings that a team has put up with, so that only new ones fail."""

import json
import os
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

from ...errors import RunFailed, ShaderfactsError
from ...output_file import write_atomically
from ..checks import shipped
from ..found import Found
from .identity import Identity, below, identity, unmatched

_KEY, _FORMAT = "shaderfacts_baseline", 1
_FIELDS = (*Identity._fields, "after")
#: Whether a run could find something, given the real paths of a shader and a file, and a check.
WasChecked = Callable[[str, str, str], bool]


class _Entry(NamedTuple):
    identity: Identity
    after: str
    #: The input that it was found by, which differs from its file if that is a header.
    shader: str

    @property
    def key(self) -> tuple[Hashable, str]:
        """That one shader hangs in a header's function is no excuse for the next one."""
        owner = self.shader if self.identity.check in shipped().errors else ""
        return (self.identity, owner), self.after


class Baseline:
    def __init__(self, path: str, root: Path, will_update: bool) -> None:
        """Paths in it start from its own folder, unless that lies outside `root`."""
        self.path = path
        folder = Path(path).parent.resolve()
        self._root = folder if folder.is_relative_to(root) or root.is_relative_to(folder) else root
        try:
            self._entries = _parse(Path(path).read_text("utf-8-sig"), will_update)
        except FileNotFoundError:
            if not will_update:
                raise ShaderfactsError(
                    f"{path}: there is no such baseline; make it with `lint --update-baseline`"
                ) from None
            self._entries = []
        except OSError as error:
            raise ShaderfactsError(f"{path}: cannot read it: {error.strerror}") from None
        except json.JSONDecodeError as error:
            place = f"{path}:{error.lineno}:{error.colno}"
            raise ShaderfactsError(f"{place}: it is no baseline: {error.msg}") from None
        except (ValueError, KeyError, TypeError, RecursionError):
            raise ShaderfactsError(f"{path}: it is no baseline that `lint` has written") from None

    def new(self, found: Sequence[Found]) -> list[Found]:
        now = [self._entry(each).key for each in found]
        return [found[at] for at in unmatched(now, [entry.key for entry in self._entries])]

    def mended(self, found: Sequence[Found], was_checked: WasChecked) -> int:
        return sum(self._was_checked(entry, was_checked) for entry in self._missing(found))

    def update(self, found: Sequence[Found], was_checked: WasChecked) -> int:
        """Entries that this run could not have found stay. Returns how many there are now."""
        kept = [each for each in self._missing(found) if not self._was_checked(each, was_checked)]
        self._entries = sorted([*kept, *map(self._entry, found)])
        # One to a line, so that a change reads well and merges well.
        lines = ",".join(f"\n{json.dumps(_as_json(each))}" for each in self._entries)
        text = f'{{"{_KEY}": {_FORMAT}, "findings": [{lines}\n]}}\n'
        try:
            write_atomically(Path(self.path), text.encode())
        except OSError as error:
            raise RunFailed(f"{self.path}: cannot write there: {error.strerror}") from None
        return len(self._entries)

    def _entry(self, found: Found) -> _Entry:
        return _Entry(identity(found, self._root), found.after, below(self._root, found.shader))

    def _missing(self, found: Sequence[Found]) -> list[_Entry]:
        now = [self._entry(each).key for each in found]
        return [self._entries[at] for at in unmatched([each.key for each in self._entries], now)]

    def _was_checked(self, entry: _Entry, was_checked: WasChecked) -> bool:
        shader, file = (
            os.path.normpath(self._root / p) for p in (entry.shader, entry.identity.file)
        )
        return was_checked(shader, file, entry.identity.check)


def _parse(text: str, may_be_empty: bool) -> list[_Entry]:
    if may_be_empty and not text.strip():
        return []
    whole = json.loads(text)
    if whole[_KEY] != _FORMAT:
        raise ValueError
    rows = [
        [*(row[name] for name in _FIELDS), row.get("shader", row["file"])]
        for row in whole["findings"]
    ]
    if not all(isinstance(value, str) for row in rows for value in row):
        raise TypeError
    return [_Entry(Identity(*row[:-2]), *row[-2:]) for row in rows]


def _as_json(entry: _Entry) -> dict[str, str]:
    own = {} if entry.shader == entry.identity.file else {"shader": entry.shader}
    return {**entry.identity._asdict(), "after": entry.after, **own}
