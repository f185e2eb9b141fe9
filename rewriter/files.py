"""Optimises a module in memory, or files and folders to where their results belong."""

import errno
import os
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal

from ..analyses.batches.limits import Resources, Stopped
from ..analyses.batches.pool import Item, Pool
from ..analyses.errors import RunFailed, ShaderfactsError, failure_line
from ..analyses.front_end import Code, Compiled, compile_inputs, in_source
from ..analyses.inputs import Input, StrPath, find_inputs, no_inputs
from ..analyses.observer import Observer
from ..analyses.output_file import write_atomically
from ..analyses.rule_files import RuleSources, read_rule_sources, unpacked
from ..analyses.sources import Flags, weight
from ..ir_export.facts import BadInput
from .pipeline import Options, Outcome, optimize_modules


@dataclass
class Written:
    modules: int = 0
    #: How many changes each pass made.
    changes: Counter[str] = field(default_factory=Counter)
    #: One line for each input that failed.
    failures: list[str] = field(default_factory=list)


def optimize(
    data: bytes,
    passes: Sequence[str] | None = None,
    *,
    target: Literal["scalar", "vec4"] = "scalar",
    rules: Sequence[StrPath] = (),
    validate: bool = False,
    unroll_budget: int = Options.unroll_budget,
    unroll_factor: int = Options.unroll_factor,
) -> bytes:
    """Optimise one SPIR-V module in this process, where passes that you registered are known."""
    chosen = None if passes is None else tuple(passes)
    options = Options(
        passes=chosen,
        target=target,
        validate=validate,
        unroll_budget=unroll_budget,
        unroll_factor=unroll_factor,
        rules=tuple(map(Path, rules)),
    )
    (result,) = optimize_modules([data], options)
    if isinstance(result, BadInput):
        raise result
    if result.warning:
        warnings.warn(result.warning, stacklevel=2)
    return result.data


def optimize_files(
    arguments: Sequence[StrPath],
    out: StrPath | None,
    options: Options,
    *,
    in_place: bool = False,
    flags: Flags | None = None,
    resources: Resources | None = None,
    observer: Observer | None = None,
) -> Written:
    """`out` is a file for one file, and else a folder. Without it, results go beside the inputs."""
    flags, resources, observer = flags or Flags(), resources or Resources(), observer or Observer()
    flags.check()
    optimize_modules([], options)  # Wrong passes or rules stop us here, before any file is written.
    targets = _targets(arguments, out, in_place)
    # A cluster has no disk in common with us, so the rules travel as text.
    shipped = list(map(read_rule_sources, options.rules)) if resources.scheduler else []
    written = Written()

    def fail(input_: Input, cause: object) -> None:
        written.failures.append(failure_line(input_.name, str(cause)))
        observer.message(written.failures[-1])

    observer.start(len(targets))
    for input_, other in list(_rivals(targets)):
        fail(input_, f"its output, {targets.pop(input_)}, is also that of {other.name}")
        observer.advance(1)
    with closing(Pool(resources, sum(map(weight, targets)), observer)) as pool:
        items = map(_item, compile_inputs(targets, flags, pool))
        for batch in pool.map(partial(_optimize, options, shipped), items):
            for (input_, code), result in batch:
                if not isinstance(result, Outcome):
                    fail(input_, _cause(code, result))
                elif problem := _write(targets[input_], result.data):
                    fail(input_, problem)
                else:
                    written.modules += 1
                    written.changes.update(result.changes)
                    if result.warning:
                        observer.message(f"{input_.name}: warning: {result.warning}")
            observer.advance(len(batch))
    return written


def _item(file: Compiled) -> Item[tuple[Input, Code | BadInput], bytes]:
    assert file.parts
    code = file.parts[0].code
    if file.input.kind == "nir":
        cause = "NIR cannot be optimised, since Mesa cannot read its printed form back"
        code = BadInput(f"{cause}; optimise the shader's SPIR-V instead")
    if isinstance(code, BadInput):
        return Item((file.input, code), None, 0)
    return Item((file.input, code), code.data, len(code.data))


def _cause(code: Code | BadInput, result: BadInput | Stopped | None) -> object:
    if isinstance(result, Stopped):
        return result.cause
    return in_source(result, code) if result and isinstance(code, Code) else code


def _optimize(
    options: Options, shipped: list[RuleSources], modules: list[bytes]
) -> list[Outcome | BadInput]:
    with ExitStack() as stack:
        if shipped:
            copies = tuple(stack.enter_context(unpacked(sources)) for sources in shipped)
            options = replace(options, rules=copies)
        return optimize_modules(modules, options)


def _write(path: Path, data: bytes) -> str | None:
    try:
        write_atomically(path, data)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise RunFailed(
                f"{path}: {error.strerror}; the files written so far are whole"
            ) from None
        return f"cannot write {path}: {error.strerror}"
    return None


def _targets(
    arguments: Sequence[StrPath], out: StrPath | None, in_place: bool
) -> dict[Input, Path]:
    if out is None and not in_place:
        raise ShaderfactsError("say where to write with -o, or use --in-place")
    inputs = find_inputs(arguments)
    if out is None:
        targets = {input_: Path(_as_spirv(input_, input_.path)) for input_ in inputs}
    elif len(arguments) == 1 and not (os.path.isdir(arguments[0]) or _names_folder(out)):
        targets = {input_: Path(out) for input_ in inputs}
    elif os.path.exists(out) and not os.path.isdir(out):
        raise ShaderfactsError(f"{out}: it is a file, and these inputs need a folder")
    else:
        inputs = _less_earlier_results(inputs, arguments, Path(out).resolve())
        targets = {input_: Path(out, _as_spirv(input_, input_.relative)) for input_ in inputs}
    if not targets:
        raise no_inputs(arguments)
    originals = {os.path.realpath(input_.path): input_ for input_ in inputs}
    for target in targets.values():
        original = originals.get(os.path.realpath(target))
        if original and original.kind not in ("spirv", None):
            raise ShaderfactsError(f"{target}: it is source text, which SPIR-V must not replace")
        if original and not in_place:
            raise ShaderfactsError(f"{target}: it is an input; to write over it, use --in-place")
    return targets


def _names_folder(path: StrPath) -> bool:
    return os.path.isdir(path) or os.fspath(path).endswith(os.sep)


def _as_spirv(input_: Input, path: str) -> str:
    return path if input_.kind in ("spirv", None) else f"{path}.spv"


def _less_earlier_results(
    inputs: list[Input], arguments: Sequence[StrPath], out: Path
) -> list[Input]:
    """An output folder inside an input folder is not searched."""
    if any(Path(argument).resolve().is_relative_to(out) for argument in arguments):
        return inputs
    return [input_ for input_ in inputs if not Path(input_.path).resolve().is_relative_to(out)]


def _rivals(targets: dict[Input, Path]) -> Iterator[tuple[Input, Input]]:
    """Each input whose output another has too, with that other. `a.frag.spv` outranks `a.frag`."""
    first: dict[Path, Input] = {}
    for input_ in sorted(targets, key=lambda input_: input_.kind != "spirv"):
        if (other := first.setdefault(targets[input_], input_)) is not input_:
            yield input_, other
