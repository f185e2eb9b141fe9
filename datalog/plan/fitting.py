"""Plans again once the facts are at hand, so that the order of a rule's atoms does not matter."""

import sqlite3
from collections.abc import Mapping, Sequence

from ..schema import Row
from .compiler import compile_plan
from .sizes import Size, size_of_rows, size_of_table
from .steps import Plan, scans


def fit_to_rows(plan: Plan, facts: Mapping[str, Sequence[Row]]) -> Plan:
    relations = plan.program.relations
    sizes = {name: size_of_rows(relations[name], facts.get(name, ())) for name in _measured(plan)}
    return _fitted(plan, sizes)


def fit_to_tables(plan: Plan, connection: sqlite3.Connection) -> Plan:
    sizes = {name: size_of_table(connection, plan.tables[name]) for name in _measured(plan)}
    return _fitted(plan, sizes)


def _fitted(plan: Plan, sizes: Mapping[str, Size]) -> Plan:
    return compile_plan(plan.program, plan.wanted, plan.given, sizes)._replace(tables=plan.tables)


def _measured(plan: Plan) -> Sequence[str]:
    # Measuring reads every row, which a rule of one atom is not worth.
    has_joins = any(len(list(scans(join.orders[0]))) > 1 for join in plan.joins())
    return plan.inputs if has_joins else ()
