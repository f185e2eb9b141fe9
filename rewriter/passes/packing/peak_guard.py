"""Asks the rules what an edit did to register pressure, and takes it back where it did harm."""

from collections.abc import Callable, Collection
from copy import copy
from typing import NamedTuple

from ....ir_export.spirv.binary.module import Block, Function, Instruction
from ....ir_export.spirv.export.code import export_code
from ...derivation import derive_rounds, rows_wanted
from ...editing.debug_values import forget_lost_values
from ...editing.editor import Editor
from ...registry import Facts


class Peak(NamedTuple):
    components: int
    vec4_slots: int


class PeakGuard:
    """Make it before editing `functions`, with rows that include `peak_pressure`."""

    def __init__(self, module: Editor, facts: Facts, functions: Collection[Function]) -> None:
        self._module = module
        self._peaks = _peaks(module, facts)
        self._blocks = {function: list(map(_copied, function.blocks)) for function in functions}

    def restore_unless(self, accept: Callable[[Peak, Peak], bool]) -> set[Function]:
        """Put back the functions whose old and new peaks are not accepted; return the others."""
        module = self._module
        module.commit()
        forget_lost_values(module)
        module.start_round(export_code(module.code, module.round.context.base))
        module.touched.update(self._blocks)
        (facts,) = derive_rounds(rows_wanted(["peak_pressure"], module.options.engine), [module])
        peaks = _peaks(module, facts)
        kept = {f for f in self._blocks if accept(self._peaks[f], peaks[f])}
        for function in self._blocks.keys() - kept:
            function.blocks = self._blocks[function]
        return kept


def _peaks(module: Editor, facts: Facts) -> dict[Function, Peak]:
    return {module.function(id_): Peak(*rest[:2]) for id_, *rest in facts["peak_pressure"]}


def _copied(block: Block) -> Block:
    return Block(block.label, [_twin(instruction) for instruction in block.body])


def _twin(instruction: Instruction) -> Instruction:
    twin = copy(instruction)
    twin.args = list(instruction.args)
    return twin
