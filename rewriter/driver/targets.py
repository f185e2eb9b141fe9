"""Where each input's result is written, and what it must not replace."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...analyses.errors import ShaderfactsError
from ...analyses.output_file import STDOUT, holds_other_kind, write_atomically
from ...analyses.sources.flags import Flags
from ...analyses.sources.inputs import Argument, Input, StrPath, as_text
from ...analyses.sources.reading import each_module
from ...analyses.sources.search import find_inputs, no_inputs
from ...ir_export.spirv.binary.module import MAGIC

_MAGICS = MAGIC.to_bytes(4, "little"), MAGIC.to_bytes(4, "big")
_RECORD = ".shaderfacts-outputs"


class Targets:
    """Raises, before anything is written, if a file of the user's would be lost."""

    def __init__(
        self, arguments: Sequence[Argument], out: StrPath | None, in_place: bool, flags: Flags
    ) -> None:
        if out is None and not in_place:
            raise ShaderfactsError("say where to write with -o, or use --in-place")
        names = as_text(arguments)
        is_for_one = out is not None and len(arguments) == 1 and not _names_folder(out)
        if len(names) < len(arguments) and not is_for_one:
            raise ShaderfactsError(
                "standard input has no name; give it alone, with -o FILE or -o -"
            )
        self._records = _Records()
        folders = [each for each in names if os.path.isdir(each)]
        self._searched: list[StrPath] = [*map(_real, folders), *map(os.path.abspath, folders)]
        self._is_beside_inputs = out is None
        inputs = [one for file in find_inputs(arguments, flags) for one in each_module(file, flags)]
        paths = _paths(self._less_earlier_results(inputs), names, out)
        # With `-o` the input folder itself, an earlier result may stand where another is due.
        due = {_real(path) for input_, path in paths.items() if _real(path) != _real(input_.path)}
        earlier = {each for each in inputs if _real(each.path) in due and self._is_ours(each.path)}
        paths = {input_: path for input_, path in paths.items() if input_ not in earlier}
        if not paths:
            raise no_inputs(arguments, flags)
        _refuse_losses(paths, [each for each in inputs if each not in earlier], in_place)
        self.paths = paths
        #: Why some inputs have no path. `a.frag.spv` outranks `a.frag`.
        self.refused: dict[Input, str] = {}
        first: dict[Path, Input] = {}
        for input_ in sorted(paths, key=lambda input_: input_.kind != "spirv"):
            if (other := first.setdefault(paths[input_], input_)) is not input_:
                cause = f"its output, {paths.pop(input_)}, is also that of {other.name}"
                if _real(other.path) == _real(_as_spirv(input_, input_.path)):
                    cause += ", which is not known to come from it; remove one of the two"
                self.refused[input_] = cause

    def write(self, input_: Input, data: bytes) -> None:
        path = _real(self.paths[input_])
        may_be_found = self._is_beside_inputs or any(
            Path(spelling).is_relative_to(folder)
            for spelling in (path, os.path.abspath(self.paths[input_]))
            for folder in self._searched
        )
        may_be_found &= self.paths[input_] is not STDOUT
        if self._is_ours(path) or (may_be_found and path != _real(input_.path)):
            self._records.add(path, data)  # First, so that an interrupted run leaves no stranger.
        write_atomically(self.paths[input_], data)

    def what_is_left(self, input_: Input) -> str:
        """To follow the cause of the input's failure."""
        path = self.paths[input_]
        is_left = os.path.isfile(path) and _real(path) != _real(input_.path)
        return f"; its old output {path} is left as it was, and is stale" if is_left else ""

    def _is_ours(self, path: StrPath) -> bool:
        return self._records.has(_real(path))

    def _less_earlier_results(self, inputs: list[Input]) -> list[Input]:
        """Less each `a.frag.spv` that we made of an `a.frag` which is still there."""
        made = {_as_spirv(each, os.path.abspath(each.path)) for each in inputs if _is_text(each)}
        return [
            each
            for each in inputs
            if not (os.path.abspath(each.path) in made and self._is_ours(each.path))
        ]


class _Records:
    """A folder whose results a later run will find among its inputs has a file of their digests."""

    def __init__(self) -> None:
        self._by_folder: dict[Path, set[bytes]] = {}

    def has(self, path: Path) -> bool:
        if (digests := self._digests(path.parent)) and os.path.isfile(path):
            with suppress(OSError):
                return _digest(path, path.read_bytes()) in digests
        return False

    def add(self, path: Path, data: bytes) -> None:
        digests, digest = self._digests(path.parent), _digest(path, data)
        if digest not in digests:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.with_name(_RECORD).open("ab") as file:
                file.write(digest + b"\n")
            digests.add(digest)

    def _digests(self, folder: Path) -> set[bytes]:
        if folder not in self._by_folder:
            self._by_folder[folder] = set()
            with suppress(OSError):
                self._by_folder[folder].update((folder / _RECORD).read_bytes().split())
        return self._by_folder[folder]


def _digest(path: Path, data: bytes) -> bytes:
    return hashlib.sha256(os.fsencode(path.name) + b"\0" + data).hexdigest().encode()


def _real(path: StrPath) -> Path:
    return Path(os.path.realpath(path))


def _is_text(input_: Input) -> bool:
    return input_.kind not in ("spirv", None)


def _as_spirv(input_: Input, path: str) -> str:
    return f"{path}{input_.part or ''}.spv" if _is_text(input_) or input_.part else path


def _names_folder(out: StrPath) -> bool:
    return os.path.isdir(out) or os.fspath(out).endswith(os.sep)


def _paths(
    inputs: list[Input], arguments: Sequence[StrPath], out: StrPath | None
) -> dict[Input, Path]:
    if out is None:
        return {input_: Path(_as_spirv(input_, input_.path)) for input_ in inputs}
    if out is STDOUT:
        if len(inputs) > 1:
            raise ShaderfactsError(f"standard output takes one module, and there are {len(inputs)}")
        return dict.fromkeys(inputs, STDOUT)
    if len(arguments) <= 1 and not (any(map(os.path.isdir, arguments)) or _names_folder(out)):
        if len(inputs) > 1:
            raise ShaderfactsError(
                f"{inputs[0].name}: it gives {len(inputs)} modules; name a folder, as in"
                f" -o {out}{os.sep}, or narrow them with --entry, -D or --specialize"
            )
        return {input_: Path(out) for input_ in inputs}
    if os.path.exists(out) and not os.path.isdir(out):
        raise ShaderfactsError(f"{out}: it is a file, and these inputs need a folder")
    # What lies in an output folder inside an input folder is not optimised.
    folder = _real(out)
    if not any(_real(argument).is_relative_to(folder) for argument in arguments):
        inputs = [input_ for input_ in inputs if not _real(input_.path).is_relative_to(folder)]
    return {input_: Path(out, _as_spirv(input_, input_.relative)) for input_ in inputs}


def _refuse_losses(paths: dict[Input, Path], inputs: list[Input], in_place: bool) -> None:
    originals = {_real(input_.path): input_ for input_ in inputs}
    for path in paths.values():
        original = originals.get(_real(path))
        if original and _is_text(original):
            raise ShaderfactsError(f"{path}: it is source text, which SPIR-V must not replace")
        if original and not in_place:
            raise ShaderfactsError(f"{path}: it is an input; to write over it, use --in-place")
        if not original and holds_other_kind(path, (".spv",), _MAGICS):
            raise ShaderfactsError(f"{path}: it is not SPIR-V, so SPIR-V must not replace it")
