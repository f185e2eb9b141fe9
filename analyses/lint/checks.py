"""Which checks there are, ours and a user's, and which of them were chosen."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from ...datalog import Program
from ...datalog.syntax.tree import Constant
from ..errors import ShaderfactsError
from . import FINDING


def describe_checks(library: Program, own: Iterable[Program]) -> dict[str, str]:
    """Each id with its description. That of a user's check is its first rule's comment."""
    checks = {row[0]: row[1] for row in _facts(library, "lint.check")}
    for rule in (rule for program in own for rule in program.rules[FINDING]):
        if isinstance(named := rule.head.arguments[1], Constant):
            checks[str(named.value)] = checks.get(str(named.value)) or " ".join(
                rule.comment.split()
            )
    return checks


def off_by_default(library: Program) -> frozenset[str]:
    return frozenset(row[0] for row in _facts(library, "lint.off_by_default"))


def _facts(program: Program, relation: str) -> list[list[str]]:
    heads = (rule.head.arguments for rule in program.rules[relation])
    return [[str(term.value) for term in head if isinstance(term, Constant)] for head in heads]


def computes_ids(own: Iterable[Program]) -> bool:
    """Then no id that is asked for can be called unknown."""
    rules = (rule for program in own for rule in program.rules[FINDING])
    return any(not isinstance(rule.head.arguments[1], Constant) for rule in rules)


def parse_ids(arguments: Iterable[str]) -> frozenset[str]:
    """Ids are separated by commas, and compared without regard to case."""
    return frozenset(
        filter(None, (part.strip().lower() for text in arguments for part in text.split(",")))
    )


def refuse_unknown(ids: Iterable[str], known: Sequence[str]) -> None:
    lowered = [name.lower() for name in known]
    for name in sorted(set(ids) - set(lowered)):
        near = get_close_matches(name, lowered, n=1)
        hint = f"did you mean `{near[0]}`?" if near else f"the checks are {', '.join(known)}"
        raise ShaderfactsError(f"unknown check `{name}`; {hint}")
