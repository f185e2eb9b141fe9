"""Optimises a module in memory, or files and folders to where their results belong."""

import errno
import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple

from ..analyses.batches.limits import Resources, Stopped
from ..analyses.batches.pool import Item, Pool
from ..analyses.derive import check_engine
from ..analyses.errors import RunFailed, failure_line
from ..analyses.observer import Observer
from ..analyses.sources.choices import specialized
from ..analyses.sources.flags import Flags
from ..analyses.sources.front_end import Code, Compiled, compile_inputs, in_source
from ..analyses.sources.inputs import COMPILED, Argument, Input, StrPath
from ..analyses.sources.reading import weight
from ..analyses.user_rules.files import (
    GivenRules,
    RuleFile,
    RuleSources,
    read_rule_sources,
    rule_files,
    unpacked,
)
from ..analyses.user_rules.loading import load_rules
from ..ir_export.facts import BadInput
from .driver.linking import Pipelines
from .driver.pipeline import Options, Outcome, optimize_modules
from .driver.targets import Targets
from .editing.output import without_source
from .options import as_passes


@dataclass
class Written:
    modules: int = 0
    #: How many changes each pass made.
    changes: Counter[str] = field(default_factory=Counter)
    #: How often each of the user's `rewrite_to` rules was used, by its file and line.
    uses: Counter[str] = field(default_factory=Counter)
    #: One line for each input that failed.
    failures: list[str] = field(default_factory=list)


class _Task(NamedTuple):
    data: bytes
    #: Whether its source is to be taken out at the end; until then, rules may ask for its lines.
    strip: bool


def optimize(
    data: bytes,
    passes: Sequence[StrPath] | None = None,
    *,
    target: Literal["scalar", "vec4"] = "scalar",
    rules: GivenRules = (),
    specialize: Sequence[str] = (),
    engine: str | None = None,
    validate: bool = False,
    prove: bool = False,
    strip: bool = False,
    unroll_budget: int = Options.unroll_budget,
    unroll_factor: int = Options.unroll_factor,
) -> bytes:
    """Optimise one SPIR-V module in this process, where passes that you registered are known."""
    check_engine(engine, Observer())
    chosen = None if passes is None else as_passes(passes)
    options = Options(
        passes=chosen,
        target=target,
        engine=engine,
        validate=validate,
        prove=prove,
        strip=strip,
        unroll_budget=unroll_budget,
        unroll_factor=unroll_factor,
        rules=tuple(rule_files(rules)),
    )
    (result,) = optimize_modules([specialized(data, specialize)], options)
    if isinstance(result, BadInput):
        raise result
    for warning in result.warnings:
        warnings.warn(warning, stacklevel=2)
    return result.data


def optimize_files(
    arguments: Sequence[Argument],
    out: StrPath | None,
    options: Options,
    *,
    in_place: bool = False,
    debug: bool = False,
    pipeline: bool = False,
    flags: Flags | None = None,
    resources: Resources | None = None,
    observer: Observer | None = None,
) -> Written:
    """`out` is a file for one file, and else a folder. Without it, results go beside the inputs.

    With `debug`, a module that is compiled from GLSL keeps its lines, files and text. With
    `pipeline`, the inputs are the stages of one pipeline, beside those that the project declares.
    """
    flags, resources, observer = flags or Flags(), resources or Resources(), observer or Observer()
    flags.check()
    check_engine(options.engine, observer)
    for file in options.rule_files:
        load_rules(file, observer)
    optimize_modules([], options)  # Wrong passes or rules stop us here, before any file is written.
    targets = Targets(arguments, out, in_place, flags)
    paths = targets.paths
    # A cluster has no disk in common with us, so the rules travel as text.
    shipped = {f: read_rule_sources(f) for f in options.rule_files} if resources.scheduler else {}
    written = Written()

    def fail(input_: Input, cause: object) -> None:
        written.failures.append(failure_line(input_.name, str(cause)))
        observer.message(written.failures[-1])

    def write(input_: Input, result: Outcome) -> None:
        if problem := _write(targets, input_, result.data):
            fail(input_, problem)
            return
        written.modules += 1
        written.changes.update(result.changes)
        written.uses.update(dict(result.uses))
        for warning in result.warnings:
            observer.message(f"{input_.name}: warning: {warning}")

    pipelines = Pipelines([*paths, *targets.refused], flags, is_one=pipeline)
    observer.start(len(paths) + len(targets.refused))
    for input_, cause in targets.refused.items():
        if pipelines.has(input_):
            pipelines.hold(input_, None)
        fail(input_, cause)
        observer.advance(1)
    with closing(Pool(resources, sum(map(weight, paths)), observer)) as pool:
        files = compile_inputs(paths, flags, pool, purpose="run")
        items = (_item(debug, file) for file in files if file.parts)
        for batch in pool.map(partial(_optimize, options, shipped), items):
            for (input_, code), result in batch:
                if pipelines.has(input_):
                    pipelines.hold(input_, result if isinstance(result, Outcome) else None)
                elif isinstance(result, Outcome):
                    write(input_, result)
                if not isinstance(result, Outcome):
                    fail(input_, f"{_cause(code, result)}{targets.what_is_left(input_)}")
            observer.advance(len(batch))
        for warning in pipelines.link(pool, options):
            observer.message(warning)
    for input_, result in pipelines.outcomes():
        write(input_, result)
    return written


def _item(debug: bool, file: Compiled) -> Item[tuple[Input, Code | BadInput], _Task]:
    assert file.parts
    code = file.parts[0].code
    if file.input.kind == "nir":
        cause = "NIR cannot be optimised, since Mesa cannot read its printed form back"
        code = BadInput(f"{cause}; optimise the shader's SPIR-V instead")
    if isinstance(code, BadInput):
        return Item((file.input, code), None, 0)
    task = _Task(code.data, strip=not debug and file.input.kind in COMPILED)
    return Item((file.input, code), task, len(code.data))


def _cause(code: Code | BadInput, result: BadInput | Stopped | None) -> object:
    if isinstance(result, Stopped):
        return result.cause
    return in_source(result, code) if result and isinstance(code, Code) else code


def _optimize(
    options: Options, shipped: dict[RuleFile, RuleSources], tasks: list[_Task]
) -> list[Outcome | BadInput]:
    with ExitStack() as stack:
        if shipped:
            options = options.with_rule_files(lambda f: stack.enter_context(unpacked(shipped[f])))
        results = optimize_modules([task.data for task in tasks], options)
    return [
        result._replace(data=without_source(result.data))
        if task.strip and isinstance(result, Outcome)
        else result
        for task, result in zip(tasks, results, strict=True)
    ]


def _write(targets: Targets, input_: Input, data: bytes) -> str | None:
    path = targets.paths[input_]
    try:
        targets.write(input_, data)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise RunFailed(
                f"{path}: {error.strerror}; the files written so far are whole"
            ) from None
        return f"cannot write {path}: {error.strerror}"
    return None
