"""Lints files and folders."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ... import datalog
from ...datalog import Plan
from ...datalog.errors import RuleError
from ...ir_export.facts import BadInput
from .. import library
from ..batches.limits import Resources, Stopped
from ..batches.pool import Item, Pool
from ..database.given import GivenDatabase
from ..derive import check_engine
from ..errors import ShaderfactsError, failure_line
from ..observer import Observer
from ..project.finding import repository
from ..project.model import LintSettings, Project
from ..solver import SUBGROUP_SIZES
from ..sources.flags import Flags
from ..sources.front_end import Code, Compiled, compile_inputs, in_variant
from ..sources.inputs import COMPILED, Argument, Input, as_text
from ..sources.reading import total_weight
from ..user_rules.files import GivenRules, RuleFile, rule_files
from ..user_rules.loading import load_rules
from . import FINDING, checks
from .findings import Examined, lint_batch, wanted_by
from .found import Found, SharedCode, of_one_input, once_each
from .guarding.baseline import Baseline
from .guarding.selection import means_project, select_inputs
from .guarding.silencing import STALE, STALE_DESCRIPTION, Silencer
from .stages import StageChecks


class Guard(NamedTuple):
    """What a run in CI needs. The project's file may say some of it."""

    baseline: str | None = None
    update_baseline: bool = False
    stale_ignores: bool = False
    force_exclude: bool = False


@dataclass
class Linted:
    #: The description of each check that ran, by its id.
    checks: dict[str, str]
    #: The top of the repository, or else of the project, or else the working folder.
    root: Path
    modules: int = 0
    #: Less those that are silenced, or in the baseline.
    found: list[Found] = field(default_factory=list)
    #: One line for each module that failed.
    failures: list[str] = field(default_factory=list)
    #: The inputs that did not compile, and those that did but could not be analysed.
    uncompiled: set[str] = field(default_factory=set)
    unanalysed: set[str] = field(default_factory=set)
    silenced: int = 0
    #: How many findings are in the baseline, and how many of its entries are found no more.
    known: int = 0
    mended: int = 0
    #: The baseline, if it was written.
    written: str | None = None
    #: How many kernels with shared memory have each verdict, and how many were not checked.
    kernels: Counter[str] = field(default_factory=Counter)
    unchecked: int = 0


def list_checks(rules: GivenRules) -> dict[str, str]:
    return checks.describe(_load(file).program for file in rule_files(rules))


def lint(
    arguments: Sequence[Argument],
    *,
    rules: GivenRules,
    select: Iterable[str],
    ignore: Iterable[str],
    guard: Guard,
    db: GivenDatabase | None = None,
    subgroup_size: int | None = None,
    engine: str | None = None,
    flags: Flags,
    resources: Resources,
    observer: Observer,
) -> Linted:
    """With nothing in `select`, the default checks run. A bad input does not raise."""
    flags.check()
    check_engine(engine, observer)
    if subgroup_size not in (None, *SUBGROUP_SIZES):
        raise ShaderfactsError(f"--subgroup-size {subgroup_size}: use a power of two from 4 to 128")
    project = flags.project
    settings = project.lint if project else LintSettings()
    lanes = subgroup_size or settings.subgroup_size or 0
    own = [_load(file, observer) for file in rule_files(rules, flags.include_dirs)]
    programs = [one.program for one in own]
    choice = checks.choose(select, ignore, programs, project)
    described = checks.describe(programs)
    linted = Linted(
        {id_: text for id_, text in described.items() if choice.has(id_)}, _root(project)
    )
    path = guard.baseline or settings.baseline
    if guard.update_baseline and not path:
        raise ShaderfactsError("--update-baseline needs --baseline FILE, or `baseline` in [lint]")
    baseline = Baseline(path, linted.root, guard.update_baseline) if path else None
    files = select_inputs(arguments, flags, guard.force_exclude, observer)
    is_whole = bool(project) and means_project(arguments)

    db = db if files else None
    if db is not None:
        from ..analyze import analyze

        # Before the slow part, since `db` may be refused. Failures are told below.
        analyze(files, db, engine=engine, flags=flags, resources=resources)
    kept: dict[str, Examined] = {}
    plans = [plan for plan in own if any(map(choice.needs, plan.program.rules[FINDING]))]
    evaluators = [datalog.Fitted(plan, engine) for plan in plans]
    wanted = wanted_by(choice, evaluators, engine)
    observer.start(len(files))
    scale = wanted.evaluator().batch_scale  # This compiles it here, and not in each worker.
    shipped, silencer, found = checks.shipped(), Silencer(), list[Found]()
    stages, waiting = StageChecks(files, flags, choice), {}

    shared = SharedCode(shipped.waste)

    def report(input_: Input, modules: list[tuple[str, str, Examined]]) -> None:
        some = of_one_input(input_.name, modules, shipped.waste)
        some = [each for each in some if choice.has(each.finding.check)]
        texts = [examined.text for _, _, examined in modules]
        if input_.kind in COMPILED:  # The names of files in a binary may be anyone's.
            shared.note(some, texts)
        found.extend(silencer.filter(input_.name, some, texts, judges_headers=is_whole))

    with closing(Pool(resources, total_weight(files, flags), observer)) as pool:
        compiled = compile_inputs(files, flags, pool, purpose="lint", is_whole_project=is_whole)
        items = (item for file in stages.noting(compiled) for item in _items(file))
        work = partial(lint_batch, wanted, evaluators, subgroup_size=lanes)
        batches = pool.map(work, items, scale)
        outcomes = (outcome for batch in batches for outcome in batch)
        for input_, group in groupby(outcomes, key=lambda outcome: outcome[0].input):
            modules = list(_examined(group, linted, observer))
            _count_kernels(modules, linted, observer)
            kept |= {name: examined for name, _, examined in modules if db is not None}
            if input_ in stages.waiting:
                waiting[input_] = modules
            else:
                report(input_, modules)
            observer.advance(1)
        for problem in stages.run(pool, engine):
            linted.failures.append(problem)
            observer.message(problem)
    for input_, modules in waiting.items():
        report(input_, [(n, part, stages.added_to(one, input_, part)) for n, part, one in modules])

    def has_run(shader: str, check: str) -> bool:
        return choice.has(check) and (is_whole or not stages.passed_over(shader, check))

    # In a hook or against a baseline, a run on a few files must find no more than one on all would.
    is_partial = bool(baseline or guard.force_exclude) and not (
        is_whole or any(map(os.path.isdir, as_text(arguments)))
    )
    named = set(map(os.path.realpath, as_text(arguments))) if is_partial else set()

    def is_judged(file: str, check: str) -> bool:
        return not is_partial or check not in shipped.waste or os.path.realpath(file) in named

    found = [e for e in found if shared.agrees(e) and is_judged(e.file, e.finding.check)]
    if guard.stale_ignores or settings.stale_ignores:
        linted.checks[STALE] = STALE_DESCRIPTION
        failed = linted.uncompiled | linted.unanalysed
        found += (e for e in silencer.stale(described, has_run) if e.shader not in failed)
    found = [each._replace(is_error=each.finding.check in shipped.errors) for each in found]
    if db is not None:
        from .storing import store

        store(db, kept, found, observer)
    linted.found = once_each(found, errors_by_shader=bool(baseline))
    linted.silenced = len(once_each(silencer.silenced))
    if baseline:
        _hold_against(
            baseline, linted, has_run, is_judged, None if is_whole else files, guard.update_baseline
        )
    return linted


class _Tag(NamedTuple):
    input: Input
    suffix: str
    error: BadInput | None


def _items(file: Compiled) -> Iterator[Item[_Tag, Code]]:
    for suffix, code in file.parts or ():
        if isinstance(code, BadInput):
            yield Item(_Tag(file.input, suffix, code), None, 0)
        else:
            yield Item(_Tag(file.input, suffix, None), code, len(code.data))


def _examined(
    outcomes: Iterable[tuple[_Tag, Examined | BadInput | Stopped | None]],
    linted: Linted,
    observer: Observer,
) -> Iterator[tuple[str, str, Examined]]:
    """One input's modules, with their names and suffixes. A cause of failure is told once."""
    causes = set()
    for (input_, suffix, error), result in outcomes:
        if isinstance(result, Examined):
            linted.modules += 1
            yield input_.name + suffix, suffix, result
            continue
        (linted.uncompiled if error else linted.unanalysed).add(input_.name)
        cause = str(result.cause if isinstance(result, Stopped) else result or error)
        if error and (plain := cause.removesuffix(in_variant(suffix))) in causes:
            continue
        causes.add(plain if error else "")
        linted.failures.append(failure_line(input_.name + ("" if error else suffix), cause))
        observer.message(linted.failures[-1])


def _count_kernels(
    modules: list[tuple[str, str, Examined]], linted: Linted, observer: Observer
) -> None:
    told = set()
    for name, _, examined in modules:
        for kernel in examined.kernels:
            linted.kernels[kernel.verdict] += 1
            linted.unchecked += bool(kernel.unchecked) and kernel.verdict == "undecided"
            if kernel.unchecked and kernel.unchecked not in told:
                told.add(kernel.unchecked)
                observer.message(f"{name}: not checked for races: {kernel.unchecked}")


def _hold_against(
    baseline: Baseline,
    linted: Linted,
    has_run: Callable[[str, str], bool],
    is_judged: Callable[[str, str], bool],
    files: list[Input] | None,
    update: bool,
) -> None:
    """`files` is None if the whole project was checked."""
    failed = set(map(os.path.realpath, linted.uncompiled | linted.unanalysed))
    seen = {os.path.realpath(file.path) for file in files or ()}

    def was_checked(shader: str, file: str, check: str) -> bool:
        is_run = check in linted.checks if check == STALE else has_run(shader, check)
        is_seen = shader not in failed and (files is None or shader in seen)
        return (is_run and is_seen and is_judged(file, check)) or not os.path.exists(shader)

    if update:
        linted.known, linted.found = baseline.update(linted.found, was_checked), []
        linted.written = baseline.path
    else:
        new = baseline.new(linted.found)
        linted.mended = baseline.mended(linted.found, was_checked)
        linted.known, linted.found = len(linted.found) - len(new), once_each(new)


def _root(project: Project | None) -> Path:
    folder = Path(project.root if project else "").resolve()
    return repository(folder) or folder


def _load(file: RuleFile, observer: Observer | None = None) -> Plan:
    rules = load_rules(file, observer)
    if FINDING not in rules.requests:
        signature = library.signature(library.public_relations()[FINDING])
        raise RuleError(f"{file}: no rule derives `{signature}`, so it adds no check")
    return rules.plan_without_database([FINDING], "lint")
