"""Loops in the shapes that glslang does not write."""

import pytest
from shader_tools import analysed, assemble, assembly

from shaderfacts.ir_export.spirv.tools import validate

# Slang wraps the body in a switch, and tests with a break.
SLANG = """
OpStore %i %c0
OpBranch %header
%header = OpLabel
OpLoopMerge %done %latch None
OpBranch %wrapper
%wrapper = OpLabel
OpSelectionMerge %stepping None
OpSwitch %c0 %test
%test = OpLabel
{before}
%now = OpLoad %int %i
%more = OpSLessThan %bool %now %c3
OpSelectionMerge %body None
OpBranchConditional %more %body %leave
%body = OpLabel
OpStore %out %now
OpBranch %stepping
%stepping = OpLabel
%next = OpIAdd %int %now %c1
OpStore %i %next
OpBranch %latch
%latch = OpLabel
OpBranch %header
%leave = OpLabel
OpBranch %done
%done = OpLabel
"""
# The update waits for the next iteration, as in Mesa's form of a continue construct.
LATE_UPDATE = """
OpBranch %header
%header = OpLabel
%old = OpPhi %int %c0 %entry %now %latch
%again = OpPhi %bool %false %entry %true %latch
%next = OpIAdd %int %old %c1
%now = OpSelect %int %again %next %old
%more = OpSLessThan %bool %now %many
OpLoopMerge %done %latch None
OpBranchConditional %more %latch %done
%latch = OpLabel
OpStore %out %now
OpBranch %header
%done = OpLabel
"""
ONE_BLOCK = """
OpBranch %header
%header = OpLabel
%now = OpPhi %int %c0 %entry %next %header
OpStore %out %now
%next = OpIAdd %int %now %c1
%more = OpSLessThan %bool %next %c3
OpLoopMerge %done %header None
OpBranchConditional %more %header %done
%done = OpLabel
"""
DECLARATIONS = """
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
%many = OpConstant %int 100000
"""


@pytest.mark.parametrize(
    ("body", "trips", "has_top_test"),
    [
        (SLANG.format(before=""), 3, True),
        (SLANG.format(before="OpStore %out %c1"), 4, False),
        (LATE_UPDATE, 100000, True),
        (ONE_BLOCK, 3, False),
    ],
    ids=["slang", "work before the break", "late update", "one block"],
)
def test_count_and_top_test(tmp_path, body, trips, has_top_test):
    variables = "%i = OpVariable %local_int Function"
    module = assemble(assembly(body, declarations=DECLARATIONS, variables=variables))
    assert validate(module) is None
    db = analysed(tmp_path, {"loop.spv": module})
    assert db.execute("SELECT trip_count FROM loops").fetchall() == [(trips,)]
    assert db.execute("SELECT count(*) FROM top_test").fetchone() == (has_top_test,)
    basic = "SELECT start, step FROM induction_variables WHERE kind = 'basic'"
    assert db.execute(basic).fetchall() == [(0, 1)]
