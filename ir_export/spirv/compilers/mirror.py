"""Copies of a shader and its headers, laid out as the originals are, for a compiler to read."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ....system import below

_NOT_ASCII = re.compile(r"(?<![^/\\])[^/\\]*[^\0-\x7f][^/\\]*")


class Mirror:
    def __init__(
        self,
        root: str,
        folder: str,
        files: Mapping[str, tuple[str, bytes]],
        ways: Iterable[tuple[str, str]],
    ) -> None:
        self._root = os.path.realpath(root)
        self._files = {below(self._root, path): file for path, file in files.items()}
        self._aliased: dict[str, str] = {}
        self.folder = self._made_way_to(folder)
        for way, real in ways:
            self._made_way_to(real).mkdir(exist_ok=True)
            if way != real:
                self._made_way_to(way).symlink_to(below(self._root, real))

    def write(self, path: str, content: bytes) -> None:
        self._made_way_to(path).write_bytes(content)

    def original(self, spelling: str) -> tuple[str, bytes | None]:
        """The name and content of the file whose copy the compiler calls so."""
        return self._files.get(os.path.realpath(self.folder / spelling), (spelling, None))

    def in_ascii(self, path: str) -> str:
        """The path by links that stand beside the copies; glslang 12 spoils any other character."""

        def alias(name: re.Match[str]) -> str:
            made = f"alias-{sha256(os.fsencode(name[0])).hexdigest()[:16]}"
            self._aliased[made] = name[0]
            return made

        return path if os.path.isabs(path) else _NOT_ASCII.sub(alias, path)

    def spelt_out(self, message: str) -> str:
        """With real names for the copies, and for the links of `in_ascii`."""
        message = message.replace(self._root, "")
        return re.sub(r"alias-\w{16}", lambda alias: self._aliased.get(alias[0], alias[0]), message)

    def _made_way_to(self, path: str) -> Path:
        copy = Path(below(self._root, path))
        copy.parent.mkdir(parents=True, exist_ok=True)
        for step in (copy, *copy.parents):
            if not step.name.isascii() and step.is_relative_to(self._root):
                with suppress(FileExistsError):
                    step.with_name(self.in_ascii(step.name)).symlink_to(step.name)
        return copy
