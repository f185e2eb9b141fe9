"""How a function's blocks nest in SPIR-V's constructs, as the code stands now."""

from collections.abc import Iterator

from ...ir_export.spirv.binary.grammar import Op
from ...ir_export.spirv.binary.module import Block, Function, Instruction
from ...ir_export.spirv.export.control_flow import flow_of, graph_of, merge_of


class Structure:
    """Blocks and constructs are known by their labels. Edits to the edges outdate it."""

    def __init__(self, function: Function) -> None:
        self.blocks = {block.label.result: block for block in function.blocks}
        self.successors = graph_of(function)
        flow = flow_of(function, self.successors)
        self.order, self.reachable, self._loop_ends = flow.order, flow.dominators, flow.loop_ends
        self.rank = {label: at for at, label in enumerate(self.order)}
        self.predecessors: dict[int, list[int]] = {label: [] for label in self.order}
        #: The merge instruction of each header that can be reached.
        self.headers: dict[int, Instruction] = {}
        #: The innermost construct around each block, or 0. A header is outside its own.
        self.enclosing: dict[int, int] = {}
        stack = [0]
        closes: dict[int, int] = {}
        for label in self.order:
            for target in self.successors[label]:
                self.predecessors[target].append(label)
            del stack[closes.get(label, len(stack)) :]
            self.enclosing[label] = stack[-1]
            if label in self.reachable and (merge := merge_of(self.blocks[label])):
                self.headers[label] = merge
                closes.setdefault(merge.args[0], len(stack))
                stack.append(label)
        self.merges = {merge.args[0]: label for label, merge in self.headers.items()}
        self.continues = {m.args[1]: h for h, m in self.headers.items() if m.op == Op.LoopMerge}

    def dominates(self, first: int, second: int) -> bool:
        if first not in self.reachable or second not in self.reachable:
            return first == second
        _, enter, leave = self.reachable[first]
        return enter <= self.reachable[second][1] <= leave

    def is_loop(self, header: int) -> bool:
        return header in self.headers and self.headers[header].op == Op.LoopMerge

    def inside(self, header: int) -> list[int]:
        """The blocks of a construct, its header first."""
        if self.is_loop(header):
            end = self.rank[self._loop_ends[header]] + 1
        else:
            end = self.rank[self.headers[header].args[0]]
        return self.order[self.rank[header] : end]

    def around(self, label: int) -> Iterator[int]:
        """The constructs around a block, from the innermost outward."""
        while label := self.enclosing[label]:
            yield label

    def entered_from(self, label: int) -> list[int]:
        return [source for source in self.predecessors[label] if source in self.reachable]

    def latch(self, loop: int) -> int:
        """The block with the back edge."""
        return self.predecessors[loop][-1]

    def has_early_exit(self, header: int, target: int) -> bool:
        """Whether only the construct of `header` makes some edge to `target` legal."""
        for source in self.entered_from(target):
            is_plain = self.blocks[source].body[-1].op == Op.Branch
            if source == header:
                if len(self.successors[source]) > 1:
                    return True
            elif not is_plain or self.enclosing[source] != header:
                return True
        return False


def phis_of(block: Block) -> Iterator[Instruction]:
    for instruction in block.body:
        if instruction.op != Op.Phi:
            return
        yield instruction


def tail_of(block: Block) -> int:
    """Where the block's merge instruction, or else its terminator, stands."""
    merge = merge_of(block)
    return block.body.index(merge, -2) if merge else len(block.body) - 1


def end_with(block: Block, *tail: Instruction) -> None:
    """Give a block another terminator, and merge instruction or none, at the old one's line."""
    old = block.body[-1]
    for instruction in tail:
        instruction.line, instruction.scope = old.line, old.scope
    block.body[tail_of(block) :] = tail


def jump(target: int) -> Instruction:
    return Instruction(Op.Branch, 0, 0, [target])


def retarget(block: Block, old: int, new: int) -> None:
    last = block.body[-1]
    for position in last.layout.ids:
        if last.args[position] == old:
            last.args[position] = new
