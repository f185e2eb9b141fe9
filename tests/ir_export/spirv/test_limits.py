"""Depth that Python's stack could not hold is handled, and what is past a limit is refused."""

import pytest
from shader_tools import analysed
from spirv_words import export, module, split

from shaderfacts import BadInput
from shaderfacts.ir_export.facts import MOST_BYTES, MOST_NESTING
from shaderfacts.ir_export.spirv.binary import reader

DEEP = 1020  # Past Python's limit on recursion, and within SPIR-V's on nesting.
TWO_STORES = "OpStore %out %c1\n{}\nOpStore %out %c2"


def nested_loops(depth):
    opening = """OpBranch %head{0}
        %head{0} = OpLabel
        OpLoopMerge %done{0} %latch{0} None
        OpBranchConditional %either %body{0} %done{0}
        %body{0} = OpLabel"""
    closing = "OpBranch %latch{0}\n%latch{0} = OpLabel\nOpBranch %head{0}\n%done{0} = OpLabel"
    return nested(opening, closing, depth)


def nested_branches(depth):
    opening = """OpSelectionMerge %join{0} None
        OpBranchConditional %either %then{0} %join{0}
        %then{0} = OpLabel"""
    return nested(opening, "OpBranch %join{0}\n%join{0} = OpLabel", depth)


def nested(opening, closing, depth):
    levels = range(depth)
    body = "\n".join([*map(opening.format, levels), *map(closing.format, reversed(levels))])
    return module(TWO_STORES.format(body))


def nested_calls(depth):
    function = """%f{} = OpFunction %void None %action
        %start{} = OpLabel
        {}
        OpReturn
        OpFunctionEnd"""
    bodies = [f"%call{n} = OpFunctionCall %void %f{n + 1}" for n in range(depth)] + [""]
    functions = "\n".join(function.format(n, n, body) for n, body in enumerate(bodies))
    return module(TWO_STORES.format("%call = OpFunctionCall %void %f0"), functions=functions)


def nested_types(depth):
    types = "".join(f"%t{n + 1} = OpTypeStruct %t{n}\n" for n in range(depth))
    declarations = f"""%t0 = OpTypeStruct %int\n{types}
        %deep = OpTypePointer Private %t{depth}
        %nothing = OpConstantNull %t{depth}
        %g = OpVariable %deep Private %nothing"""
    body = f"%core = OpAccessChain %private_int %g {'%c0 ' * (depth + 1)}\n%x = OpLoad %int %core"
    return module(TWO_STORES.format(body), declarations=declarations)


@pytest.mark.parametrize(
    ("make", "depth"),
    [(nested_branches, DEEP), (nested_calls, DEEP), (nested_types, 200), (nested_loops, 100)],
)
def test_a_dead_write_is_found_across_deep_nesting(tmp_path, make, depth):
    db = analysed(tmp_path, {"deep.spv": make(depth)})
    assert db.execute("SELECT error FROM modules").fetchall() == [(None,)]
    assert db.execute("SELECT reason FROM dead_writes").fetchall() == [("overwritten",)]


def test_nesting_up_to_the_limit():
    assert len(export(nested_loops(MOST_NESTING)).facts["loop_construct"]) == MOST_NESTING
    assert len(export(nested_types(DEEP)).facts["deref_member"]) > DEEP


@pytest.mark.parametrize("make", [nested_loops, nested_types])
def test_nesting_past_the_limit(make):
    with pytest.raises(BadInput, match=f"deeper than the limit of {MOST_NESTING}"):
        export(make(MOST_NESTING + 1))


def test_too_many_bytes():
    with pytest.raises(BadInput, match=f"limit of {MOST_BYTES}"):
        export(module().ljust(MOST_BYTES + 4, b"\0"))


def test_too_many_instructions(monkeypatch):
    count = len(split(data := module())[1])
    monkeypatch.setattr(reader, "MOST_INSTRUCTIONS", count)
    export(data)
    monkeypatch.setattr(reader, "MOST_INSTRUCTIONS", count - 1)
    with pytest.raises(BadInput, match=f"limit of {count - 1} instructions"):
        export(data)
