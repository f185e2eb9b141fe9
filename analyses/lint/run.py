"""Lints files and folders."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from ... import datalog
from ...datalog import Plan
from ...datalog.errors import RuleError
from ...ir_export.facts import BadInput
from .. import library
from ..batches.limits import Resources, Stopped
from ..batches.pool import Item, Pool
from ..derive import check_engine
from ..errors import failure_line
from ..observer import Observer
from ..sources.flags import Flags
from ..sources.front_end import Code, Compiled, compile_inputs
from ..sources.inputs import Argument
from ..sources.reading import weight
from ..sources.search import find_inputs, no_inputs
from ..user_rules.files import GivenRules, RuleFile, rule_files
from ..user_rules.loading import load_rules
from . import FINDING, checks
from .findings import Finding, lint_batch, wanted_by


class Found(NamedTuple):
    module: str
    finding: Finding


@dataclass
class Linted:
    #: The description of each check that ran, by its id.
    checks: dict[str, str]
    modules: int = 0
    found: list[Found] = field(default_factory=list)
    #: One line for each module that failed.
    failures: list[str] = field(default_factory=list)


def list_checks(rules: GivenRules) -> dict[str, str]:
    return checks.describe(_load(file).program for file in rule_files(rules))


def lint(
    arguments: Sequence[Argument],
    *,
    rules: GivenRules,
    select: Iterable[str],
    ignore: Iterable[str],
    engine: str | None = None,
    flags: Flags,
    resources: Resources,
    observer: Observer,
) -> Linted:
    """With nothing in `select`, the default checks run. A bad input does not raise."""
    flags.check()
    check_engine(engine, observer)
    own = [_load(file, observer) for file in rule_files(rules, flags.include_dirs)]
    programs = [one.program for one in own]
    choice = checks.choose(select, ignore, programs)
    if not (files := find_inputs(arguments, flags)):
        raise no_inputs(arguments, flags)
    plans = [plan for plan in own if any(map(choice.needs, plan.program.rules[FINDING]))]
    evaluators = [datalog.Fitted(plan, engine) for plan in plans]
    wanted = wanted_by(choice, evaluators, engine)
    described = checks.describe(programs)
    linted = Linted({check: text for check, text in described.items() if choice.has(check)})
    observer.start(len(files))
    scale = wanted.evaluator().batch_scale  # This compiles it here, and not in each worker.
    with closing(Pool(resources, sum(map(weight, files)), observer)) as pool:
        items = (item for file in compile_inputs(files, flags, pool) for item in _items(file))
        for batch in pool.map(partial(lint_batch, wanted, evaluators), items, scale):
            for tag, result in batch:
                if isinstance(result, list):
                    linted.modules += 1
                    linted.found += [Found(tag.module, f) for f in result if choice.has(f.check)]
                else:
                    cause = result.cause if isinstance(result, Stopped) else result or tag.error
                    linted.failures.append(failure_line(tag.module, str(cause)))
                    observer.message(linted.failures[-1])
            observer.advance(sum(tag.is_first for tag, _ in batch))
    linted.found = _once_each(linted.found)
    return linted


class _Tag(NamedTuple):
    module: str
    is_first: bool
    error: BadInput | None


def _items(file: Compiled) -> Iterator[Item[_Tag, Code]]:
    for number, (suffix, code) in enumerate(file.parts or ()):
        if isinstance(code, BadInput):
            yield Item(_Tag(file.input.name + suffix, not number, code), None, 0)
        else:
            yield Item(_Tag(file.input.name + suffix, not number, None), code, len(code.data))


def _load(file: RuleFile, observer: Observer | None = None) -> Plan:
    rules = load_rules(file, observer)
    if FINDING not in rules.requests:
        signature = library.signature(library.public_relations()[FINDING])
        raise RuleError(f"{file}: no rule derives `{signature}`, so it adds no check")
    return rules.plan_without_database([FINDING], "lint")


def _once_each(found: list[Found]) -> list[Found]:
    """By file and line. A line of a header is reported once, however many modules include it."""
    distinct: dict[object, Found] = {}
    for each in found:
        place = each.finding.place
        where = (place.file, place.line) if place.file else (each.module, place.key)
        distinct.setdefault((where, each.finding.check, each.finding.message), each)
    return sorted(
        distinct.values(),
        key=lambda each: (each.finding.place.file or each.module, each.finding.place.line or 0),
    )
