"""Which checks there are, ours and a user's, and which of them were chosen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from .. import library
from ..errors import ShaderfactsError
from ..project.model import Project
from . import ASKED_FLOW, COMPARES, FINDING, NOTE, SUSPECT, UNLESS_NAMED

if TYPE_CHECKING:
    from ...datalog import Program, Rule


@dataclass(frozen=True)
class Choice:
    """Ids, in lower case and in order. With none selected, all run that are not ignored."""

    selected: tuple[str, ...]
    ignored: tuple[str, ...]

    def has(self, check: str) -> bool:
        check = check.lower()
        return check not in self.ignored and (not self.selected or check in self.selected)

    def needs(self, rule: Rule) -> bool:
        check = _check_of(rule)
        return check is None or self.has(check)

    def __call__(self, program: Program) -> Program:
        """The shipped rules, less the checks that were not chosen."""
        names = FINDING, NOTE, SUSPECT, ASKED_FLOW, COMPARES, UNLESS_NAMED
        needed = {name: list(filter(self.needs, program.rules[name])) for name in names}
        return replace(program, rules=program.rules | needed)


class Shipped(NamedTuple):
    descriptions: dict[str, str]
    off_by_default: set[str]
    errors: set[str]
    #: Those that report needless code, which one variant may need though another does not.
    waste: set[str]


@cache
def shipped() -> Shipped:
    return library.excerpt(_shipped)


def describe(own: Iterable[Program]) -> dict[str, str]:
    """Each id with its description. That of a user's check is its first rule's comment."""
    checks = dict(shipped().descriptions)
    for rule in (rule for program in own for rule in program.rules[FINDING]):
        if (check := _check_of(rule)) is not None:
            checks[check] = checks.get(check) or " ".join(rule.comment.split())
    return checks


def choose(
    select: Iterable[str],
    ignore: Iterable[str],
    own: Sequence[Program],
    project: Project | None = None,
) -> Choice:
    """`select` takes the place of the project's choice, and `ignore` adds to it."""
    selected, ignored = _parse_ids(select), _parse_ids(ignore)
    # If a rule computes its ids, none can be called unknown.
    are_known = all(_check_of(rule) for one in own for rule in one.rules[FINDING])
    if are_known:
        _refuse_unknown(selected | ignored, list(describe(own)))
    if project and not selected:
        selected, more = _parse_ids(project.lint.select), _parse_ids(project.lint.ignore)
        ignored |= more
        if are_known:
            _refuse_unknown(selected | more, list(describe(own)), f"{project.file}: in [lint]: ")
    if not selected:
        ids = (_check_of(rule) or "" for one in own for rule in one.rules[FINDING])
        ignored |= shipped().off_by_default.difference(map(str.lower, ids))
    return Choice(tuple(sorted(selected)), tuple(sorted(ignored)))


def _shipped(program: Program) -> Shipped:
    from ...datalog.syntax.tree import Constant

    def facts(relation: str) -> list[list[str]]:
        heads = (rule.head.arguments for rule in program.rules[relation])
        return [[str(term.value) for term in head if isinstance(term, Constant)] for head in heads]

    kinds = ("off_by_default", "is_error", "is_waste")
    sets = ({check for (check,) in facts(f"lint.{kind}")} for kind in kinds)
    return Shipped(dict(facts("lint.check")), *sets)


def _check_of(rule: Rule) -> str | None:
    """The id in a finding or a note, unless it is computed."""
    from ...datalog.syntax.tree import Comparison, Constant, Variable

    check = rule.head.arguments[1]
    for literal in rule.body:
        match literal, check:
            case Comparison("=", Variable(name), Constant() as value), Variable(own) if name == own:
                check = value
    return str(check.value) if isinstance(check, Constant) else None


def _parse_ids(arguments: Iterable[str]) -> set[str]:
    """Ids are separated by commas, and compared without regard to case."""
    return {part.strip().lower() for text in arguments for part in text.split(",")} - {""}


def _refuse_unknown(ids: set[str], known: Sequence[str], where: str = "") -> None:
    lowered = [name.lower() for name in known]
    for name in sorted(ids - set(lowered)):
        from difflib import get_close_matches

        near = get_close_matches(name, lowered, n=1)
        hint = f"did you mean `{near[0]}`?" if near else f"the checks are {', '.join(known)}"
        raise ShaderfactsError(f"{where}unknown check `{name}`; {hint}")
