"""The project's own modules, damaged by seed."""

from functools import cache
from random import Random

from differential.forms import TO_SSA, Form, build
from ir_export.spirv.spirv_words import join, split
from shader_tools import CASES, assemble

GLSL = [
    ("out_and_inout_parameters.comp", Form(debug=("-gV",))),
    ("switch_fall_through.comp", Form(debug=("-g",))),
    ("nested_and_triangular_loops.comp", Form(lowering=TO_SSA)),
    ("buffer_references_may_alias.comp", Form("vulkan1.2")),
    ("whole_aggregate_overwrite.comp", Form()),
]


@cache
def originals():
    modules = [assemble(case.read_text()) for case in sorted(CASES.glob("*.spvasm"))]
    return modules + [build((CASES / name).read_text(), "comp", form) for name, form in GLSL]


def damaged(seed):
    """Mostly damage that keeps instructions apart, since the rest is refused at once."""
    random = Random(seed)
    header, instructions = split(random.choice(originals()))
    for _ in range(random.choice([1, 1, 2, 4])):
        at, other = (random.randrange(len(instructions)) for _ in range(2))
        words = instructions[at]
        position = random.randrange(len(words))
        match random.randrange(12):
            case 0:
                del instructions[at]
            case 1:
                instructions.insert(other, instructions.pop(at))
            case 2:
                words[0] = words[0] & ~0xFFFF | random.choice([*range(400), 0xFFF0])
            case 3:
                words[0] = words[0] & ~0xFFFF | instructions[other][0] & 0xFFFF
            case 4:
                words[position] ^= 1 << random.randrange(32)
            case 5:
                words[1:] = random.choice([words[1:-1], [*words[1:], random.randrange(header[3])]])
                words[0] = len(words) << 16 | words[0] & 0xFFFF
            case 6:
                words[-1] = random.choice([0, 1, 2**31, 2**32 - 1])
            case _:
                words[position or -1] = random.randrange(header[3])
    return join(header, instructions)
