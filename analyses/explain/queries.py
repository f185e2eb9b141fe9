"""Answers a query such as `dead_write(_, _, "overwritten")` with proofs, or says why not."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from ...datalog import Query, Relation, parse_query
from ...datalog.functors import DECODE, ENCODE, convert_rows
from ...datalog.schema import Row
from ...datalog.tables import quote
from ...ir_export.facts import module_id, module_of
from .. import library
from ..errors import ShaderfactsError
from ..lint import FINDING
from ..results.labels import numbers_in
from ..results.stored import Stored
from ..user_rules.files import RuleFile
from .rule_sets import RuleSet, RuleSets, UserRuleSet
from .steps import Step, StepBuilder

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
    stored: Stored, text: str, module: int | None, depth: int | None, files: Iterable[RuleFile] = ()
) -> Answer:
    """Of a request that several files derive, the first that has a row answers."""
    with closing(RuleSets(stored, files)) as rule_sets:
        answers = []
        for home in rule_sets.homes_of(text.partition("(")[0].strip()):
            query = _parsed(home, text.removeprefix(library.QUALIFIER))
            answers.append(_answer(stored, rule_sets, home, query, module, depth or float("inf")))
            if answers[-1].rows:
                return answers[-1]
        reasons = [root for answer in answers for root in answer.roots if root.premises]
        return answers[0]._replace(roots=reasons or answers[0].roots)


def _parsed(home: RuleSet, text: str) -> Query:
    if "(" in text:
        return parse_query(home.program, text)
    return Query(text, (None,) * len(home.program.relations[text].columns))


def _answer(
    stored: Stored,
    rule_sets: RuleSets,
    home: RuleSet,
    query: Query,
    module: int | None,
    depth: float,
) -> Answer:
    relation, is_ours = home.program.relations[query.relation], home is rule_sets.library
    named = _named_module(stored, relation, query.pattern, module, is_ours)
    if is_ours and relation.name == FINDING:
        return _finding_answer(stored, rule_sets, query, named, depth)
    table = rule_sets.table_of(home, relation.name)
    kept = _kept_rows(stored, table, relation, query.pattern) if table else None
    some = stored.first_modules(2)
    module = named or (_module_in(stored, next(kept(), ())) if kept else None)
    # `lint` and `optimize` run a user's requests on one module at a time.
    if not module and some and isinstance(home, UserRuleSet) and home.is_request(relation.name):
        module = home.first_module_with(query) or some[0]
    if not module and some and (is_ours or len(some) == 1):
        module = some[0]

    is_narrow = _module_in(stored, query.pattern) is not None
    prover = home.prover(query.relation, module, is_narrow=is_narrow)
    rows = sorted(prover.rows(query))
    # A user's rules may join or count across modules, and then one module does not tell.
    is_doubtful = len(some) > 1 and not is_ours
    if kept and module and is_doubtful and set(rows) != _of_module(kept(), module):
        module, prover = None, home.prover(query.relation, None)
        rows = sorted(prover.rows(query))

    builder = StepBuilder(rule_sets, module)
    roots = [builder.proof(home, prover, query.relation, row, depth) for row in rows[:MOST_PROOFS]]
    roots = roots or [builder.absence(home, prover, query, depth)]
    where = stored.module_name(module) if module else None
    return Answer(where, bool(module and not named and len(some) > 1), len(rows), roots)


def _finding_answer(
    stored: Stored, rule_sets: RuleSets, query: Query, named: int | None, depth: float
) -> Answer:
    """Findings are not stored, so the modules are checked in turn until one has a match."""
    from .findings import matching_alarms, prove_alarm

    home, modules = rule_sets.library, [named] if named else stored.first_modules(-1)
    found = ((module, matching_alarms(stored, module, query.pattern)) for module in modules)
    module, alarms = next((one for one in found if one[1]), (next(iter(modules), None), []))
    builder = StepBuilder(rule_sets, module)
    if module and alarms:
        roots = [prove_alarm(builder, home, module, one, depth) for one in alarms[:MOST_PROOFS]]
    else:
        roots = [builder.absence(home, home.prover(FINDING, module), query, depth)]
    where = stored.module_name(module) if module else None
    return Answer(where, len(modules) > 1, len(alarms), roots)


def _named_module(
    stored: Stored, relation: Relation, pattern: Row, given: int | None, is_ours: bool
) -> int | None:
    # A user's type may hold small numbers that are no ids.
    least = 1 if is_ours and relation.name in stored.tables else module_id(1)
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
    modules = map(module_of, numbers_in(row))
    return next(
        (module for module in modules if 0 < module < 1 << 63 and stored.module_name(module)), None
    )


def _of_module(rows: Iterable[Row], module: int) -> set[Row]:
    return {row for row in rows if module in map(module_of, numbers_in(row))}


def _kept_rows(
    stored: Stored, table: str, relation: Relation, pattern: Row
) -> Callable[[], Iterator[Row]]:
    """Gives the matching rows of the relation's table."""
    tests, values = ["1"], []
    for column, value in zip(relation.columns, pattern, strict=True):
        if value is not None:
            tests.append(f"{quote(column.name)} = ?")
            values.append(ENCODE[column.primitive](value) if column.primitive in ENCODE else value)
    sql = f"SELECT * FROM main.{quote(table)} WHERE {' AND '.join(tests)}"
    width = len(relation.columns)
    return lambda: (
        convert_rows(relation, [row[:width]], DECODE)[0]
        for row in stored.connection.execute(sql, values)
    )
