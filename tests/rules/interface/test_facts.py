"""Facts and relations that lead from one id to another."""

import pytest
from shader_tools import analysed

import shaderfacts

SHADER = """#version 450
layout(constant_id = 0) const int SIZE = 4;
layout(binding = 0) uniform Params { int a; ivec2 b; } p;
layout(binding = 1) buffer Data { int data[]; };
void main() {
    int table[SIZE];
    int copy = p.a;
    gl_Position.x = (copy + p.b.y) ^ (p.b.y + p.a);
    table[0] = (p.a - p.b.x) & (p.b.x - p.a);
    int before = data[0];
    data[p.a] = 1;
    gl_Position.y = before | data[0];
}
"""


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return analysed(tmp_path_factory.mktemp("facts"), {"a.vert": SHADER})


def test_a_deref_leads_to_its_line(db):
    found = dict(db.execute("SELECT name, line FROM deref JOIN instructions ON id = deref"))
    assert (found["p.a"], found["p.b"], found["p.b.x"], found["data[p.a]"]) == (7, 8, 9, 11)


def test_a_built_in_in_a_block_and_a_length_that_is_a_constant(db):
    names = "SELECT builtin.name, name.name FROM builtin JOIN name ON id = variable"
    assert db.execute(names).fetchall() == [("Position", "gl_Position")]
    lengths = "SELECT name FROM length_constant JOIN name ON id = constant"
    assert db.execute(lengths).fetchall() == [("SIZE",)]


def test_equal_values(db):
    leader = dict(shaderfacts.read_relation(db, "equal_value"))
    operands = db.execute(
        "SELECT op, min(value), max(value) FROM instruction JOIN operand USING (instruction)"
        " WHERE op IN ('ixor', 'iand', 'ior') GROUP BY instruction"
    )
    assert {op: leader[a] == leader[b] for op, a, b in operands} == {
        "ixor": True,
        "iand": False,
        "ior": False,
    }


def test_foreign_keys_lead_to_the_one_key_of_their_table(db):
    keys = [key for table in db.tables for key in table.foreign_keys]
    targets = {(key.table, key.column): key.other_table for key in keys}
    assert (targets["store", "deref"], targets["instruction", "type"]) == ("deref", "listing")
    assert all(db[key.other_table].pks == [key.other_column] for key in keys)
    for table in ("load", "store", "operand", "source_line", "capability", "stage_variable"):
        assert db[table].count and not db.execute(f"PRAGMA foreign_key_check({table})").fetchall()
