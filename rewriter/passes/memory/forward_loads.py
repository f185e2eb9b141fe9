from collections import defaultdict

from ....ir_export.spirv.binary.grammar import Op
from ....ir_export.spirv.binary.module import Instruction
from ...control_flow.phis import add_phi
from ...editing.editor import Editor
from ...registry import Facts, rewrite
from .array_copies import READS, skip_array_copies
from .paths import positions


@rewrite("forward-loads", reads=["forwarded", "forwarded_on_edge", *READS])
def forward_loads(module: Editor, facts: Facts) -> int:
    """Take what a load would give from an earlier store or load."""
    count = skip_array_copies(module, facts)
    # A part has a higher id than its whole, so the closest match comes first.
    for id_, whole, value in reversed(facts["forwarded"]):
        load = module.at(id_)
        if _is_load(module, load):
            path = positions(module.accessed(id_), module.round.derefs[whole])
            if not path:
                count += module.replace(id_, value)
            elif not module.declared.is_storage_only(module.at(value).type):
                count += module.become(load, Op.CompositeExtract, [module.own(value), *path])
    joins: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for id_, join, source, value in facts["forwarded_on_edge"]:
        joins[id_, join][module.own(source)] = module.own(value)
    for (id_, join), inputs in joins.items():
        load = module.at(id_)
        if _is_load(module, load) and not module.declared.is_storage_only(load.type):
            phi = add_phi(module, module.block(join), load.type, inputs, like=load.result)
            count += module.forward(load, phi)
    return count


def _is_load(module: Editor, instruction: Instruction) -> bool:
    """Whether it still is one, after the edits of this round."""
    return instruction.op == Op.Load and not module.is_gone(instruction)
