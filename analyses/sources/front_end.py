"""From a source to its modules, and from a module to facts. A dialect plugs in here.

It needs its suffix in `inputs.KINDS`, a branch of `_split` and a branch of `export`.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from ...ir_export.facts import BadInput, Export
from ..batches.limits import Stopped
from ..batches.pool import Item, Pool
from ..errors import failure_line
from .choices import Fit, Unclaimed, specialize
from .flags import Flags
from .inputs import Input
from .reading import Build, Source, check_text, read_source, weight

if TYPE_CHECKING:
    from ...ir_export.spirv.compilers.description import Purpose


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

    #: Follows the file's path in the module's name: nothing, `#2`, `#vertexMain` or `[FAST=1]`.
    suffix: str
    code: Code | BadInput


class Compiled(NamedTuple):
    input: Input
    #: Of the source; None if it could not be read.
    digest: str | None
    #: None if it was skipped.
    parts: list[Part] | None
    #: How its modules took the values for specialisation constants, if there are any.
    fits: tuple[Fit, ...] = ()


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


def _split(source: Source, build: Build) -> list[Part]:
    if source.kind == "spirv":
        return [Part(build.suffix, Code("spirv", source.content))]
    if source.kind == "nir":
        from ...ir_export.nir import split_log

        dumps = split_log(source.content)
        return [
            Part(f"#{number}" if len(dumps) > 1 else "", Code("nir", dump, source.name))
            for number, dump in enumerate(dumps, 1)
        ]

    from ...ir_export.spirv import targets, tools

    target = targets.parse_target(source.target_env or "")
    if source.kind == "assembly":
        check_text(source.content)
        text = source.content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
        return [Part(build.suffix, Code("spirv", tools.assemble(text, target), source.name, text))]

    from ...ir_export.spirv.compilers import command, description, driver

    assert build.entry
    request = description.Request(
        source.content,
        build.entry.stage,
        source.name,
        source.folder,
        dict(source.headers),
        source.ways,
        source.include_dirs,
        build.defines,
        target,
        source.kind,
        build.entry.name,
        source.purpose,
    )
    try:
        if source.command:
            data = command.run_command(*source.command, request)
        else:
            data = driver.compile_shader(request, source.compiler)
    except description.NoSuchEntry:
        if build.suffix:  # A conditional has left it out of this variant.
            return []
        raise
    return [Part(build.suffix, Code("spirv", data))]


def _built(source: Source) -> tuple[list[Part], Fit | None]:
    """Of a source with one build, compiled and specialised in this process."""
    (build,) = source.builds
    try:
        parts = _split(source, build)
    except BadInput as error:
        return [_failed(build, error)], None
    if not (build.specialize and parts and isinstance(code := parts[0].code, Code)):
        return parts, None
    try:
        data, fit = specialize(code.data, build.specialize, code.text, build.listed)
    except BadInput as error:
        return [_failed(build, in_source(error, code))], None
    if isinstance(data, BadInput):
        return [_failed(build, data)], fit
    return [Part(build.suffix, code._replace(data=data))], fit


def _failed(build: Build, cause: object) -> Part:
    return Part(build.suffix, BadInput(f"{cause}{in_variant(build.suffix)}"))


def in_variant(suffix: str) -> str:
    """To follow a message about the module that has this suffix."""
    label = suffix.partition("[")[2][:-1]
    return f" (in the variant {label})" if label else ""


def _build_all(sources: list[Source]) -> list[tuple[list[Part], Fit | None]]:
    return list(map(_built, sources))


def split(source: Source) -> list[Part]:
    """The modules of a source, compiled in this process."""
    each = (source._replace(builds=(build,)) for build in source.builds)
    return [part for one in each for part in _built(one)[0]]


def compile_inputs(
    inputs: Iterable[Input],
    flags: Flags,
    pool: Pool,
    skip: Callable[[Input, str], bool] | None = None,
    purpose: "Purpose" = "analyze",
    is_whole_project: bool = False,
) -> Iterator[Compiled]:
    """The modules of each input, in order. `skip` is asked with the digest of its source."""
    settled = flags.project.constants() if flags.project and is_whole_project else []
    unclaimed = Unclaimed([*settled, *flags.specialize])

    def items(input_: Input) -> Iterator[Item[tuple[Compiled, Build], Source]]:
        """Each build is a piece of work, with the limits of an input."""
        try:
            source = read_source(input_, flags)
        except BadInput as error:
            yield Item((Compiled(input_, None, [Part("", error)]), Build()), None, 0)
            return
        if source.kind in ("hlsl", "slang"):
            source = source._replace(purpose=purpose)
        file = Compiled(input_, digest := source.digest, [])
        # What else a command reads, we cannot know.
        if skip and not unclaimed.names and not source.command and skip(input_, digest):
            yield Item((file._replace(parts=None), Build()), None, 0)
        elif source.kind == "spirv" and source.builds == (Build(),):  # It is not worth a journey.
            yield Item((file._replace(parts=split(source)), Build()), None, len(source.content))
        else:
            for build in source.builds:
                yield Item((file, build), source._replace(builds=(build,)), weight(input_))

    def files() -> Iterator[Compiled]:
        batches = pool.map(_build_all, (item for input_ in inputs for item in items(input_)))
        outcomes = (outcome for batch in batches for outcome in batch)
        for file, group in groupby(outcomes, key=lambda outcome: outcome[0][0]):
            results = [
                ([_failed(build, result.cause)], None) if isinstance(result, Stopped) else result
                for (_, build), result in group
                if result
            ]
            yield _gathered(file, results) if results else file

    def note(file: Compiled) -> None:
        errors = (str(code) for _, code in file.parts or () if isinstance(code, BadInput))
        failure = next((failure_line(file.input.name, error) for error in errors), None)
        for fit in file.fits or [None]:
            unclaimed.note(fit, failure)

    return unclaimed.held_back(files(), note)


def _gathered(file: Compiled, results: list[tuple[list[Part], Fit | None]]) -> Compiled:
    parts = [part for some, _ in results for part in some]
    if not parts and file.input.part is None:
        parts = [Part("", BadInput("its conditionals leave out all of its entry points"))]
    return file._replace(parts=parts, fits=tuple(fit for _, fit in results if fit))
