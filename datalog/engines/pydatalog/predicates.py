"""Rows in and out of pyDatalog, for analyses written in its own syntax."""

from collections.abc import Iterable, Mapping
from typing import Any

from pyDatalog import pyDatalog, pyEngine

from ...errors import RuleError
from ...schema import Relation, Row


def load_predicates(relations: Iterable[Relation], facts: Mapping[str, Iterable[Row]]) -> None:
    """Make each relation a predicate of this thread's pyDatalog, in place of any earlier one.

    A dot in a name becomes `_`. A relation that has no rows is still defined.
    """
    for relation in relations:
        predicate = pyEngine.Pred(relation.name.replace(".", "_"), len(relation.columns))
        pyEngine.remove(predicate)
        predicate = pyEngine.insert(pyEngine.Literal(predicate.name, _blanks(relation)).pred)
        for row in facts.get(relation.name, ()):
            head = pyEngine.Literal(predicate, [pyEngine.Const(value) for value in row])
            pyEngine.assert_(pyEngine.Clause(head, []))


def _blanks(relation: Relation) -> list[Any]:
    return [pyEngine.Var(column.name) for column in relation.columns]


def query_rows(query: Any) -> list[Row]:
    """The answers to a pyDatalog query, given as text or in line: a column for each variable."""
    try:
        if isinstance(query, str):
            answer = pyDatalog.ask(query)
            rows = answer.answers if answer else []
        else:
            rows = query.data
    except AttributeError as error:  # How pyDatalog reports an unknown predicate.
        raise RuleError(str(error)) from None
    return [()] if rows is True else [tuple(row) for row in rows]
