"""Operations on specialisation constants: at their defaults, and when they are fixed."""

import struct

import pytest
from shader_tools import assemble, assembly

from shaderfacts.ir_export.facts import module_id
from shaderfacts.ir_export.spirv import export_spirv, tools
from shaderfacts.ir_export.spirv.specialize import Specializer, Unfit

CAPABILITIES = "\n".join(f"OpCapability {name}" for name in ("Int16", "Int64", "Float64"))
TYPES = """
%uint = OpTypeInt 32 0
%short = OpTypeInt 16 1
%long = OpTypeInt 64 1
%float = OpTypeFloat 32
%double = OpTypeFloat 64
%pair = OpTypeVector %int 2
%c32 = OpConstant %int 32
%lowest = OpConstant %int -2147483648
%minus_one = OpConstant %int -1
"""
# The type, default and other value of each constant. Its id is its position.
CONSTANTS = {
    "a": ("int", "-7", "9"),
    "b": ("int", "2", "4"),
    "s": ("short", "-2", "-3"),
    "l": ("long", "4294967297", "-1"),
    "f": ("float", "1.5", "0.1"),
    "t": ("bool", "true", "false"),
}


def double(number):
    return struct.unpack("<q", struct.pack("<d", number))[0]


def word(number):
    return number & 0xFFFFFFFF


TENTH = struct.unpack("<f", struct.pack("<f", 0.1))[0]
# Each operation's components at the defaults, and at the other values. Undefined ones have none.
OPERATIONS = {
    "sum": ("int IAdd %a %b", [word(-5)], [13]),
    "difference": ("int ISub %b %a", [9], [word(-5)]),
    "product": ("int IMul %sum %b", [word(-10)], [52]),
    "negative": ("int SNegate %a", [7], [word(-9)]),
    "quotient": ("int SDiv %a %b", [word(-3)], [2]),
    "unsigned": ("uint UDiv %a %b", [word(-7) // 2], [2]),
    "modulus": ("uint UMod %a %b", [1], [1]),
    "remainder": ("int SRem %a %b", [], [1]),
    "by_zero": ("int SDiv %a %c0", [], []),
    "after_undefined": ("int IAdd %by_zero %a", [], []),
    "overflow": ("int SDiv %lowest %minus_one", [], []),
    "arithmetic": ("int ShiftRightArithmetic %a %b", [word(-2)], [0]),
    "logical": ("int ShiftRightLogical %a %b", [word(-7) >> 2], [0]),
    "left": ("int ShiftLeftLogical %a %b", [word(-28)], [144]),
    "too_far": ("int ShiftLeftLogical %a %c32", [], []),
    "bits": ("int BitwiseXor %a %b", [word(-5)], [13]),
    "less": ("bool SLessThan %a %b", [1], [0]),
    "below": ("bool ULessThan %b %a", [1], [1]),
    "neither": ("bool LogicalNot %t", [0], [1]),
    "picked": ("int Select %t %a %b", [word(-7)], [4]),
    "widened": ("int SConvert %s", [word(-2)], [word(-3)]),
    "narrowed": ("short SConvert %l", [1], [0xFFFF]),
    "exact": ("double FConvert %f", [double(1.5)], [double(TENTH)]),
    "rounded": ("float QuantizeToF16 %f", [0x3FC00000], []),
    "doubled": ("pair IAdd %both %both", [word(-14), 4], [18, 8]),
    "swapped": ("pair VectorShuffle %both %doubled 3 0", [4, word(-7)], [8, 9]),
    "second": ("int CompositeExtract %doubled 1", [4], [8]),
    "replaced": ("pair CompositeInsert %c3 %both 0", [3, 2], [3, 4]),
}


def shader():
    declarations = [TYPES]
    for name, (type_, default, _) in CONSTANTS.items():
        rest = "True %bool" if type_ == "bool" else f" %{type_} {default}"
        declarations.append(f"%{name} = OpSpecConstant{rest}")
    declarations.append("%both = OpSpecConstantComposite %pair %a %b")
    declarations += [f"%{name} = OpSpecConstantOp %{row[0]}" for name, row in OPERATIONS.items()]
    return assembly(
        "OpStore %out %second",
        capabilities=CAPABILITIES,
        decorations="\n".join(f"OpDecorate %{c} SpecId {id_}" for id_, c in enumerate(CONSTANTS)),
        declarations="\n".join(declarations),
    )


TEXT = shader()


def specialized(**values):
    return Specializer(assemble(TEXT), TEXT).specialized(values.items())


def components(data, relation):
    facts = export_spirv(data, module_id(1), ("a.spvasm", TEXT)).facts
    return {
        name: [bits for value, _, bits in facts[relation] if value == id_]
        for id_, name in facts["name"]
        if name in OPERATIONS
    }


def test_defaults_are_worked_out_and_are_no_literals():
    data = assemble(TEXT)
    assert components(data, "default_literal") == {n: row[1] for n, row in OPERATIONS.items()}
    assert not any(components(data, "literal").values())


def test_what_follows_from_fixed_constants_becomes_plain():
    data = specialized(**{name: row[2] for name, row in CONSTANTS.items()})
    assert tools.validate(data) is None
    assert components(data, "literal") == {name: row[2] for name, row in OPERATIONS.items()}


def test_what_hangs_on_an_open_constant_stays_open():
    data = specialized(b="4", t="false")
    assert tools.validate(data) is None
    plain = {name: bits for name, bits in components(data, "literal").items() if bits}
    assert plain == {"neither": [1], "picked": [4], "second": [8], "replaced": [3, 4]}
    assert components(data, "default_literal")["sum"] == [word(-3)]
    assert set(Specializer(data).names) == {"0", "2", "3", "4"}


def test_a_module_without_the_constant_keeps_its_bytes():
    assert specialized(other="1") == assemble(TEXT)


@pytest.mark.parametrize(
    ("name", "value", "takes"),
    [
        ("a", "1.5", "a whole number from -2147483648 to 2147483647"),
        ("a", "2147483648", "a whole number"),
        ("a", "true", "a whole number"),
        ("s", "0x10000", "from -32768 to 32767"),
        ("f", "1e39", "a float of 32 bits"),
        ("t", "2", "true or false"),
    ],
)
def test_an_unfit_value_is_refused(name, value, takes):
    with pytest.raises(Unfit, match=f"`{name}` to {value}: .*{takes}"):
        specialized(**{name: value})
