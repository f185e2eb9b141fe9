"""From a source to its modules, and from a module to facts. A dialect plugs in here.

It needs its suffix in `inputs.KINDS`, a branch of `_split` and a branch of `export`.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ...ir_export.facts import BadInput, Export
from ..batches.limits import Stopped
from ..batches.pool import Item, Pool
from .inputs import Input, as_text
from .reading import Flags, Source, read_source, weight


class Code(NamedTuple):
    """One module, as the database keeps it: all that is needed to export it again."""

    dialect: str
    data: bytes
    #: The file and text that its lines point into, if `data` does not say.
    path: str | None = None
    text: str | None = None

    @property
    def digest(self) -> str:
        rest = ascii((self.dialect, self.path, self.text))
        return hashlib.sha256(self.data + rest.encode()).hexdigest()


class Part(NamedTuple):
    """One of the modules in a file, or why there is none."""

    #: Follows the file's path in the module's name: nothing, or `#1`, `#2` and so on.
    suffix: str
    code: Code | BadInput


class Compiled(NamedTuple):
    input: Input
    #: Of the source; None if it could not be read.
    digest: str | None
    #: None if it was skipped.
    parts: list[Part] | None


def export(code: Code, module: int) -> Export:
    if code.dialect == "nir":
        from ...ir_export.nir import export_nir

        return export_nir(code.data, module, code.path or "")

    from ...ir_export.spirv import export_spirv

    assembly = None if code.path is None or code.text is None else (code.path, code.text)
    try:
        return export_spirv(code.data, module, assembly)
    except BadInput as error:
        raise in_source(error, code) from None


def in_source(error: BadInput, code: Code) -> BadInput:
    """An error in a SPIR-V module, at its place in the assembly that the module was made from."""
    if code.text is None:
        return error
    from ...ir_export.spirv.tools import in_assembly

    return in_assembly(error, code.data, code.text)


def _split(source: Source) -> list[Part]:
    if source.kind == "spirv":
        return [Part("", Code("spirv", source.content))]
    if source.kind == "nir":
        from ...ir_export.nir import split_log

        dumps = split_log(source.content)
        return [
            Part(f"#{number}" if len(dumps) > 1 else "", Code("nir", dump, source.name))
            for number, dump in enumerate(dumps, 1)
        ]

    from ...ir_export.spirv import glslang, tools

    if not source.content.strip():
        raise BadInput("the file is empty")
    if (zero := source.content.rstrip(b"\0").find(0)) >= 0:
        raise BadInput(f"not text in UTF-8: byte {zero} is zero")
    flags = source.flags
    if source.kind == "assembly":
        text = source.content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
        return [Part("", Code("spirv", tools.assemble(text, flags.target_env), source.name, text))]
    data = glslang.compile_glsl(
        source.content,
        source.kind,
        source.name,
        source.folder,
        dict(source.headers),
        source.ways,
        as_text(flags.include_dirs),
        flags.defines,
        flags.target_env,
    )
    return [Part("", Code("spirv", data))]


def split(source: Source) -> list[Part]:
    """The modules of a source, compiled in this process."""
    try:
        return _split(source)
    except BadInput as error:
        return [Part("", error)]


def _split_all(sources: list[Source]) -> list[list[Part]]:
    return list(map(split, sources))


def compile_inputs(
    inputs: Iterable[Input],
    flags: Flags,
    pool: Pool,
    skip: Callable[[Input, str], bool] | None = None,
) -> Iterator[Compiled]:
    """The modules of each input, in order. `skip` is asked with the digest of its source."""

    def item(input_: Input) -> Item[Compiled, Source]:
        try:
            source = read_source(input_, flags)
        except BadInput as error:
            return Item(Compiled(input_, None, [Part("", error)]), None, 0)
        compiled = Compiled(input_, digest := source.digest, None)
        if skip and skip(input_, digest):
            return Item(compiled, None, 0)
        if source.kind == "spirv":  # Nothing to do that is worth a journey.
            return Item(compiled._replace(parts=split(source)), None, len(source.content))
        return Item(compiled, source, weight(input_))

    for batch in pool.map(_split_all, map(item, inputs)):
        for compiled, parts in batch:
            if isinstance(parts, Stopped):
                parts = [Part("", BadInput(parts.cause))]
            yield compiled if parts is None else compiled._replace(parts=parts)
