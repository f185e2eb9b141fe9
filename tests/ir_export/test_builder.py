"""The fact builder has the relations that the rules declare, and keeps ids within their range."""

import pytest

from shaderfacts import BadInput
from shaderfacts.analyses.library import RULES
from shaderfacts.datalog.check.program import load_program
from shaderfacts.ir_export.builder import FactBuilder
from shaderfacts.ir_export.facts import FIRST_LOCAL_ID, LOCAL_MASK, module_id
from shaderfacts.ir_export.schema import Relations

MODULE = module_id(3)


def test_its_relations_and_columns_are_those_of_the_rules():
    in_python = {"number": "int", "symbol": "str"}
    declared = {
        name: ", ".join(in_python.get(column.type, column.type) for column in relation.columns)
        for name, relation in load_program([RULES.with_name("facts.dl")]).relations.items()
    }
    assert Relations.__annotations__ == {
        name: f"list[tuple[{columns}]]" for name, columns in declared.items()
    }
    assert FactBuilder(MODULE, "nir").rows().keys() == declared.keys()


@pytest.mark.parametrize("first_code_id", [None, 100])
def test_ids_end_with_the_local_ids(first_code_id):
    ids = FactBuilder(MODULE, "nir", first_code_id).code_ids
    first = first_code_id or FIRST_LOCAL_ID
    assert ids.take(LOCAL_MASK - first) == MODULE + first
    assert ids.take() == MODULE + LOCAL_MASK
    with pytest.raises(BadInput, match="past the limit"):
        ids.take()


def test_ids_set_aside_stay_below_the_code():
    ids = FactBuilder(MODULE, "nir", FIRST_LOCAL_ID + 1).other_ids
    assert ids.take() == MODULE + FIRST_LOCAL_ID
    with pytest.raises(BadInput, match=r"past the limit of 1$"):
        ids.take()
