"""Rules and passes that ask for new code."""

import struct

import pytest
from rewriter.rewriting import Code, glsl, optimised, outcome
from shader_tools import assemble

import shaderfacts
from shaderfacts import BadInput, Use
from shaderfacts.analyses.user_rules.files import RuleFile
from shaderfacts.rewriter.registry import PASSES

WORDS = """.decl of(v: Value, op: symbol, x: Value, y: Value) of(v, op, x, y) :- \
instruction(v, _, op, _, _), operand(v, 0, x), operand(v, 1, y).
"""


@pytest.fixture
def rules(tmp_path):
    """The first is on line 2."""

    def write(*lines):
        (tmp_path / "mine.dl").write_text(WORDS + "\n".join(lines))
        return (RuleFile(tmp_path / "mine.dl"),)

    return write


def rule(op, expression, more=""):
    uses = expression.replace("X", "$Use(x)").replace("Y", "$Use(y)")
    return f'rewrite_to(v, {uses}) :- of(v, "{op}", x, y), x != 0, y != 0{more}.'


def test_a_constant_takes_its_type_and_fills_a_vector(rules):
    own = rules(rule("fdiv", '$Binary("fmul", X, $Float(1.0 / c))', ", float_literal(y, 0, c)"))
    code = optimised(glsl("r.x = u.x / 4.0; r.v = u.v / vec4(4.0);"), rules=own)
    scalar, vector = (code.defined[product.args[1]] for product in code.all("FMul"))
    assert struct.pack("<I", *scalar.args) == struct.pack("<f", 0.25)
    assert vector.args == [scalar.result] * 4 and not code.count("FDiv")


@pytest.mark.parametrize(
    ("body", "op", "expression", "made"),
    [
        ("r.n = u.n % a.n;", "smod", '$Binary("umod", X, Y)', "Bitcast Bitcast UMod Bitcast"),
        (
            "r.v = pow(u.v, a.v);",
            "pow",
            '$Ternary("select", $Binary("flt", X, $Integer(0)), $Float(0.5), Y)',
            "FOrdLessThan Select",
        ),
        (
            "r.x = u.x / a.x;",
            "fdiv",
            '$Unary("s2f", $Binary("shl", $Unary("f2s", X), $Unary("bitcast", Y)))',
            "ConvertFToS Bitcast ShiftLeftLogical ConvertSToF",
        ),
        (
            "r.v = u.v * a.x;",
            "vector_times_scalar",
            '$Ternary("select", $Binary("flt", Y, $Binary("dot", X, X)), X, $Integer(1))',
            "Dot FOrdLessThan CompositeConstruct Select",
        ),
    ],
)
def test_a_tree_becomes_valid_code(rules, body, op, expression, made):
    ops = optimised(glsl(body), "", rules=rules(rule(op, expression))).ops
    assert made in " ".join(ops)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ('$Binary("iadd", X, Y)', "`iadd`: it cannot give `float32`"),
        ('$Binary("fmul", X, $Binary("flt", X, Y))', "`flt`: it cannot give `float32`"),
        ('$Unary("s2f", X)', "cannot make `float32` of `float32`"),
        ('$Unary("s2f", $Integer(1))', "constants alone"),
        ('$Unary("fmul", X)', "takes 2"),
        ('$Unary("fnegg", X)', "did you mean `fneg`"),
        ("$Float(10.0 ^ 60.0)", "does not fit `float32`"),
        ('$Unary("fneg", $Use(v))', "does not dominate"),
        ("$Use(5)", "5 is no value"),
    ],
)
def test_what_does_not_fit_is_refused_with_its_tuple(rules, expression, cause):
    result = outcome(glsl("r.x = u.x / u.y;"), rules=rules(rule("fdiv", expression)))
    assert isinstance(result, BadInput)
    assert "mine.dl:2 derives rewrite_to(%" in str(result) and cause in str(result)


def test_the_first_rule_wins_and_each_is_counted(rules):
    own = rules(
        rule("fdiv", '$Binary("fsub", X, Y)', ", float_literal(y, 0, _)"),
        rule("fdiv", '$Binary("fadd", X, Y)'),
        rule("pow", "X"),
    )
    result = outcome(glsl("r.x = u.x / 3.0; r.y = u.x / u.y; a.x = u.y / u.x;"), rules=own)
    assert dict(result.uses) == {"mine.dl:2": 1, "mine.dl:3": 2, "mine.dl:4": 0}
    assert [made.name for made in Code(result.data).stored()] == ["OpFSub", "OpFAdd", "OpFAdd"]


def test_rules_see_what_inlining_exposes_and_what_they_made(rules):
    own = rules(
        rule("fdiv", '$Binary("pow", X, Y)', ", float_literal(y, 0, _)"),
        rule("pow", '$Binary("fmax", X, Y)'),
    )
    data = glsl("r.x = part(u.x, 3.0);", "float part(float p, float q) { return p / q; }")
    assert dict(outcome(data, rules=own).uses) == {"mine.dl:2": 1, "mine.dl:3": 1}
    assert dict(outcome(data, "", rules=own).uses) == {"mine.dl:2": 0, "mine.dl:3": 0}


def test_a_rule_file_is_a_step(rules, cli, tmp_path):
    rules(rule("fdiv", '$Binary("fmul", X, Y)', ", float_literal(y, 0, _)"))
    (tmp_path / "a.spv").write_bytes(glsl("float c = 3.0; r.x = u.x / c;"))
    for passes, said in ("mine.dl,to-ssa", "0 uses"), ("to-ssa, mine.dl", "1 use"):
        ran = cli("optimize", tmp_path / "a.spv", "-o", "b.spv", "--passes", passes)
        assert f"mine.dl:2: {said}" in ran.out, ran.err


@pytest.mark.parametrize(
    ("lines", "remark"),
    [
        (
            [rule("imul", '$Binary("iadd", X, Y)'), rule("iadd", '$Binary("imul", X, Y)')],
            "mine.dl:2 and mine.dl:3 undo each other",
        ),
        (
            [rule("ushr", '$Binary("udiv", X, $Integer(8))', ", constant(y, 0, 3)")],
            "and mine.dl:2 undo each other",
        ),
        ([rule("imul", '$Binary("imul", Y, X)')], "mine.dl:2 did not settle in 32 rounds"),
        (
            [rule("imul", '$Binary("iadd", $Binary("imul", X, Y), $Binary("imul", Y, X))')],
            "mine.dl:2 kept adding code",
        ),
    ],
)
def test_rules_that_do_not_settle_are_named(rules, lines, remark):
    data = glsl("r.n = u.n * a.n; b.n = int(uint(u.n) >> 3);")
    result = outcome(data, "" if "adding" in remark else None, rules=rules(*lines))
    assert len(result.remarks) == 1 and remark in result.remarks[0]


def test_a_rule_that_asks_for_what_stands_settles_at_once(rules):
    result = outcome(glsl("r.n = u.n * a.n;"), rules=rules(rule("imul", '$Binary("imul", X, Y)')))
    assert (dict(result.uses), result.remarks) == ({"mine.dl:2": 0}, ())


def test_a_users_own_names_still_win(rules):
    own = rules(
        ".type Tree = Use {n: number} | Leaf {}\n.decl mine(t: Tree) mine($Use(1)).",
        rule("fdiv", "$Float(2.0)", ", mine($Use(1))"),
    )
    assert optimised(glsl("r.x = u.x / u.y;"), rules=own).stored_words() == [0x40000000]


def test_a_pass_in_python_makes_constants_and_instructions(monkeypatch):
    monkeypatch.setattr("shaderfacts.rewriter.registry.PASSES", known := {})

    @shaderfacts.rewrite("halve", reads=["instruction", "operand"])
    def halve(module, facts):
        (value,) = (row[0] for row in facts["instruction"] if row[2] == "fdiv")
        x = next(row[2] for row in facts["operand"] if row[0] == value)
        return shaderfacts.rewrite_to(module, value, (op, ("fneg", Use(x)), 0.5))

    monkeypatch.setitem(PASSES, "halve", known["halve"])
    data, op = glsl("r.x = u.x / -2.0;"), "fmul"
    assert "FNegate FMul" in " ".join(optimised(data, "halve").ops)
    op = "imul"
    with pytest.raises(BadInput, match=r"a pass rewrites %\d+ to \$Binary\(.imul"):
        shaderfacts.optimize(data, ["halve"])


RECIPROCAL = rule("fdiv", '$Binary("fmul", X, $Float(1.0 / c))', ", float_literal(y, 0, c)")
SHIFT = rule("sdiv", '$Binary("sshr", X, $Integer(3))')
KEEP = rule("fmul", "X")
EARLIER = 'rewrite_to(v, $Use(w)) :- of(v, "fmul", _, _), of(w, "fmul", _, _), w < v.'
UNWRITTEN = """rewrite_to(v, $Binary("isub", $Use(s), $Use(s))) :- \
of(v, "imul", _, _), instruction(s, _, _, "undef", _)."""
FLUSHING = """#extension GL_EXT_spirv_intrinsics : enable
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4465], 4460, 32);"""


@pytest.mark.parametrize(
    ("body", "before", "line", "verdict"),
    [
        ("r.v = u.v / vec4(4.0);", "", RECIPROCAL, "proved"),
        ("r.x = u.x / 3.0;", "", RECIPROCAL, "when `u.x` = "),
        ("r.v = u.v / vec4(2.0, 2.0, 4.0, 2.0);", "", RECIPROCAL, "in component 2"),
        ("r.x = u.x + 0.0;", "", rule("fadd", "X"), "gives -0.0 instead of 0.0 when `u.x` = -0.0"),
        ("r.x = u.x * 1.0;", "", KEEP, "proved"),
        ("r.x = u.x * 1.0;", FLUSHING, KEEP, "0.0 when `u.x` = "),
        ("r.n = u.n / 8;", "", SHIFT, "when `u.n` = -"),
        ("if (u.n > 0) r.n = u.n / 8;", "", SHIFT, "proved"),
        ("for (int i = 0; i < u.n; i++) r.n += i / 8;", "", SHIFT, "proved"),
        ("int i = 1; while (i != u.n) { r.n += i / 8; i *= 3; }", "", SHIFT, "not known whether"),
        ("r.x = pow(u.x, 2.0);", "", rule("pow", '$Binary("fmul", X, X)'), "`pow` is not modelled"),
        (
            "r.n = u.n * a.n;",
            "",
            rule("imul", '$Binary("isub", $Binary("imul", Y, X), $Integer(0))', ", x < y"),
            "proved",
        ),
        ("r.n = u.n * 0;", "", rule("imul", '$Binary("sdiv", Y, X)'), "undefined behaviour"),
        ("r.n = u.n % 8;", "", rule("smod", "$Integer(0)"), "that is wrong"),
        ("r.n = u.n % 8;", "", rule("smod", '$Binary("srem", X, Y)'), "when `u.n` = -"),
        (
            "r.n = u.n * 0;",
            "",
            rule("imul", '$Binary("imul", $Binary("srem", X, X), Y)'),
            "behaviour",
        ),
        (
            "r.n = bitfieldExtract(u.n, 4, 0);",
            "",
            rule("bit_field_sextract", "$Integer(0)"),
            "proved",
        ),
        ("int s; r.n = u.n * 0; r.k[0] = s;", "", UNWRITTEN, "not known whether"),
        ("r.x = u.x * u.y; r.y = u.x * u.y;", "", EARLIER, "proved"),
        (
            "r.x = u.x * u.y; precise float p = u.x * u.y; r.y = p;",
            "",
            EARLIER,
            "not known whether",
        ),
        (
            "int s = u.n << a.n; r.n = s & (uint(a.n) < 32u ? -1 : 0);",
            "",
            rule("iand", "X"),
            "that is wrong",
        ),
    ],
)
def test_a_proof_decides(rules, body, before, line, verdict):
    data = outcome(glsl(body, before), "to-ssa").data if line is UNWRITTEN else glsl(body, before)
    result = outcome(data, "", rules=rules(line), prove=True)
    if isinstance(result, BadInput):
        assert "mine.dl:2 derives" in str(result) and "that is wrong" in str(result)
        assert verdict in str(result)
    elif verdict == "proved":
        assert result.uses == (("mine.dl:2", 1),) and not result.remarks
    else:
        assert result.uses == (("mine.dl:2", 0),) and verdict in result.remarks[0]


@pytest.mark.parametrize(
    ("body", "before", "line"),
    [
        ("r.v.x = 1.0; r.v = u.v;", "", "remove_instruction(s) :- dead_write(s, _, _)."),
        (
            "r.n = 1; w.n + 1;",
            "layout(binding = 4) volatile buffer W { int n; } w;",
            'remove_instruction(s), remove_instruction(v) :- of(s, "iadd", v, _).',
        ),
    ],
)
def test_a_proof_removes_no_more_than_the_passes_would(rules, body, before, line):
    result = outcome(glsl(body, before), "", rules=rules(line), prove=True)
    assert "may have effects" in result.remarks[0]


def test_single_edits_are_proved_too(rules):
    data = glsl("r.n = (u.n + a.n) - u.n; r.x = u.x;")
    edit = 'replace_value(v, k) :- of(v, "isub", s, _), of(s, "iadd", {}).'
    assert not optimised(data, rules=rules(edit.format("_, k")), prove=True).count("ISub")
    assert "that is wrong" in str(outcome(data, rules=rules(edit.format("k, _")), prove=True))
    removal = 'remove_instruction(s), remove_instruction(v) :- store(s, d, v, _), name(d, "r.x").'
    result = outcome(data, "", rules=rules(removal), prove=True)
    assert result.data == data and "may have effects" in result.remarks[0]


CONVERSIONS = """
    OpCapability Shader
    OpCapability Float16
    OpCapability Kernel
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %in %out
    OpExecutionMode %main OriginUpperLeft
    {decoration}
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %half = OpTypeFloat 16
    %input = OpTypePointer Input %float
    %output = OpTypePointer Output %float
    %in = OpVariable %input Input
    %out = OpVariable %output Output
    %main = OpFunction %void None %signature
    %start = OpLabel
    %x = OpLoad %float %in
    %first = OpFConvert %half %x
    %second = OpFConvert %half %x
    %negative = OpFNegate %half %second
    %again = OpFNegate %half %negative
    %sum = OpFAdd %half %first %again
    %wide = OpFConvert %float %sum
    OpStore %out %wide
    OpReturn
    OpFunctionEnd
"""


@pytest.mark.parametrize(
    ("decoration", "is_proved"),
    [
        ("", True),
        ("OpDecorate %second FPRoundingMode RTZ", False),
        ("OpDecorate %negative FPFastMathMode NSZ", False),
    ],
)
def test_a_proof_heeds_how_an_operand_is_computed(rules, decoration, is_proved):
    line = """rewrite_to(again, $Use(first)) :- of(_, "fadd", first, again)."""
    data = assemble(CONVERSIONS.format(decoration=decoration))
    result = outcome(data, "", rules=rules(line), prove=True)
    assert result.uses == (("mine.dl:2", int(is_proved)),)
