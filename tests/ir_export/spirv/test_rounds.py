"""What is kept between the rewriter's rounds gives the facts of a fresh export."""

import pytest
from differential.forms import build
from differential.shaders import random_shader
from spirv_words import module

from shaderfacts.ir_export.facts import module_id
from shaderfacts.ir_export.schema import RELATIONS
from shaderfacts.ir_export.spirv import read_module
from shaderfacts.ir_export.spirv.binary.grammar import Op, values
from shaderfacts.ir_export.spirv.binary.module import Instruction
from shaderfacts.ir_export.spirv.export import rounds
from shaderfacts.ir_export.spirv.export.code import export_code
from shaderfacts.rewriter.driver.pipeline import PASSES, Options, optimize_modules

DECORATION = values("Decoration")


def seen_by_the_rewriter(context):
    derefs = {pointer: (deref.id, deref.marks) for pointer, deref in context.derefs.items()}
    rows = {name: list(getattr(context.facts, name)) for name in RELATIONS}
    return rows, derefs, context.ids, context.numbered, context.definitions, context.body_size


@pytest.fixture(scope="module")
def modules():
    shaders = map(random_shader, range(8))
    return [build(shader.source(()), shader.stage, shader.form) for shader in shaders]


@pytest.mark.parametrize("passes", [None, tuple(PASSES)], ids=["default", "all"])
def test_each_round_of_random_shaders(monkeypatch, modules, passes):
    export, export_globals = rounds.RoundExporter.export, rounds.export_globals
    added_to_kept = []

    def counted(context, added):
        added_to_kept.extend(added if context.numbered else ())
        export_globals(context, added)

    def checked(exporter):
        kept = export(exporter)
        fresh = export_code(kept.module, kept.base)
        assert seen_by_the_rewriter(kept) == seen_by_the_rewriter(fresh)
        return kept

    monkeypatch.setattr(rounds, "export_globals", counted)
    monkeypatch.setattr(rounds.RoundExporter, "export", checked)
    outcomes = optimize_modules(modules, Options(passes=passes))
    assert all(outcome.changes for outcome in outcomes)
    assert added_to_kept


def the(code, op):
    return next(instruction for instruction in code.globals if instruction.op == op)


def change_a_constant(code):
    the(code, Op.Constant).args[0] += 1


def remove_a_global(code):
    code.globals.remove(next(i for i in code.globals if i.op == Op.Constant and i.args == [77]))


def add_a_constant(code):
    code.globals.append(Instruction(Op.Constant, the(code, Op.TypeInt).result, code.bound, [78]))


def decorate_a_member(code):
    args = [the(code, Op.TypeStruct).result, 0, DECORATION.Volatile]
    code.globals.append(Instruction(Op.MemberDecorate, 0, 0, args))


def decorate_a_type(code):
    args = [the(code, Op.TypeStruct).result, DECORATION.BufferBlock]
    code.globals.append(Instruction(Op.Decorate, 0, 0, args))


@pytest.mark.parametrize(
    "edit", [change_a_constant, remove_a_global, add_a_constant, decorate_a_member, decorate_a_type]
)
def test_an_edit_of_the_globals_shows(edit):
    declarations = """%unused = OpConstant %int 77
        %record = OpTypeStruct %int
        %to_record = OpTypePointer Uniform %record
        %block = OpVariable %to_record Uniform"""
    code = read_module(module(declarations=declarations))
    exporter = rounds.RoundExporter(code, module_id(1))
    before = seen_by_the_rewriter(exporter.export())
    edit(code)
    after = seen_by_the_rewriter(exporter.export())
    assert after == seen_by_the_rewriter(export_code(code, module_id(1)))
    assert after != before
