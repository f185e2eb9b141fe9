"""Answers a query such as `dead_write(_, _, "overwritten")` with proofs, or says why not."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from ...datalog import Query, Relation, parse_query
from ...datalog.functors import DECODE, ENCODE, convert_rows
from ...datalog.schema import Row
from ...datalog.tables import quote
from ...ir_export.facts import module_id, module_of
from ..errors import ShaderfactsError
from .rule_sets import RuleSet, RuleSets
from .steps import Step, StepBuilder
from .stored import Stored

#: So many of the rows that match a query are proved.
MOST_PROOFS = 3


class Answer(NamedTuple):
    #: The one whose facts were used, or None for all of them.
    module: str | None
    #: Neither the query nor the caller named it, and the database has others.
    is_sample: bool
    #: How many rows match there.
    rows: int
    #: Proofs of the first rows, or one `absent` step.
    roots: list[Step]


def explain_query(
    stored: Stored, text: str, module: int | None, depth: int | None, rules: Iterable[Path] = ()
) -> Answer:
    with closing(RuleSets(stored, rules)) as rule_sets:
        name, has_arguments, _ = map(str.strip, text.partition("("))
        home = rule_sets.home_of(name)
        relation = home.program.relations[name]
        any_row = Query(name, (None,) * len(relation.columns))
        query = parse_query(home.program, text) if has_arguments else any_row
        named = _named_module(stored, relation, query.pattern, module)
        kept = _kept_rows(stored, rule_sets, home, relation, query.pattern)
        some = stored.first_modules(2)
        module = named or (_module_in(stored, next(kept(), ())) if kept else None)
        if module is None and some and (home is rule_sets.library or len(some) == 1):
            module = some[0]

        is_narrow = _module_in(stored, query.pattern) is not None
        prover = home.prover(query.relation, module, is_narrow=is_narrow)
        rows = sorted(prover.rows(query))
        # A user's rules may join or count across modules, and then one module does not tell.
        is_doubtful = module and len(some) > 1 and home is not rule_sets.library
        if kept and is_doubtful and set(rows) != _of_module(kept(), module):
            module, prover = None, home.prover(query.relation, None)
            rows = sorted(prover.rows(query))

        builder, levels = StepBuilder(rule_sets, module), depth or float("inf")
        roots = [builder.proof(home, prover, query.relation, r, levels) for r in rows[:MOST_PROOFS]]
        roots = roots or [builder.absence(home, prover, query, levels)]
        where = stored.module_name(module) if module else None
        return Answer(where, bool(module and not named and len(some) > 1), len(rows), roots)


def _named_module(
    stored: Stored, relation: Relation, pattern: Row, given: int | None
) -> int | None:
    # A user's type may hold small numbers that are no ids.
    least = 1 if relation.name in stored.tables else module_id(1)
    for column, value in zip(relation.columns, pattern, strict=True):
        is_id = column.type != column.primitive and isinstance(value, int) and value >= least
        if is_id and not stored.module_name(module_of(value)):
            raise ShaderfactsError(
                f"{value} is not an id of any module; take ids from a view, such as `instructions`"
            )
    named = _module_in(stored, pattern)
    if named and given and named != given:
        raise ShaderfactsError(f"the query's ids are those of {stored.module_name(named)}")
    return named or given


def _module_in(stored: Stored, row: Row) -> int | None:
    modules = (module_of(value) for value in row if isinstance(value, int))
    return next((module for module in modules if module > 0 and stored.module_name(module)), None)


def _of_module(rows: Iterable[Row], module: int | None) -> set[Row]:
    return {
        row
        for row in rows
        if any(isinstance(value, int) and module_of(value) == module for value in row)
    }


def _kept_rows(
    stored: Stored, rule_sets: RuleSets, home: RuleSet, relation: Relation, pattern: Row
) -> Callable[[], Iterator[Row]] | None:
    """Gives the matching rows of the relation's table, if the database has one."""
    is_table = relation.is_input or relation.is_output
    if not is_table or rule_sets.maker_of(relation.name) is not home:
        return None
    tests, values = ["1"], []
    for column, value in zip(relation.columns, pattern, strict=True):
        if value is not None:
            tests.append(f"{quote(column.name)} = ?")
            values.append(ENCODE[column.primitive](value) if column.primitive in ENCODE else value)
    sql = f"SELECT * FROM main.{quote(relation.name)} WHERE {' AND '.join(tests)}"
    width = len(relation.columns)
    return lambda: (
        convert_rows(relation, [row[:width]], DECODE)[0]
        for row in stored.connection.execute(sql, values)
    )
