"""No analysis knows the dialect: the ops that rules name are listed, and named alike in each."""

import re

import pytest

from shaderfacts import datalog
from shaderfacts.analyses import library
from shaderfacts.datalog.syntax.tree import Comparison, Constant, Variable, atoms, walk
from shaderfacts.ir_export.nir.read.syntax import Form
from shaderfacts.ir_export.nir.semantics.intrinsics import intrinsic_meaning
from shaderfacts.ir_export.nir.semantics.opcodes import alu_meaning, shared_name, texture_meaning
from shaderfacts.ir_export.vocabulary import is_known_op, spirv_ops

#: NIR's opcodes for listed ops. The copies, the accesses and the logic get theirs by other ways.
NIR_ALU = """
    iadd isub imul ineg idiv:sdiv udiv imod:smod irem:srem umod ishl:shl ushr ishr:sshr iand ior
    ixor inot imin:smin imax:smax umin umax iabs isign:ssign i2i16:sconvert u2u64:uconvert
    i2f32:s2f u2f32:u2f f2i32:f2s f2u32:f2u f2f16:fconvert bcsel:select ieq ine ilt:slt ige:sge ult
    uge feq fneo:fne flt fge fequ fneu fltu fgeu fadd fsub fmul fdiv fneg ffma:fma fabs fmin fmax
    ffloor:floor fceil:ceil ftrunc:trunc fsin:sin fcos:cos fpow:pow fexp2:exp2 flog2:log2 fsqrt:sqrt
    frsq:inverse_sqrt"""

NOT_IN_THE_GRAMMAR = {"address", "_atomic_add", "opcode_"}


def listed():
    """The ops and the parts of ops in the comment of `instruction`."""
    text = library.public_relations()["instruction"].doc.partition("`op` is")[2]
    ops, _, parts = text.partition("families")
    return [set(" ".join(re.findall("`([^`]*)`", half)).split()) for half in (ops, parts)]


def named():
    """The symbols that rules put in or compare with a column `op`, and those looked for in one."""
    program = datalog.cached_program([library.RULES.parent / "rewriting" / "all.dl"])
    ops, parts = set(), set()
    for rule in (rule for rules in program.rules.values() for rule in rules):
        terms = [
            term
            for atom in atoms([*rule.body, rule.head])
            for term, column in zip(
                atom.arguments, program.relations[atom.relation].columns, strict=True
            )
            if column.name == "op"
        ]
        names = {term.name for term in terms if isinstance(term, Variable)}
        ops |= {term.value for term in terms if isinstance(term, Constant)}
        for node in walk(rule.body):
            match node:
                case Comparison(_, Variable(name), Constant(op)) if name in names:
                    ops.add(op)
                case Comparison("contains" | "!contains", Constant(part), Variable(name)) if (
                    name in names
                ):
                    parts.add(part)
    # The rules also make up ops of their own, which no exporter gives.
    return {op for op in ops if is_known_op(op) or shared_name(op) != op}, parts


def test_the_rules_name_just_what_is_listed():
    (ops, parts), (listed_ops, listed_parts) = named(), listed()
    assert {"iadd", "sin", "image_fetch"} <= ops <= listed_ops
    assert parts == listed_parts


def test_spirv_has_each_listed_op():
    ops, parts = listed()
    assert {op.removeprefix("decorated_") for op in ops} - NOT_IN_THE_GRAMMAR <= spirv_ops()
    assert all(any(part in op for op in spirv_ops()) for part in parts - NOT_IN_THE_GRAMMAR)


def test_nir_gives_the_listed_names():
    expected = {pair.split(":")[0]: pair.split(":")[-1] for pair in NIR_ALU.split()}
    assert {opcode: alu_meaning(opcode).op for opcode in expected} == expected
    assert set(expected.values()) <= listed()[0]
    assert intrinsic_meaning("deref_buffer_array_length").op == "array_length"


@pytest.mark.parametrize("opcode", ["tex", "txb", "txl", "txd", "txf", "tg4"])
def test_nir_names_texture_lookups_as_spirv_does(opcode):
    assert texture_meaning(Form("texture", opcode)).op in spirv_ops()
