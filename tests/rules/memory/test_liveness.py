"""Liveness of memory, block by block."""

from shader_tools import analysed, assembly

from shaderfacts import read_relation

VARIABLES = "\n".join(f"%{name} = OpVariable %local_int Function" for name in "ABCDE")
THREE_BLOCKS = """
    OpStore %A %c0
    OpStore %B %c0
    OpStore %C %c0
    OpStore %D %c0
    OpStore %E %c0
    %a = OpLoad %int %A
    OpBranch %second
    %second = OpLabel
    %b = OpLoad %int %B
    OpStore %C %c1
    %c = OpLoad %int %C
    OpStore %D %c1
    OpBranch %third
    %third = OpLabel
    %d = OpLoad %int %D
    %e = OpLoad %int %E"""
LOOP = """
    OpStore %A %c0
    OpStore %B %c0
    OpStore %C %c0
    OpBranch %head
    %head = OpLabel
    %a = OpLoad %int %A
    OpLoopMerge %done %latch None
    OpBranchConditional %either %latch %done
    %latch = OpLabel
    OpStore %A %c1
    OpStore %C %c1
    %c = OpLoad %int %C
    OpBranch %head
    %done = OpLabel
    %b = OpLoad %int %B"""


def liveness(folder, body):
    """What is live after each block, and the dead writes, by the names of blocks and variables."""
    db = analysed(folder, {"case.spvasm": assembly(body, variables=VARIABLES)})
    names, live = dict(db.execute("SELECT id, name FROM name")), {}
    for block, piece in read_relation(db, "live_out"):
        live.setdefault(names[block], set()).add(names[piece])
    dead = db.execute(
        "SELECT block, deref FROM dead_write JOIN instruction ON instruction = write"
    ).fetchall()
    return live, {(names[block], names[deref]) for block, deref in dead}


def test_three_blocks_in_a_row(tmp_path):
    live, dead = liveness(tmp_path, THREE_BLOCKS)
    assert live == {"entry": {"B", "E"}, "second": {"D", "E"}}
    assert dead == {("entry", "C"), ("entry", "D")}


def test_liveness_goes_round_a_loop(tmp_path):
    live, dead = liveness(tmp_path, LOOP)
    assert live == {"entry": {"A", "B"}, "head": {"B"}, "latch": {"A", "B"}}
    assert dead == {("entry", "C")}
