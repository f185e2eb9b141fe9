"""Modules as lists of words, for tests that need what no assembler will write."""

from array import array

from shader_tools import assemble, assembly

from shaderfacts.ir_export.facts import module_id
from shaderfacts.ir_export.spirv import export_spirv

HEADER_WORDS = 5
UNKNOWN_OPCODE = 0xFFF0


def split(data):
    """The header's words, and each instruction's."""
    words, at, instructions = array("I", data).tolist(), HEADER_WORDS, []
    while at < len(words):
        instructions.append(words[at : at + (words[at] >> 16)])
        at += words[at] >> 16
    return words[:HEADER_WORDS], instructions


def join(header, instructions):
    return array("I", [*header, *(word for words in instructions for word in words)]).tobytes()


def first(instructions, opcode):
    return next(words for words in instructions if words[0] & 0xFFFF == opcode)


def byte_of(instructions, wanted):
    before = next(at for at, words in enumerate(instructions) if words is wanted)
    return 4 * (HEADER_WORDS + sum(map(len, instructions[:before])))


def swapped(data):
    words = array("I", data)
    words.byteswap()
    return words.tobytes()


def module(body="OpStore %out %input", **sections):
    return assemble(assembly(body, **sections))


def export(data):
    return export_spirv(data, module_id(1))
