"""Rules as a user gives them, and as text that can be stored or sent elsewhere."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from ...datalog.errors import DatalogError, Location
from ...system import below
from ..sources.inputs import StrPath

if TYPE_CHECKING:
    from ...datalog.syntax.includes import SourceReader
    from ...datalog.syntax.tree import Item

#: Text by absolute path. The first file includes the others; a folder to search has no text.
RuleSources = dict[str, str | None]
#: Each is the path of a file, or the text of one.
GivenRules = StrPath | bytes | Iterable[StrPath | bytes]

_TEXT = re.compile(r"\n|:-|[.#](decl|include|output)\s|\)\.\s*$")


class RuleFile(NamedTuple):
    path: Path
    #: For rules that were given as text, and have no file.
    text: str | None = None
    include_dirs: tuple[Path, ...] = ()

    def __str__(self) -> str:
        return str(self.path)

    def read(self) -> tuple[SourceReader, list[Item]]:
        from ...datalog.syntax.includes import SourceReader

        reader = SourceReader(self.include_dirs)
        if self.text is None:
            return reader, reader.read_file(self.path)
        return reader, reader.read_text(str(self), self.text)

    def sources(self, texts: Mapping[str, str]) -> RuleSources:
        """`texts` are those that were read for it."""
        folders = self.include_dirs if len(texts) > 1 else ()
        named = [*texts.items(), *((str(folder), None) for folder in folders)]
        return {os.path.abspath(name): text for name, text in named}


def rule_file(given: StrPath | bytes, include_dirs: Iterable[StrPath] = ()) -> RuleFile:
    folders = tuple(map(Path, include_dirs))
    if isinstance(given, bytes):
        from ...datalog.syntax.includes import rule_text

        return RuleFile(Path("<rules>"), rule_text("<rules>", given), folders)
    if isinstance(given, str) and _TEXT.search(given) and not os.path.isfile(given):
        return RuleFile(Path("<rules>"), given, folders)
    return RuleFile(Path(given), None, folders)


def rule_files(given: GivenRules, include_dirs: Iterable[StrPath] = ()) -> list[RuleFile]:
    each = [given] if isinstance(given, str | bytes | os.PathLike) else given
    return [rule_file(one, include_dirs) for one in each]


def read_rule_sources(file: RuleFile) -> RuleSources:
    return file.sources(file.read()[0].sources)


def placed(sources: RuleSources, root: str = "") -> RuleFile:
    """The first file, where all lie below `root`."""
    folders = tuple(Path(below(root, name)) for name, text in sources.items() if text is None)
    return RuleFile(Path(below(root, next(iter(sources)))), None, folders)


@contextmanager
def unpacked(sources: RuleSources) -> Iterator[RuleFile]:
    """A copy of the first file, with the others around it. Errors still name the originals."""
    with TemporaryDirectory() as root:
        for name, text in sources.items():
            copy = Path(below(root, os.path.abspath(name)))
            (copy if text is None else copy.parent).mkdir(parents=True, exist_ok=True)
            if text is not None:
                copy.write_text(text, "utf-8")
        try:
            yield placed(sources, root)
        except DatalogError as error:
            at = error.location and Location(
                error.location.file.removeprefix(root), *error.location[1:]
            )
            raise type(error)(error.message.replace(root, ""), at) from None
