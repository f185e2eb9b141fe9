"""What an expectation can name, a relation or a check, and which of its rows it speaks of."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ...datalog.errors import RuleError
from ...datalog.schema import Column, Relation, Row, Value
from ...datalog.syntax.printer import show_value
from ...datalog.syntax.tree import Constant
from .. import library
from ..lint import FINDING
from ..lint.run import list_checks
from ..source_map import SourceMap
from ..user_rules.loading import UserRules
from ..user_rules.scope import types_in
from .comments import Expectation, split_values

_NAMED = re.compile(r"([A-Za-z_]\w*)=(.+)")


class Subject(NamedTuple):
    relation: Relation
    #: Whether the rules under test derive it, and not the library.
    is_own: bool
    #: For the findings of one check, its id.
    check: str | None = None

    @property
    def name(self) -> str:
        return self.check or self.relation.name.replace("_", "-")


def key_of(name: str) -> str:
    return name.lower().replace("_", "-")


def subjects_of(rules: UserRules) -> Iterator[list[Subject]]:
    """Those of the rules, then the library's relations, then its checks."""
    relations, public = rules.program.relations, library.public_relations()
    ids = (rule.head.arguments[1] for rule in rules.program.rules[FINDING] if has_checks(rules))
    own = [Subject(one, True) for name, one in relations.items() if not rules.is_given(name)]
    own += [Subject(relations[FINDING], True, str(c.value)) for c in ids if isinstance(c, Constant)]
    yield [subject for subject in own if subject.name not in map(key_of, library.formulas())]
    yield [Subject(relation, False) for relation in public.values()]
    yield [Subject(public[FINDING], False, check) for check in list_checks(())]


def has_checks(rules: UserRules) -> bool:
    return FINDING in rules.requests


def matcher(subject: Subject, expectation: Expectation, source: SourceMap) -> Callable[[Row], bool]:
    """A finding's message contains the text. A row has the values, in its columns of no ids."""
    if subject.check:
        return lambda row: _unquoted(expectation.rest) in row[2]
    columns = subject.relation.columns
    id_types = types_in(library.declarations())
    names = [column.name for column in columns]
    by_name, in_order = [], []
    for text in split_values(expectation.rest):
        if named := _NAMED.fullmatch(text):
            if named[1] not in names:
                raise RuleError(f"`{library.signature(subject.relation)}` has no `{named[1]}`")
            by_name.append((names.index(named[1]), named[2]))
        else:
            in_order.append(text)

    def is_id_type(column: Column) -> bool:
        return column.primitive == "number" and column.type in id_types

    plain = [at for at, column in enumerate(columns) if not is_id_type(column)]
    if len(in_order) > len(plain):
        listed = ", ".join(names[at] for at in plain) or "none"
        raise RuleError(f"too many values for `{subject.name}`, which takes: {listed}")

    def matches(row: Row) -> bool:
        free = [at for at in plain if not _is_id(row[at], source)]
        wanted = [*by_name, *zip(free, in_order, strict=False)]
        return len(free) >= len(in_order) and all(
            _is(row[at], columns[at], text, source) for at, text in wanted
        )

    return matches


def _is_id(value: Value, source: SourceMap) -> bool:
    return isinstance(value, int) and source.is_known(value)


def _is(value: Value, column: Column, text: str, source: SourceMap) -> bool:
    if text == "_":
        return True
    if column.primitive == "record":
        return _squeezed(show_value(value, "record")) == _squeezed(text)
    if isinstance(value, str):
        return value == _unquoted(text)
    if isinstance(value, int) and source.is_known(value):
        return _unquoted(text) in (source.name(value), source.own_id(value))
    with suppress(ValueError):
        if isinstance(value, float):
            return repr(value) == repr(float(text))
        return value == int(text.removesuffix("u"), 0)
    return False


def _unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] == text[-1] == '"'
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if is_quoted else text


def _squeezed(text: str) -> str:
    return re.sub(r'[\s"]|\(\s*\)', "", text)
