"""Reads rule files, and puts each included file in the place of its `.include`."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import Location, RuleError
from .macros import Macros
from .parser import parse
from .preprocessor import Preprocessor
from .tree import Component, Include, Item, Once

MAX_DEPTH = 50

#: For each line of a file, the items of each include there.
_Included = dict[int, deque[list[Item]]]


def rule_text(name: str, content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise RuleError("the file is not UTF-8 text", Location(name, line, 1)) from None


class SourceReader:
    def __init__(self, include_dirs: Sequence[Path] = ()) -> None:
        self.sources: dict[str, str] = {}
        # Every path looked at, with what it held: a cache is stale once any of them differs.
        self.consulted: dict[str, bytes | None] = {}
        self._include_dirs = include_dirs
        self._macros = Macros()
        self._read_once: set[Path] = set()

    def read_file(self, path: Path, at: Location | None = None, depth: int = 0) -> list[Item]:
        if path.resolve() in self._read_once:
            return []
        return self.read_text(str(path), self._text_of(path, at), depth)

    def _text_of(self, path: Path, at: Location | None) -> str:
        try:
            content = path.read_bytes()
        except OSError as error:
            raise RuleError(f"cannot read {path}: {error.strerror}", at) from None
        text = rule_text(str(path), content)
        self.consulted[str(path)] = content
        return text

    def read_text(self, name: str, text: str, depth: int = 0) -> list[Item]:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.sources[name] = text
        if not depth:
            self._macros = Macros()
        included: _Included = defaultdict(deque)

        def visit(item: Include | Once) -> None:
            if isinstance(item, Once):
                self._read_once.add(Path(name).resolve())
            elif depth < MAX_DEPTH:
                included[item.location.line].append(
                    self.read_file(self._find(item, Path(name)), item.location, depth + 1)
                )
            else:
                message = f"includes are nested more than {MAX_DEPTH} deep; is `.once` missing?"
                raise RuleError(message, item.location)

        return _spliced(parse(Preprocessor(name, self._macros, visit).run(text), name), included, 0)

    def python_beside(self, file: str) -> tuple[str, str | None]:
        """The file with the functors that `file` declares, and its text if it is there."""
        path = Path(file).with_suffix(".py")
        if not path.is_file():
            self.consulted[str(path)] = None
            return str(path), None
        self.sources[str(path)] = self._text_of(path, None)
        return str(path), self.sources[str(path)]

    def _find(self, include: Include, file: Path) -> Path:
        folders = [file.parent, *self._include_dirs]
        for folder in folders:
            path = folder / include.path
            if path.is_file():
                return path
            self.consulted[str(path)] = None
        searched = ", ".join(map(str, folders))
        raise RuleError(f"cannot find `{include.path}` in {searched}", include.location)


def _spliced(items: Iterable[Item], included: _Included, depth: int) -> list[Item]:
    spliced: list[Item] = []
    for item in items:
        if isinstance(item, Include):
            if not included.get(item.location.line):
                raise RuleError("a macro cannot make an include; write it out", item.location)
            spliced += included[item.location.line].popleft()
        elif not isinstance(item, Component):
            spliced.append(item)
        elif depth < MAX_DEPTH:
            spliced.append(replace(item, items=tuple(_spliced(item.items, included, depth + 1))))
        else:
            raise RuleError(f"components are nested more than {MAX_DEPTH} deep", item.type.location)
    return spliced
