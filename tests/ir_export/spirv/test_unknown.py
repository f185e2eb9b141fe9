"""What the grammar lacks is no error, and is assumed to do the worst."""

import pytest
from shader_tools import analysed
from spirv_words import UNKNOWN_OPCODE, first, join, module, split

from shaderfacts.ir_export.spirv.binary.grammar import Op

LOCAL = "%x = OpVariable %local_int Function"
UNKNOWN_ENUMERANT = 0x7FFF0


def overwritten(pointer, between="", **sections):
    """Two stores, of which the first is dead if all is understood."""
    body = f"OpStore {pointer} %c1\n{between}\nOpStore {pointer} %c2\n"
    if pointer != "%out":
        body += f"%last = OpLoad %int {pointer}\nOpStore %in %last"
    return split(module(body, variables=LOCAL, **sections))


def disguise(instructions, opcode):
    words = first(instructions, opcode)
    words[0] = len(words) << 16 | UNKNOWN_OPCODE


def dead_writes(folder, header, instructions):
    db = analysed(folder, {"case.spv": join(header, instructions)})
    assert db.execute("SELECT status, error FROM modules").fetchall() == [("ok", None)]
    return db["dead_writes"].count


@pytest.mark.parametrize("pointer", ["%out", "%x"])
def test_without_anything_unknown_the_write_is_dead(tmp_path, pointer):
    assert dead_writes(tmp_path, *overwritten(pointer, "%copy = OpCopyObject %int %c1")) == 1


@pytest.mark.parametrize(
    ("pointer", "operand", "dead"),
    [("%out", "%int %c1", 0), ("%x", "%local_int %x", 0), ("%x", "%int %c1", 1)],
    ids=["buffer", "local that it names", "local out of its reach"],
)
def test_an_unknown_opcode_reads_all_that_it_can_reach(tmp_path, pointer, operand, dead):
    header, instructions = overwritten(pointer, f"%copy = OpCopyObject {operand}")
    disguise(instructions, Op.CopyObject)
    assert dead_writes(tmp_path, header, instructions) == dead


def test_a_pointer_from_an_unknown_opcode_may_lead_to_what_it_was_given(tmp_path):
    body = """%copy = OpCopyObject %local_int %x
        OpStore %x %c1
        %seen = OpLoad %int %copy
        OpStore %out %seen"""
    header, instructions = split(module(body, variables=LOCAL))
    disguise(instructions, Op.CopyObject)
    assert dead_writes(tmp_path, header, instructions) == 0


def test_a_type_and_a_constant_from_unknown_opcodes_count_as_defined(tmp_path):
    declarations = """%float = OpTypeFloat 32
        %none = OpConstantNull %float
        %private_float = OpTypePointer Private %float
        %unread = OpVariable %private_float Private"""
    header, instructions = split(module("OpStore %unread %none", declarations=declarations))
    disguise(instructions, Op.TypeFloat)
    disguise(instructions, Op.ConstantNull)
    assert dead_writes(tmp_path, header, instructions) == 1


def test_an_unknown_terminator_may_end_the_shader(tmp_path):
    between = """OpSelectionMerge %on None
        OpBranchConditional %either %off %on
        %off = OpLabel
        OpUnreachable
        %on = OpLabel"""
    header, instructions = overwritten("%out", between)
    disguise(instructions, Op.Unreachable)
    assert dead_writes(tmp_path, header, instructions) == 0


@pytest.mark.parametrize(("opcode", "position"), [(Op.Capability, 1), (Op.EntryPoint, 1)])
def test_an_unknown_capability_or_stage_hides_no_dead_write(tmp_path, opcode, position):
    header, instructions = overwritten("%x")
    first(instructions, opcode)[position] = UNKNOWN_ENUMERANT
    assert dead_writes(tmp_path, header, instructions) == 1


def test_an_unknown_decoration_may_mean_volatile(tmp_path):
    header, instructions = overwritten("%x", decorations="OpDecorate %x RelaxedPrecision")
    [words for words in instructions if words[0] == 3 << 16 | Op.Decorate][-1][2] = (
        UNKNOWN_ENUMERANT
    )
    assert dead_writes(tmp_path, header, instructions) == 0


def test_an_unknown_access_flag_may_mean_volatile(tmp_path):
    header, instructions = overwritten("%x")
    store = first(instructions, Op.Store)
    store[:] = [4 << 16 | Op.Store, *store[1:], 1 << 30]
    assert dead_writes(tmp_path, header, instructions) == 0


def test_others_may_watch_an_unknown_storage_class(tmp_path):
    header, instructions = overwritten("%g", declarations="%g = OpVariable %private_int Private")
    private = 6
    for words in instructions:
        position = {Op.TypePointer: 2, Op.Variable: 3}.get(words[0] & 0xFFFF)
        if position and words[position] == private:
            words[position] = UNKNOWN_ENUMERANT
    assert dead_writes(tmp_path, header, instructions) == 0


@pytest.mark.parametrize(("name", "dead"), [("Vendor.set", 0), ("NonSemantic.Notes", 1)])
def test_an_unknown_instruction_set_acts_unless_it_is_non_semantic(tmp_path, name, dead):
    header, instructions = overwritten(
        "%out",
        "%noted = OpExtInst %void %set 1 %c1",
        capabilities='%set = OpExtInstImport "NonSemantic.Notes"',
    )
    text = name.encode().ljust(20, b"\0")
    first(instructions, Op.ExtInstImport)[2:] = memoryview(text).cast("I").tolist()
    assert dead_writes(tmp_path, header, instructions) == dead
