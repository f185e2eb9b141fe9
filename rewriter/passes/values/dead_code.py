from collections import defaultdict
from itertools import count

from ....ir_export.facts import Row
from ....ir_export.spirv.binary.grammar import Op
from ....ir_export.spirv.binary.module import Function, Instruction
from ...control_flow.tidy import tidy
from ...derivation import RULES, derive_alone
from ...editing.editor import Editor
from ...editing.structure import Structure, end_with, jump
from ...registry import Facts, rewrite

_MARKING = RULES.parent / "values" / "marking.dl"
_READS = ("must_stay", "supplies", "consumes", "internal")


@rewrite("dead-code", reads=_READS)
def remove_dead_code(module: Editor, facts: Facts) -> int:
    """Delete the values, variables, branches, loops and functions that nothing needs."""
    module.commit()
    outline = _Outline(module, facts)
    rows = derive_alone(_MARKING, ("dead", "unused"), outline.facts, module.options.engine)
    changes = sum(module.delete(module.definition(id_)) for (id_,) in rows["unused"])
    dead: dict[int, set[int]] = defaultdict(set)
    for label, number in rows["dead"]:
        dead[label].add(number)
    for function, structure in outline.structures.items():
        if module.is_gone(function.head):
            continue
        is_reshaped = len(structure.reachable) < len(structure.blocks)
        for label in filter(dead.__contains__, structure.reachable):
            block, merge = structure.blocks[label], structure.headers.get(label)
            if merge and outline.numbers[merge] in dead[label]:
                end_with(block, jump(merge.args[0]))
                is_reshaped = True
            block.body = [i for i in block.body if outline.numbers.get(i) not in dead[label]]
            changes += len(dead[label])
            module.touched.add(function)
        if is_reshaped:
            changes += tidy(module, function)
    return changes


class _Outline:
    """The facts of `marking.dl`. An instruction is known by its result, or by a spare id."""

    def __init__(self, module: Editor, rows: Facts) -> None:
        self._module, self._spare = module, count(module.code.bound)
        self.facts: dict[str, list[Row]] = defaultdict(list)
        self.numbers: dict[Instruction, int] = {}
        self.structures = {f: module.structure(f) for f in module.code.functions if f.blocks}
        for function, structure in self.structures.items():
            self._add(function, structure)
        number, at = self.numbers.get, module.at
        for name in ("must_stay", "supplies", "consumes"):
            self.facts[name] = [(n, *row[1:]) for row in rows[name] if (n := number(at(row[0])))]
        internal = {at(id_).result for (id_,) in rows["internal"]}
        interface = {function.head.result for function in self.structures} - internal
        self.facts |= {"internal": [*zip(internal)], "interface": [*zip(interface)]}

    def _add(self, function: Function, structure: Structure) -> None:
        module, facts, numbers, spare = self._module, self.facts, self.numbers, self._spare
        stands_in, uses, head = facts["stands_in"].append, facts["uses"].append, function.head
        constructs = {0: head.result}
        for label in filter(structure.reachable.__contains__, structure.order):
            body = structure.blocks[label].body
            for instruction in module.without_notes(body):
                number = numbers[instruction] = instruction.result or next(spare)
                stands_in((number, label))
                args = instruction.args
                for position in instruction.layout.ids:
                    uses((number, args[position]))
                if instruction.op == Op.Phi:
                    facts["phi"].append((number,))
            around = constructs[structure.enclosing[label]]
            facts["block"].append((label, head.result, around, numbers[body[-1]]))
            if merge := structure.headers.get(label):
                constructs[label] = numbers[merge]
                kind = "loop" if merge.op == Op.LoopMerge else "selection"
                facts[kind].append((label, numbers[merge]))
