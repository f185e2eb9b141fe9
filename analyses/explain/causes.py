"""Runs the rules of `rules/explaining` for a few instructions, and helps to word their rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import NamedTuple

from ... import datalog
from ...datalog.schema import Row
from .. import library
from .stored import Stored

_RULES = library.RULES.parent / "explaining" / "all.dl"
#: A statement cites so many causes, and counts the rest.
MOST_CAUSES = 3


class Statement(NamedTuple):
    """One thing that is known of the instruction or loop `subject`."""

    kind: str
    subject: int
    text: str
    #: The instructions that `text` names.
    causes: tuple[int, ...] = ()
    #: A query whose answer proves it.
    fact: str | None = None


class Causes:
    """`file` is the one being explained, whose name goes without saying."""

    def __init__(
        self, stored: Stored, file: int, asked: Iterable[int], wanted: Sequence[str], module: int
    ) -> None:
        self.source = stored.source(module)
        self._file = file
        self._rows: dict[str, dict[int, list[Row]]] = {}
        plan = datalog.cached_plan([_RULES], wanted, [*stored.tables, "asked"])
        facts = stored.facts(plan, module) | {"asked": [(id_,) for id_ in asked]}
        with closing(datalog.Evaluator(plan)) as evaluator:
            evaluator.run(facts)
            for name in wanted:
                self._rows[name] = by_subject = defaultdict(list)
                for subject, *rest in sorted(evaluator.rows(name)):
                    by_subject[subject].append(tuple(rest))

    def subjects(self, relation: str) -> list[int]:
        return list(self._rows[relation])

    def of(self, relation: str, subject: int) -> list[Row]:
        """The rows that start with `subject`, less that column."""
        return self._rows[relation].get(subject, [])

    def at(self, id_: int) -> str:
        """Such as " at line 12"."""
        if found := self.source.line(id_):
            file, line = found
            return f" at line {line}" if file == self._file else f" at {self.source.files[file]}:{line}"
        function = self.source.function(id_)
        return f" in `{self.source.name(function)}`" if function else ""

    def the(self, id_: int) -> str:
        """Such as "the store to `x` at line 12"."""
        return f"the {self.source.noun(id_)}{self.at(id_)}"


def joined(phrases: Sequence[str], conjunction: str) -> str:
    *others, last = phrases
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def first_few(phrases: Iterable[tuple[str, int]]) -> tuple[list[str], tuple[int, ...]]:
    """The first distinct phrases with a count of the others, and the ids that they stand for."""
    distinct: dict[str, int] = {}
    for phrase, id_ in phrases:
        distinct.setdefault(phrase, id_)
    shown, rest = list(distinct)[:MOST_CAUSES], len(distinct) - MOST_CAUSES
    more = [f"{rest:,} more"] if rest > 0 else []
    return shown + more, tuple(distinct[phrase] for phrase in shown)
