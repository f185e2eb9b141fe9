from contextlib import suppress
from itertools import groupby
from operator import itemgetter

from ....ir_export.spirv.binary.grammar import Op
from ....ir_export.spirv.binary.module import Function, Instruction
from ....ir_export.spirv.export.operations import ACCESS_CHAINS
from ...control_flow.branches import flatten, take_edge
from ...control_flow.tidy import tidy
from ...editing.editor import Editor
from ...editing.structure import Structure
from ...expressions.building import carry_out, with_types
from ...expressions.matches import MATCHES
from ...expressions.trees import Unfit, from_row
from ...registry import Facts, rewrite
from .float_folding import evaluate


@rewrite(
    "fold",
    reads=[
        *("folded", "evaluable", "portable_floats", MATCHES),
        *("continued_path", "flattenable", "taken_edge"),
    ],
)
def fold(module: Editor, facts: Facts) -> int:
    """Work out constants, decided comparisons, exact identities and branches; merge blocks."""
    count = _fold_values(module, facts)
    module.commit()
    count += _fold_branches(module, facts)
    return count + sum(tidy(module, function) for function in module.round.due)


def _fold_values(module: Editor, facts: Facts) -> int:
    count = 0
    for value, rows in groupby(facts["folded"], itemgetter(0)):
        count += _make_constant(module, module.at(value), [bits for _, _, bits in rows])
    portable = {
        module.own(id_): range(low, high + 1) for id_, low, high in facts["portable_floats"]
    }
    for value, op in facts["evaluable"]:
        instruction = module.at(value)
        count += _make_constant(module, instruction, evaluate(module, instruction, op, portable))
    for value, matches in groupby(facts[MATCHES], itemgetter(0)):
        _, _, rule, text = next(matches)
        with suppress(Unfit):  # The type is one that the module may only load and store.
            count += carry_out(module, with_types(module, value, from_row(text)), rule)
    for path_id, start_id in facts["continued_path"]:
        path, start = module.at(path_id), module.at(start_id)
        if start.op in ACCESS_CHAINS:
            count += module.become(path, Op.AccessChain, start.args + path.args[1:])
    return count


def _make_constant(module: Editor, value: Instruction, bits: list[int] | None) -> int:
    declared = module.declared
    if not bits or len(bits) < len(declared.leaves(value.type)):
        return 0
    if declared.is_storage_only(value.type):
        return 0
    return module.forward(value, declared.constant(value.type, bits))


def _fold_branches(module: Editor, facts: Facts) -> int:
    count = 0
    blocks = {label: block for label, (block, _) in module.round.blocks.items()}
    for header, merge in reversed(facts["flattenable"]):
        if flatten(module, blocks, module.block(header), module.block(merge)):
            module.touched.add(module.function(header))
            count += 1
    structures: dict[Function, Structure] = {}
    for block, target in facts["taken_edge"]:
        function = module.function(block)
        if function not in structures:
            structures[function] = Structure(function)
        label = module.own(block)
        if take_edge(module, function, structures[function], label, module.own(target)):
            module.touched.add(function)
            count += 1
    return count
