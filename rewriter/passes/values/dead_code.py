from collections import defaultdict

from ....ir_export.spirv.binary.grammar import Op
from ....ir_export.spirv.binary.module import Function, Instruction
from ...control_flow.tidy import tidy
from ...editing.editor import Editor
from ...editing.structure import Structure, end_with, jump
from ...registry import Facts, rewrite


@rewrite("dead-code", reads=["must_stay", "supplies", "consumes", "internal"])
def remove_dead_code(module: Editor, facts: Facts) -> int:
    """Delete the values, variables, branches, loops and functions that nothing needs."""
    module.commit()
    internal = [module.at(id_) for (id_,) in facts["internal"]]
    references = _References(module, facts)
    needed = references.reached_from({f.head for f in module.code.functions} - set(internal))
    count = sum(module.delete(declaration) for declaration in internal if declaration not in needed)
    for function, structure in references.structures.items():
        if function.head in needed:
            count += _sweep(module, function, structure, needed)
    return count


class _References:
    """What each instruction refers to: by its operands, by its place, and as the rules add."""

    def __init__(self, module: Editor, facts: Facts) -> None:
        self._module = module
        self.structures = {f: Structure(f) for f in module.code.functions if f.blocks}
        # A construct goes by its merge instruction, and a function's top level by its head.
        self._homes: dict[Instruction, Instruction] = {}
        self._also: dict[object, list[Instruction]] = defaultdict(list)
        self._consumes: dict[Instruction, list[int]] = defaultdict(list)
        for reader, variable in facts["consumes"]:
            self._consumes[module.at(reader)].append(variable)
        for function, structure in self.structures.items():
            self._add_function(function, structure)
        for store, variable in facts["supplies"]:
            self._also[variable].append(module.at(store))
        for (id_,) in facts["must_stay"]:
            if home := self._homes.get(module.at(id_)):
                while home in self._homes:
                    home = self._homes[home]
                self._also[home].append(module.at(id_))

    def _add_function(self, function: Function, structure: Structure) -> None:
        constructs = {0: function.head, **structure.headers}
        for label in structure.reachable:
            body, outer = structure.blocks[label].body, structure.enclosing[label]
            own = label if label in structure.headers else outer
            home = constructs[label if structure.is_loop(label) else outer]
            self._homes.update(dict.fromkeys(body, home))
            self._homes[body[-1]] = constructs[own]
            self._also[constructs[own]].append(body[-1])
            if own == label:
                self._homes[constructs[own]] = constructs[outer]
            # A construct needs each `break` and `continue` that goes to it.
            for target in structure.successors[label]:
                for header in (structure.merges.get(target), structure.continues.get(target)):
                    if header:
                        self._also[constructs[header]].append(body[-1])
                # A phi needs the edges that it tells apart.
                self._also[structure.blocks[target].label].append(body[-1])
            for phi in (i for i in body if i.op == Op.Phi) if body[0].op == Op.Phi else ():
                self._also[phi] = self._also[structure.blocks[label].label]

    def reached_from(self, roots: set[Instruction]) -> set[Instruction]:
        definition, homes, also = self._module.definition, self._homes, self._also
        needed, pending, label = set(), list(roots), Op.Label
        while pending:
            instruction = pending.pop()
            if instruction in needed:
                continue
            needed.add(instruction)
            if instruction in also:
                pending += also[instruction]
            if home := homes.get(instruction):
                pending.append(home)
                args = instruction.args
                for position in instruction.layout.ids:
                    operand = definition(args[position])
                    if operand not in needed and operand.op != label:
                        pending.append(operand)
                for variable in self._consumes.get(instruction, ()):
                    pending += also.pop(variable, ())
        return needed


def _sweep(
    module: Editor, function: Function, structure: Structure, needed: set[Instruction]
) -> int:
    count, is_reshaped = 0, len(structure.reachable) < len(structure.blocks)
    for label in structure.reachable:
        block, merge = structure.blocks[label], structure.headers.get(label)
        if merge and merge not in needed:
            end_with(block, jump(merge.args[0]))
            is_reshaped = True
            count += 1
        body = [i for i in block.body[:-1] if i in needed or module.is_note(i)]
        count += len(block.body) - 1 - len(body)
        block.body = [*body, block.body[-1]]
    if count:
        module.touched.add(function)
    return count + (tidy(module, function) if is_reshaped else 0)
