"""Which value reaches each load, and where phis stand."""

import pytest
from shader_tools import analysed, assembly

from shaderfacts import read_relation

DIAMOND = """
    {before}
    OpSelectionMerge %join None
    OpBranchConditional %either %left %right
    %left = OpLabel
    {left}
    OpBranch %join
    %right = OpLabel
    {right}
    OpBranch %join
    %join = OpLabel
    {after}"""
BRANCH_IN_A_LOOP = """
    OpStore %x %c0
    OpBranch %head
    %head = OpLabel
    OpLoopMerge %done %join None
    OpBranchConditional %either %body %done
    %body = OpLabel
    OpSelectionMerge %meet None
    OpBranchConditional %either %left %meet
    %left = OpLabel
    OpStore %x %c1
    OpBranch %meet
    %meet = OpLabel
    OpBranch %join
    %join = OpLabel
    OpBranch %head
    %done = OpLabel
    %seen = OpLoad %int %x"""
LOAD = "%seen = OpLoad %int %x"


def diamond(before="", left="", right="", after=LOAD):
    return DIAMOND.format(before=before, left=left, right=right, after=after)


def values(folder, body, initializer=""):
    """What reaches `%seen`, and each placed phi's inputs; a phi goes by its block's name."""
    variables = f"%x = OpVariable %local_int Function {initializer}"
    db = analysed(folder, {"case.spvasm": assembly(body, variables=variables)})
    names = dict(db.execute("SELECT id, name FROM name"))
    names |= {value: "undef" for value, _ in read_relation(db, "undefined_value")}
    names |= {phi: f"phi in {names[block]}" for phi, block, _ in read_relation(db, "placed_phi")}
    phis = {}
    for phi, predecessor, value in read_relation(db, "incoming"):
        phis.setdefault(names[phi], {})[names[predecessor]] = names[value]
    rows = read_relation(db, "reaching_value")
    return [names[value] for load, _, value in rows if names[load] == "seen"], phis


@pytest.mark.parametrize(
    ("body", "value"),
    [
        (f"OpStore %x %c1\nOpStore %x %c2\n{LOAD}\nOpStore %x %c3", "c2"),
        (diamond(before="OpStore %x %c1"), "c1"),
        (diamond(), "undef"),
        (diamond("OpStore %x %c1", left="OpStore %x %c2", right=LOAD, after=""), "c1"),
        (diamond(left="OpStore %x %c1", after=f"OpStore %x %c3\n{LOAD}"), "c3"),
    ],
    ids=["latest store", "dominating store", "no store", "other arm", "join that is not read"],
)
def test_one_value_reaches_without_a_phi(tmp_path, body, value):
    assert values(tmp_path, body) == ([value], {})


def test_two_stores_meet_in_a_phi(tmp_path):
    found = values(tmp_path, diamond(left="OpStore %x %c1", right="OpStore %x %c2"))
    assert found == (["phi in join"], {"phi in join": {"left": "c1", "right": "c2"}})


@pytest.mark.parametrize(("initializer", "value"), [("", "undef"), ("%c3", "c3")])
def test_a_path_with_no_store_brings_the_first_value(tmp_path, initializer, value):
    _, phis = values(tmp_path, diamond(left="OpStore %x %c1"), initializer)
    assert phis == {"phi in join": {"left": "c1", "right": value}}


def test_phis_stand_on_the_iterated_frontier(tmp_path):
    assert values(tmp_path, BRANCH_IN_A_LOOP) == (
        ["phi in head"],
        {
            "phi in head": {"entry": "c0", "join": "phi in meet"},
            "phi in meet": {"left": "c1", "body": "phi in head"},
        },
    )
