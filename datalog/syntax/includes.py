"""Reads rule files, and puts each included file in the place of its `.include`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import Location, RuleError
from .parser import parse
from .tree import Component, Include, Item, Once

MAX_DEPTH = 50


class SourceReader:
    def __init__(self, include_dirs: Sequence[Path] = ()) -> None:
        self.sources: dict[str, str] = {}
        # Every path looked at, with what it held: a cache is stale once any of them differs.
        self.consulted: dict[str, bytes | None] = {}
        self._include_dirs = include_dirs
        self._read_once: set[Path] = set()

    def read_file(self, path: Path, at: Location | None = None, depth: int = 0) -> list[Item]:
        if path.resolve() in self._read_once:
            return []
        try:
            content = path.read_bytes()
            text = content.decode("utf-8-sig")
        except OSError as error:
            raise RuleError(f"cannot read {path}: {error.strerror}", at) from None
        except UnicodeDecodeError as error:
            line = len(error.object[: error.start + 1].splitlines())
            raise RuleError("the file is not UTF-8 text", Location(str(path), line, 1)) from None
        self.consulted[str(path)] = content
        return self.read_text(str(path), text, depth)

    def read_text(self, name: str, text: str, depth: int = 0) -> list[Item]:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.sources[name] = text
        return self._expand(parse(text, name), Path(name), depth)

    def _expand(self, items: Iterable[Item], file: Path, depth: int) -> list[Item]:
        expanded: list[Item] = []
        for item in items:
            if isinstance(item, Once):
                self._read_once.add(file.resolve())
            elif isinstance(item, Include):
                if depth >= MAX_DEPTH:
                    message = f"includes are nested more than {MAX_DEPTH} deep; is `.once` missing?"
                    raise RuleError(message, item.location)
                expanded += self.read_file(self._find(item, file), item.location, depth + 1)
            elif isinstance(item, Component):
                if depth >= MAX_DEPTH:
                    message = f"components are nested more than {MAX_DEPTH} deep"
                    raise RuleError(message, item.type.location)
                inner = self._expand(item.items, file, depth + 1)
                expanded.append(replace(item, items=tuple(inner)))
            else:
                expanded.append(item)
        return expanded

    def _find(self, include: Include, file: Path) -> Path:
        folders = [file.parent, *self._include_dirs]
        for folder in folders:
            path = folder / include.path
            if path.is_file():
                return path
            self.consulted[str(path)] = None
        searched = ", ".join(map(str, folders))
        raise RuleError(f"cannot find `{include.path}` in {searched}", include.location)
