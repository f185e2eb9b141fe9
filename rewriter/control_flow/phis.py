"""The one place where phis are built."""

from collections.abc import Iterable, Mapping

from ...ir_export.spirv.binary.grammar import Op
from ...ir_export.spirv.binary.module import Block, Instruction
from ..editing.declared import DECORATION
from ..editing.editor import Editor
from ..editing.structure import phis_of

#: What a value hands on to a phi that stands for it.
FOLLOWING = (DECORATION.RelaxedPrecision, DECORATION.NonUniform)


def inputs_of(phi: Instruction) -> dict[int, int]:
    """Values by predecessor."""
    return dict(zip(phi.args[1::2], phi.args[::2], strict=True))


def set_inputs(module: Editor, phi: Instruction, inputs: Mapping[int, int]) -> None:
    """0 stands for undef. Predecessors are listed by rising id, whoever made the phi."""
    args: list[int] = []
    for label in sorted(inputs):
        args += (inputs[label] or module.declared.undef(phi.type), label)
    phi.become(Op.Phi, args)


def add_phi(
    module: Editor,
    block: Block,
    type_: int,
    inputs: Mapping[int, int],
    like: int = 0,
    id_: int = 0,
) -> int:
    """`like` is the value or variable whose precision and uniformity the phi has."""
    phi = module.make(Op.Phi, type_, [], id_=id_)
    set_inputs(module, phi, inputs)
    module.declared.decorate_like(phi.result, like, FOLLOWING)
    block.body.insert(0, phi)
    return phi.result


def rename_predecessors(blocks: Iterable[Block], names: Mapping[int, int]) -> None:
    for block in blocks:
        for phi in phis_of(block):
            labels = phi.args[1::2]
            phi.args[1::2] = map(names.get, labels, labels)
