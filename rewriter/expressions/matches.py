"""Which rule derived each row of `rewrite_to`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING

from ...datalog.schema import Column

if TYPE_CHECKING:
    from ...datalog import Program, Rule

#: Its rows are a value, the rule's number as written, the rule's place, and the expression.
MATCHES = "rewrite_match"


@dataclass(frozen=True)
class WithMatches:
    """Adds that relation to a program, under a name that a user's rules may have taken."""

    name: str = MATCHES

    def __call__(self, program: Program) -> Program:
        from ...datalog.syntax.tree import Atom, Constant

        asked = program.relations["rewrite_to"]
        value, to = asked.columns
        columns = value, Column("rank", "number", "number"), Column("rule", "symbol", "symbol"), to
        relation = asked._replace(name=self.name, columns=columns, directives=(), doc="")
        written = dict.fromkeys(rule.location for rule in program.rules["rewrite_to"])
        ranks = {location: rank for rank, location in enumerate(written)}
        lowered = {}

        def marked(rule: Rule, source: Rule) -> Rule:
            (value, to), at = rule.head.arguments, rule.head.location
            marks = Constant(ranks[source.location], at), Constant(_place(source), at, "symbol")
            return replace(rule, head=Atom(self.name, (value, *marks, to), at))

        for rule in program.rules["rewrite_to"]:
            lowered[marked(rule, rule)] = [marked(flat, rule) for flat in program.lowered[rule]]
        return replace(
            program,
            relations=program.relations | {self.name: relation},
            rules=program.rules | {self.name: list(lowered)},
            lowered=program.lowered | lowered,
        )


def places(program: Program) -> list[str]:
    """Of the rules that derive `rewrite_to`, as written."""
    return list(dict.fromkeys(map(_place, program.rules["rewrite_to"])))


def _place(rule: Rule) -> str:
    return f"{PurePath(rule.location.file).name}:{rule.location.line}"
