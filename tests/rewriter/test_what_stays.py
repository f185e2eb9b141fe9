"""What no pass may change, and what happens to a module that cannot be rewritten."""

import struct
import subprocess

import pytest
from rewriter.rewriting import Code, glsl, optimised, outcome
from shader_tools import CASES, assemble, assembly

from shaderfacts import BadInput, rewrite
from shaderfacts.ir_export.spirv.binary.markers import debug_name
from shaderfacts.ir_export.spirv.binary.reader import read_module
from shaderfacts.rewriter.driver.pipeline import PASSES, Options, optimize_modules

HELPER = """float total;
float clip(float p, out float rest) {
    rest = 0.0;
    if (p < 1.0) return p;
    for (int i = 0; i < u.n; i++) if (p < float(i)) return 1.0;
    rest = p - 1.0;
    return sqrt(p);
}"""
BUSY = """float rest;
[[unroll]] for (int i = 0; i < 3; i++) { float part = clip(a.v[i], rest); total += part * rest; }
r.x = total;"""


def line_of(code, op):
    return code.all(op)[0].line.args[1]


def test_floats_are_not_regrouped():
    code = optimised(glsl("float c = 2.0, d = 3.0; r.x = (u.x + c) + d; r.y = (u.y * c) * d;"))
    assert (code.count("FAdd"), code.count("FMul")) == (2, 2)


def test_a_precise_operation_is_not_merged_with_a_plain_one():
    code = optimised(glsl("r.x = u.x * u.y + 1.0; precise float p = u.x * u.y + 1.0; r.y = p;"))
    assert [code.decorations(product) for product in code.all("FMul")] == [set(), {"NoContraction"}]


def test_marks_follow_values_into_copies_and_phis():
    body = """mediump float s = 0.0; mediump float p = u.x;
    [[unroll]] for (int i = 0; i < 2; i++) if (a.k[i] > 0) s += sqrt(p + s);
    r.x = s;"""
    code = optimised(glsl(body))
    marked = code.all("Phi") + code.all("FAdd")
    assert code.all("Phi") and all("RelaxedPrecision" in code.decorations(i) for i in marked)


def test_a_non_uniform_index_stays_marked():
    before = "layout(binding = 7) buffer Many { int n; } many[];"
    body = "int i = a.n; r.n = many[nonuniformEXT(i)].n;"
    code = optimised(glsl(body, before))
    (path,) = [i for i in code.all("AccessChain") if len(i.args) == 3]
    assert "NonUniform" in code.decorations(path) & code.decorations(code.defined[path.args[1]])


def test_a_derivative_is_neither_hoisted_nor_flattened_nor_shared():
    before = "layout(location = 0) in float p; layout(location = 0) out float colour;"
    body = """float s = dFdx(p); if (p > 0.0) s += dFdx(p);
    for (int i = 0; i < u.n; i++) s += dFdy(p);
    colour = s;"""
    code = optimised(glsl(body, before, "frag"))
    assert code.count("DPdx") == 2 and code.in_loop("DPdy")
    assert code.ops.index("BranchConditional") < code.body.index(code.all("DPdx")[1])


def test_the_interface_stays_even_where_it_is_not_used():
    before = """layout(location = 3) in vec4 unread; layout(location = 1) out vec4 unwritten;
    layout(constant_id = 7) const int SIZE = 2;"""

    def interface(code):
        kept = ("OpEntryPoint", "OpVariable", "OpSpecConstant", "OpDecorate", "OpExecutionMode")
        return [str(i) for i in code.module.globals if i.name in kept]

    data = glsl("vec4 t = unread * SIZE; int s = a.n;", before, "frag")
    assert optimised(data).ops == ["Function", "Label", "Return", "FunctionEnd"]
    assert interface(optimised(data)) == interface(Code(data))


def test_lines_stay_with_their_instructions():
    data = glsl(BUSY, HELPER, flags=("-g",))
    before, after = Code(data), optimised(data)
    for op in ("FSub", "FMul", "ExtInst", "ConvertSToF"):
        assert {i.line.args[1] for i in after.all(op)} == {line_of(before, op)}


@pytest.mark.parametrize("flag", ["-g", "-gVS"])
def test_debug_information_does_not_change_the_code(flag):
    data = glsl(BUSY, HELPER, flags=(flag,))
    bare = read_module(data)
    for part in (bare.globals, *(block.body for f in bare.functions for block in f.blocks)):
        part[:] = [instruction for instruction in part if not debug_name(bare, instruction)]
    for function in bare.functions:
        function.before = []
        function.parameters = [p for p in function.parameters if not debug_name(bare, p)]
    assert len(bare.to_bytes()) < len(data)
    assert optimised(data).ops == optimised(bare.to_bytes()).ops


def test_a_select_does_not_keep_what_one_arm_says_of_a_variable():
    data = glsl("int q = u.n, s = 0; if (q != 0) s = q + 1; r.n = s;", flags=("-gV",))
    command = ["spirv-opt", "--ssa-rewrite", "--skip-validation", "-", "-o", "-"]
    lowered = subprocess.run(command, input=data, capture_output=True, check=True).stdout

    def says_sum(code):
        notes = [
            i for i in code.module.instructions() if debug_name(code.module, i) == "DebugValue"
        ]
        return code.all("IAdd")[0].result in [note.args[3] for note in notes]

    after = Code(outcome(lowered).data)
    assert says_sum(Code(lowered)) and after.count("Select") and not says_sum(after)


def test_inlined_code_says_where_it_was_called():
    code = optimised(glsl(BUSY, HELPER, flags=("-gVS",)), "inline")
    site = code.defined[code.all("FSub")[0].scope.args[3]]
    assert debug_name(code.module, site) == "DebugInlinedAt"


def test_the_output_depends_on_the_input_alone():
    modules = [glsl(BUSY, HELPER), glsl("r.n = a.n + a.n;"), glsl(BUSY, HELPER, flags=("-g",))]
    alone = [outcome(data) for data in modules]
    assert optimize_modules(modules[::-1], Options()) == alone[::-1]
    assert [outcome(data, validate=True) for data in modules] == alone


def test_a_module_with_nothing_to_gain_keeps_its_bytes():
    data = glsl("r.n = u.n;", flags=("-g",))
    assert outcome(data) == (data, {}, None, (), ())


def test_the_byte_order_is_kept():
    def swapped(data):
        return struct.pack(f">{len(data) // 4}I", *struct.unpack(f"<{len(data) // 4}I", data))

    data = glsl(BUSY, HELPER)
    assert outcome(swapped(data)).data == swapped(outcome(data).data)


def test_unknown_operands_leave_the_module_unchanged_with_a_warning():
    data = assemble(assembly("OpStore %out %c1\nOpStore %out %c2\nOpNop"))
    data = data.replace(
        struct.pack("I", 1 << 16) + struct.pack("I", 1 << 16 | 253),
        struct.pack("II", 1 << 16 | 65000, 1 << 16 | 253),
    )
    result = outcome(data)
    assert result.data == data
    assert "opcode 65000" in result.warning


def test_validation_names_the_pass_at_fault():
    @rewrite("drops-loads", reads=["load"])
    def drop_loads(module, facts):
        return module.remove(load for load, _ in facts["load"])

    try:
        result = outcome(glsl(BUSY, HELPER), "to-ssa drops-loads fold", validate=True)
    finally:
        del PASSES["drops-loads"]
    assert isinstance(result, BadInput) and "`drops-loads`" in str(result)


@pytest.mark.parametrize("case", sorted(CASES.glob("*.spvasm")), ids=lambda path: path.stem)
def test_assembly_cases_stay_valid(case):
    assert optimised(assemble(case.read_text())).ops


def test_an_input_that_the_validator_refuses_is_not_blamed_on_a_pass():
    data = assemble(assembly("OpStore %out %c1\nOpStore %out %either"))
    result = outcome(data, "dead-writes", validate=True)
    assert result.changes == {"dead-writes": 1}
    assert "refuses the input" in result.warning
