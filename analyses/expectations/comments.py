"""Reads the `expect:` comments of a source file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = re.compile(r"(?i)(?://|/\*|;|^\s*\*).*?\bexpect\s*:(.*?)(?:\*/|$)")
_OWN_LINE = re.compile(r"\s*(//|/\*|;|\*)")
_CLAUSE = re.compile(r'(?:"(?:\\.|[^"\\])*"|[^;])+')
_WORDS = re.compile(r"(?i)(not?\s+)?(\S*)\s*(.*)")
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|.')


class Expectation(NamedTuple):
    #: As written.
    text: str
    line: int
    #: Whether the comment has its line to itself.
    is_alone: bool
    is_negated: bool
    #: Of a relation or a check.
    name: str
    #: What follows the name.
    rest: str


def read_expectations(source: str) -> Iterator[Expectation]:
    for number, line in enumerate(source.split("\n"), 1):
        if comment := _COMMENT.search(line):
            clauses = filter(None, map(str.strip, _CLAUSE.findall(comment[1])))
            for clause in list(clauses) or [""]:
                ((negation, name, rest), *_) = _WORDS.findall(clause)
                is_alone = bool(_OWN_LINE.match(line))
                yield Expectation(clause, number, is_alone, bool(negation), name, rest)


def split_values(text: str) -> list[str]:
    """At blanks and commas, except within quotes or brackets."""
    values, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in "([") - (token in ")]")
        if depth or not (token.isspace() or token == ","):
            values[-1] += token
        elif values[-1]:
            values.append("")
    return list(filter(None, values))
