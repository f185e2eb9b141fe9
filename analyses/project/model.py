"""What a project's file says, and what that means for one shader."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from math import prod
from pathlib import Path
from typing import NamedTuple, TypeVar

from ...ir_export.facts import BadInput
from . import globs

T = TypeVar("T")
MOST_VARIANTS = 256

#: Names, each with the values that it takes in turn. With None, it is left undefined.
Choices = tuple[tuple[str, tuple[str | None, ...]], ...]


class Table(NamedTuple):
    """A `[[shaders]]` table, or the sum of those that match a file."""

    files: tuple[str, ...] = ()
    language: str | None = None
    stage: str | None = None
    #: Each with its stage, if that is given.
    entries: tuple[tuple[str, str | None], ...] = ()
    include_dirs: tuple[str, ...] = ()
    #: Each member is a list of alternatives, and every variant takes one from each list.
    defines: tuple[tuple[Choices, ...], ...] = ()
    specialize: tuple[tuple[Choices, ...], ...] = ()
    target_env: str | None = None
    compiler: str | None = None
    command: tuple[str, ...] = ()

    def overridden_by(self, later: "Table") -> "Table":
        return Table(
            (),
            later.language or self.language,
            later.stage or self.stage,
            tuple((dict(self.entries) | dict(later.entries)).items()),
            later.include_dirs + self.include_dirs,
            self.defines + later.defines,
            self.specialize + later.specialize,
            later.target_env or self.target_env,
            later.compiler or self.compiler,
            later.command or self.command,
        )


class Variant(NamedTuple):
    #: What sets it apart from the file's other variants, such as `[TYPE=float,!FAST]`.
    label: str
    defines: tuple[str, ...]
    specialize: tuple[str, ...]
    #: The specialisation constants that the label shows.
    listed: tuple[str, ...] = ()


class LintSettings(NamedTuple):
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    baseline: str | None = None
    stale_ignores: bool = False
    subgroup_size: int | None = None


class Project(NamedTuple):
    """Its paths are relative to the working folder, and its patterns to its own."""

    file: str
    #: A file that was only found may be a stranger's, and reaches no further than this folder.
    checkout: str | None
    exclude: tuple[str, ...] = ()
    tables: tuple[Table, ...] = ()
    pipelines: tuple[tuple[str, ...], ...] = ()
    lint: LintSettings = LintSettings()

    @property
    def root(self) -> str:
        return os.path.dirname(self.file)

    def reaches(self, path: str) -> bool:
        return not self.checkout or Path(os.path.realpath(path)).is_relative_to(self.checkout)

    def below(self, path: str) -> str:
        """The path from the root, whichever of the two is spelt through a link."""
        with suppress(ValueError):  # It is on another drive.
            if not (plain := os.path.relpath(path, self.root or ".")).startswith(".."):
                return plain
            folder, name = os.path.split(path)
            return os.path.relpath(Path(folder).resolve() / name, Path(self.root).resolve())
        return path

    def constants(self) -> list[str]:
        """Each specialisation constant that it sets, as `NAME=VALUE`."""
        sets = (choices for table in self.tables for each in table.specialize for choices in each)
        return [f"{name}={values[0]}" for choices in sets for name, values in choices]

    def table_for(self, path: str) -> Table:
        """A later table overrides an earlier one."""
        summed, below = Table(), self.below(path) if self.tables else ""
        for table in self.tables:
            if any(globs.matches(each, below) for each in table.files) and self.reaches(path):
                summed = summed.overridden_by(table)
        return summed


def split_stage(stage: str) -> tuple[str, str]:
    """The real path of a pipeline's stage, and `#ENTRY` if there is one."""
    path, mark, entry = stage.rpartition("#")
    if not mark or not entry.isidentifier() or os.path.exists(stage):
        path, mark, entry = stage, "", ""
    return os.path.realpath(path), mark + entry


def variants(table: Table) -> list[Variant]:
    """Every combination, in the order in which the values are written."""
    if not table.defines and not table.specialize:
        return [Variant("", (), ())]
    pairs = list(_limited(product(_combinations(table.defines), _combinations(table.specialize))))
    shown = [_varying([pair[side] for pair in pairs]) for side in (0, 1)]
    found = {}
    for pair in pairs:
        words = [_word(name, pair[side].get(name)) for side in (0, 1) for name in shown[side]]
        label = f"[{','.join(words)}]" if words else ""
        found[label] = Variant(label, _assignments(pair[0]), _assignments(pair[1]), tuple(shown[1]))
    return list(found.values())


def _combinations(layers: Sequence[Sequence[Choices]]) -> list[dict[str, str | None]]:
    found = []
    for chosen in _limited(product(*layers)):
        choices = {name: values for each in chosen for name, values in each}
        if (count := prod(map(len, choices.values()))) > MOST_VARIANTS:
            raise BadInput(f"it has {count:,} variants, and the limit is {MOST_VARIANTS}")
        found += [dict(zip(choices, each, strict=True)) for each in product(*choices.values())]
    return found


def _limited(items: Iterator[T]) -> Iterator[T]:
    for number, item in enumerate(items):
        if number == MOST_VARIANTS:
            raise BadInput(f"it has more variants than the limit of {MOST_VARIANTS}")
        yield item


def _varying(combinations: Sequence[Mapping[str, str | None]]) -> list[str]:
    names = dict.fromkeys(name for each in combinations for name in each)
    return [name for name in names if len({each.get(name) for each in combinations}) > 1]


def _word(name: str, value: str | None) -> str:
    """It is part of a file's name too."""
    if value is None:
        return f"!{name}"
    return "".join(f"%{ord(c):02X}" if c in '%/\\:*?"<>|' else c for c in f"{name}={value}")


def _assignments(values: Mapping[str, str | None]) -> tuple[str, ...]:
    return tuple(f"{name}={value}" for name, value in values.items() if value is not None)
