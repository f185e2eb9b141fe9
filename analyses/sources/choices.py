"""The values that a user gives to specialisation constants, each as `NAME=VALUE`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

from ...ir_export.facts import BadInput
from ..errors import ShaderfactsError

File = TypeVar("File")


class Fit(NamedTuple):
    """How the choices went with one module."""

    #: The names and ids of its constants.
    names: frozenset[str] = frozenset()
    #: Whether it could have the values.
    is_fit: bool = True


def parse_choices(choices: Iterable[str]) -> list[tuple[str, str]]:
    pairs = []
    for choice in choices:
        from ...ir_export.spirv.specialize import is_value

        name, _, value = map(str.strip, choice.partition("="))
        if not name or not value:
            raise ShaderfactsError(f"--specialize takes NAME=VALUE, not `{choice}`")
        if not is_value(value):
            raise ShaderfactsError(f"--specialize {choice}: a value is a number, true or false")
        pairs.append(((name.lstrip("0") or "0") if name.isdigit() else name, value))
    return pairs


def specialize(
    data: bytes, choices: Iterable[str], assembly: str | None = None, listed: Sequence[str] = ()
) -> tuple[bytes | BadInput, Fit]:
    """Raises if the module cannot be read. The values of those `listed` stand in its name."""
    from ...ir_export.spirv.specialize import Specializer, Unfit

    specializer = Specializer(data, assembly)
    names = frozenset(specializer.names)
    pairs = parse_choices(choices)
    try:
        for (name, _), (later, _) in combinations(pairs, 2) if listed else ():
            if name in listed and name != later and specializer.ids(name) & specializer.ids(later):
                raise Unfit(
                    f"`{later}` sets the same constant as `{name}`, for which the project's file"
                    f" lists values; to replace those, name it `{name}`"
                )
        return specializer.specialized(pairs), Fit(names)
    except Unfit as error:
        return error, Fit(names, is_fit=False)


def specialized(data: bytes, choices: Sequence[str]) -> bytes:
    """Of a module that stands alone, and so must take every choice."""
    if not choices:
        return data
    result, fit = specialize(data, choices)
    unclaimed = Unclaimed(choices)
    unclaimed.note(fit, str(result) if isinstance(result, BadInput) else None)
    unclaimed.refuse()
    assert isinstance(result, bytes)
    return result


class Unclaimed:
    """The names that no module has taken yet. One that none takes is the user's mistake."""

    def __init__(self, choices: Iterable[str]) -> None:
        self.names = dict(parse_choices(choices))
        self._offered: set[str] = set()
        self._refusals: dict[str, str] = {}
        self._unread: list[str] = []
        self._modules = 0

    def note(self, fit: Fit | None, failure: str | None) -> None:
        """Of one module: `fit` is None if it could not be read, and `failure` says why."""
        if fit is None and failure:
            self._unread.append(failure)
            return
        fit = fit or Fit()
        self._modules += 1
        self._offered |= fit.names
        for name in fit.names & self.names.keys():
            if fit.is_fit:
                del self.names[name]
            else:
                self._refusals.setdefault(name, failure or "")

    def held_back(self, files: Iterator[File], note: Callable[[File], None]) -> Iterator[File]:
        """No file is given before every name is taken, so a mistake changes nothing."""
        waiting = []
        while self.names and (file := next(files, None)) is not None:
            waiting.append(file)
            note(file)
        self.refuse()
        yield from waiting
        yield from files

    def refuse(self) -> None:
        for name in self.names if self._modules else ():
            if name in self._refusals:
                raise ShaderfactsError(self._refusals[name])
            which = f"with the id {name}" if name.isdigit() else f"`{name}`"
            advice = _advice(name, sorted(self._offered, key=lambda name: (len(name), name)))
            unread = f"; but see {self._unread[0]}" if self._unread else ""
            raise ShaderfactsError(
                f"no module has a specialisation constant {which}; {advice}{unread}"
            )


def _advice(name: str, offered: Sequence[str], most: int = 10) -> str:
    from difflib import get_close_matches

    names = {one.lower(): one for one in offered if one and not one.isdigit()}
    if near := get_close_matches(name.lower(), names, n=1):
        return f"did you mean `{names[near[0]]}`?"
    known = [one for one in offered if one.isdigit() == (name.isdigit() or not names) and one]
    if not known:
        return "there are none at all"
    listed = ", ".join(known[:most]) + (", ..." if len(known) > most else "")
    return f"the {'ids' if known[0].isdigit() else 'names'} are {listed}"
