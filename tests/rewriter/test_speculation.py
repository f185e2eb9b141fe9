"""What has undefined behaviour for some operands runs only where it ran before."""

import pytest
from rewriter.rewriting import glsl, optimised
from rewriter.valid_programs import FAULTS, is_guarded, loads_in_loops, optimised_file, rows
from shader_tools import assemble, assembly

PUSHED = "layout(push_constant) uniform P { int n, k; float x; int t[4]; } p;"
HOISTABLE = "select op from invariants where in_loop and hoistable"


@pytest.mark.parametrize("name", ["partially_bound.comp", "record.rchit"])
@pytest.mark.parametrize("flags", [(), ("--passes", "hoist-invariants")])
def test_a_descriptor_or_record_is_read_under_its_guard(cli, name, flags):
    code = optimised_file(cli, name, *flags)
    (exp,) = code.all("ExtInst")
    operand = code.defined[exp.args[2]]
    load = operand if operand.name == "OpLoad" else code.defined[operand.args[0]]
    assert load.name == "OpLoad" and is_guarded(code, load)


@pytest.mark.parametrize(
    ("body", "is_hoistable"),
    [
        ("for (int i = 0; i < 4; i++) if (a.k[i] > 0) r.y += exp(u.x);", False),
        ("for (int i = 0; i < p.n; i++) r.y += exp(u.x);", False),
        ("r.x = u.y; for (int i = 0; i < p.n; i++) r.y += exp(u.x);", False),
        ("if (p.k > 0) r.x = u.x; for (int i = 0; i < p.n; i++) r.y += exp(u.x);", False),
        ("for (int i = 0; i < p.n; i++) r.y += exp(float(int(p.x)));", False),
        ("for (int i = 0; i < p.n; i++) r.y += exp(float(uint(p.x)));", False),
        ("r.x = u.x; for (int i = 0; i < p.n; i++) r.y += exp(u.x);", True),
        ("for (int i = 0; i < 4; i++) r.y += exp(float(int(u.x)));", True),
        ("for (int i = 0; i < p.n; i++) if (a.k[i] > 0) r.y += exp(p.x);", True),
    ],
)
def test_only_what_is_surely_there_is_hoistable(tmp_path, body, is_hoistable):
    found = rows(tmp_path, "a.spv", glsl(body, PUSHED), HOISTABLE)
    assert (("exp",) in found) == is_hoistable


def test_the_handle_of_an_image_is_not_loaded_ahead_of_its_guard(tmp_path):
    body = "for (int i = 0; i < 4; i++) if (i > 2) r.v += texelFetch(image, ivec2(i), 0);"
    data = glsl(body, "layout(binding = 5) uniform sampler2D image;")
    assert ("load",) not in rows(tmp_path, "a.spv", data, HOISTABLE)


def test_unswitch_leaves_a_guarded_descriptor_in_its_loop():
    body = "for (int i = 0; i < p.n; i++) if (u.n > 0) r.k[i] = 1;"
    code = optimised(glsl(body, PUSHED), "unswitch")
    assert code.count("LoopMerge") == 1 and len(loads_in_loops(code)) == code.count("Load")


@pytest.mark.parametrize(
    ("setting", "bound", "loops"),
    [
        ("bool c; if (p.n > 0) c = p.k > 0;", "p.n", 1),
        ("bool c = (1 << p.k) > 4;", "p.n", 1),
        ("bool c = (1 << p.k) > 4;", "8", 2),
        ("bool c = p.k + 1 > 4;", "p.n", 2),
    ],
)
def test_unswitch_makes_no_branch_on_what_may_be_undefined(setting, bound, loops):
    body = f"{setting} for (int i = 0; i < {bound}; i++) if (c) r.k[i] = 1;"
    assert optimised(glsl(body, PUSHED), "to-ssa unswitch").count("LoopMerge") == loops


def test_a_guarded_conversion_keeps_its_branch(cli):
    code = optimised_file(cli, "f2s_guard.comp")
    assert is_guarded(code, *code.all("ConvertFToS"))


def test_a_guarded_unsigned_conversion_keeps_its_branch():
    code = optimised(glsl("float v = u.x; uint n = 0; if (v > 0.0) n = uint(v); r.n = int(n);"))
    assert is_guarded(code, *code.all("ConvertFToU"))


def test_a_path_that_may_be_out_of_range_is_not_hoistable(tmp_path):
    text = (FAULTS / "chain_guard.comp").read_text()
    query = """select hoistable from invariants where in_loop and op = 'deref'
               and value in (select instruction from operand where position = 2)"""
    assert rows(tmp_path, "a.comp", text, query) == [(0,)]


@pytest.mark.parametrize(
    ("instruction", "decoration", "class_"),
    [
        ("OpAccessChain %buffer_int %data %c2 %c2", "", "pure"),
        ("OpAccessChain %buffer_int %data %c2 %c3", "", "may_trap"),
        ("OpInBoundsAccessChain %buffer_int %data %c2 %input", "", "may_trap"),
        ("OpPtrAccessChain %buffer_int %in %input", "", "may_trap"),
        ("OpPtrDiff %int %in %out", "", "may_trap"),
        ("OpConvertUToPtr %address %input", "", "may_trap"),
        ("OpBitcast %address %input", "", "may_trap"),
        ("OpCompositeExtract %int %list 2", "", "may_trap"),
        ("OpExtInst %int %glsl SAbs %input", "", "pure"),
        ("OpExtInst %int %glsl SAbs %input", "OpDecorate %it NoSignedWrap", "may_trap"),
    ],
)
def test_the_class_tells_of_undefined_behaviour(tmp_path, instruction, decoration, class_):
    text = assembly(
        f"%it = {instruction}",
        capabilities='%glsl = OpExtInstImport "GLSL.std.450"',
        decorations=f'OpName %it "it"\n{decoration}',
        declarations="""%address = OpTypePointer PhysicalStorageBuffer %int
        %size = OpSpecConstant %int 3
        %List = OpTypeArray %int %size
        %list = OpUndef %List""",
    )
    query = "select class from instruction join name on id = instruction where name = 'it'"
    assert rows(tmp_path, "a.spv", assemble(text, "1.5"), query) == [(class_,)]
