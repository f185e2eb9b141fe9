"""Runs the rules of `rules/explaining` for a few instructions, and helps to word their rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ....datalog.schema import Row
from ....ir_export.facts import module_of
from ...derive import Wanted, derive
from ...results.stored import Stored

_ASKED = "why.asked"
#: Of a longer list, so many are named and the rest counted.
MOST_CAUSES = 3
#: Words, and the instructions that they name.
Reason = tuple[str, tuple[int, ...]]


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
    """The `wanted` relations, for the instructions `asked` at `line` of `file`."""

    def __init__(
        self, stored: Stored, file: int, line: int, asked: Iterable[int], wanted: Sequence[str]
    ) -> None:
        module = module_of(file)
        self.source = stored.source(module)
        self._file, self._line = file, line
        self._rows: dict[str, dict[Any, list[Row]]] = {}
        # It starts from the stored results, and derives again only what is not stored.
        question = Wanted(tuple(f"why.{name}" for name in wanted), given=(*stored.tables, _ASKED))
        inputs = stored.tables.keys() & question.evaluator().inputs
        facts = stored.facts(inputs, module) | {_ASKED: [(id_,) for id_ in asked]}
        (derived,) = derive(question, [(module, facts)])
        for name in wanted:
            self._rows[name] = defaultdict(list)
            for subject, *rest in derived[f"why.{name}"]:
                self._rows[name][subject].append(tuple(rest))

    def subjects(self, relation: str) -> list[int]:
        return list(self._rows[relation])

    def of(self, relation: str, subject: int | str) -> list[Row]:
        """The rows that start with `subject`, less that column."""
        return self._rows[relation].get(subject, [])

    def is_here(self, id_: int) -> bool:
        return self.source.line(id_) == (self._file, self._line)

    def at(self, *ids: int) -> str:
        """Such as " at line 12", or " at lines 12 and 14"."""
        lines = sorted({found for id_ in ids if (found := self.source.line(id_))})
        if not lines:
            function = self.source.function(ids[0])
            return f" in `{self.source.name(function)}`" if function else ""
        if any(file != self._file for file, _ in lines):
            return " at " + listed([f"{self.source.files[file]}:{n}" for file, n in lines], "and")
        numbers = listed([str(number) for _, number in lines], "and")
        return f" at {'line' if len(lines) == 1 else 'lines'} {numbers}"

    def the(self, id_: int) -> str:
        """Such as "the store to `x` at line 12"."""
        return f"the {self.source.noun(id_)}{self.at(id_)}"


def listed(phrases: Sequence[str], conjunction: str) -> str:
    if len(phrases) > MOST_CAUSES + 1:
        phrases = [*phrases[:MOST_CAUSES], f"{len(phrases) - MOST_CAUSES:,} more"]
    *others, last = phrases
    return f"{', '.join(others)} {conjunction} {last}" if others else last
