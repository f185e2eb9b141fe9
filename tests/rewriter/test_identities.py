"""z3 proves every match of every shipped identity, and each rule matches at each width."""

import re
from itertools import product

import pytest
from shader_tools import ROOT, assemble, assembly

from shaderfacts.rewriter.driver.pipeline import PASSES, Options, optimize_modules
from shaderfacts.rewriter.expressions.building import with_types
from shaderfacts.rewriter.expressions.matches import MATCHES
from shaderfacts.rewriter.expressions.trees import from_row
from shaderfacts.rewriter.passes.requests.proofs import Proofs, proof_reads
from shaderfacts.rewriter.registry import Pass

ARITHMETIC = "IAdd ISub IMul UDiv SDiv UMod SMod SRem BitwiseAnd BitwiseOr BitwiseXor".split()  # noqa: SIM905
SHIFTS = ["ShiftLeftLogical", "ShiftRightLogical", "ShiftRightArithmetic"]
EXTREMES = [f"ExtInst {{}} %glsl {name}" for name in ("SMin", "SMax", "UMin", "UMax")]
ORDERS = ["LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual"]
COMPARISONS = ["IEqual", "INotEqual", *(sign + order for sign in "SU" for order in ORDERS)]
CHAINS = [
    *product(["IAdd", "ISub"], repeat=2),
    *((op, op) for op in ("IMul", "BitwiseAnd", "BitwiseOr", "BitwiseXor", *SHIFTS)),
]


class Text:
    """A shader in which `%x` and `%y` may be anything."""

    def __init__(self, width):
        self.width, self.lines, self.constants = width, [], {}

    def number(self, value, type_="%u"):
        value = value % (1 << self.width) if type_ == "%u" else value
        return self.constants.setdefault((type_, str(value)), f"%k{len(self.constants)}")

    def op(self, name, *operands, type_="%u"):
        head = name.format(type_) if "{}" in name else f"{name} {type_}"
        self.lines.append(f"%r{len(self.lines)} = Op{head} {' '.join(operands)}")
        return f"%r{len(self.lines) - 1}"

    def module(self):
        width = self.width
        types = f"%u = OpTypeInt {width} 0\n"
        floats = f"%f = OpTypeFloat {width}\n%fv = OpTypeVector %f 2\n"
        types += floats if width > 8 else "%s = OpTypeInt 8 1\n"
        types += "%x = OpSpecConstant %u 5\n%y = OpSpecConstant %u 6\n"
        types += "%p = OpSpecConstantTrue %bool\n%yes = OpConstantTrue %bool\n"
        types += "%no = OpConstantFalse %bool\n"
        types += "".join(f"{id_} = OpConstant {t} {n}\n" for (t, n), id_ in self.constants.items())
        names = ("Int8", "Int16", "Int64", "Float16", "Float64")
        capabilities = "".join(f"OpCapability {name}\n" for name in names)
        capabilities += '%glsl = OpExtInstImport "GLSL.std.450"'
        body = "\n".join(self.lines)
        return assemble(assembly(body, capabilities=capabilities, declarations=types))


def patterns(width):
    text = Text(width)
    op, number, top = text.op, text.number, 1 << width - 1
    for name in (*ARITHMETIC, *SHIFTS, *EXTREMES, *COMPARISONS):
        type_ = "%bool" if name in COMPARISONS else "%u"
        op(name, "%x", "%x", type_=type_)
        for value in (0, 1, -1, top):
            op(name, "%x", number(value), type_=type_)
            op(name, number(value), "%x", type_=type_)
    for name, exponent in product(("UDiv", "UMod"), range(width)):
        op(name, "%x", number(1 << exponent))
    for (inner, outer), (m, n) in product(
        CHAINS, [(3, 4), (-1, top), (top - 1, 5), (width - 1, 1)]
    ):
        op(outer, op(inner, "%x", number(m)), number(n))
    for inner, outer in product(("IAdd", "ISub"), repeat=2):
        for other in ("%x", "%y"):
            op(outer, op(inner, "%x", "%y"), other)
            op(outer, other, op(inner, "%x", "%y"))
    for name in ("Not", "SNegate"):
        op(name, op(name, "%x"))
    for name in COMPARISONS:
        op("LogicalNot", op(name, "%x", "%y", type_="%bool"), type_="%bool")
    truths = ("%p", "%yes", "%no")
    for name, a, b in product(("LogicalAnd", "LogicalOr", "LogicalEqual"), truths, truths):
        op(name, a, b, type_="%bool")
    negation = op("LogicalNot", "%p", type_="%bool")
    op("LogicalNot", negation, type_="%bool")
    for condition, a in product((*truths, negation), ("%x", "%y")):
        op("Select", condition, a, "%y")
    for a, b in product(truths, repeat=2):
        op("Select", "%p", a, b, type_="%bool")
    op("Bitcast", "%x")
    op("Bitcast", op("Bitcast", "%x", type_="%f" if width > 8 else "%s"))
    if width > 8:
        real = op("Bitcast", "%x", type_="%f")
        op("FNegate", op("FNegate", real, type_="%f"), type_="%f")
        for name, value in product(("FAdd", "FSub", "FMul", "FDiv"), ("0", "-0.0", "1", "-1")):
            op(name, real, number(value, "%f"), type_="%f")
            op(name, number(value, "%f"), real, type_="%f")
        pair = op("CompositeConstruct", real, real, type_="%fv")
        op("VectorTimesScalar", pair, number("1", "%f"), type_="%fv")
    return text.module()


@pytest.mark.parametrize("width", [8, 16, 32, 64])
def test_every_identity_is_proved(width, monkeypatch):
    proved = set()

    def prove(module, facts):
        proofs = Proofs(module, facts)
        for value, _, rule, text in facts[MATCHES]:
            request = f"{rule} on {module.text(value)}"
            assert proofs.allow(request, with_types(module, value, from_row(text))), (
                proofs.undecided
            )
            proved.add(int(rule.partition(":")[2]))
        return 0

    options = Options(("prove",), prove=True)
    monkeypatch.setitem(PASSES, "prove", Pass("prove", (MATCHES, *proof_reads(options)), prove, ""))
    (result,) = optimize_modules([patterns(width)], options)
    assert not result.warnings
    lines = (ROOT / "rules/rewriting/values/identities.dl").read_text().splitlines()
    rules = {number for number, line in enumerate(lines, 1) if line.startswith("rewrite_to(")}
    of_floats = {number for number in rules if re.search('by_float|"fneg"', lines[number - 1])}
    assert proved == (rules - of_floats if width == 8 else rules)
