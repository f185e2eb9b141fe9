"""Rewrites glslang's output into shapes that only other front ends write."""

from collections import Counter
from random import Random

from shaderfacts.ir_export.spirv import read_module
from shaderfacts.ir_export.spirv.binary.grammar import Op
from shaderfacts.ir_export.spirv.binary.layout import decode_string
from shaderfacts.ir_export.spirv.export.control_flow import successors


def reshape(data):
    module, random = read_module(data), Random(data)
    uses = Counter(id_ for instruction in module.instructions() for id_ in instruction.ids())
    constants = {i.result for i in module.globals if i.op in (Op.Constant, Op.ConstantComposite)}
    names = (i.args for i in module.globals if i.op == Op.Name)
    temporaries = {args[0] for args in names if decode_string(args[1:]) == "param"}
    for function in module.functions:
        use_initializers(function, constants)
        declaring = (Op.Variable, Op.FunctionParameter)
        variables = {i.result for i in function.instructions() if i.op in declaring}
        for block in function.blocks:
            use_copies(block, uses)
            pass_by_reference(block, variables, temporaries)
        shuffle_blocks(function, random)
    return module.to_bytes()


def use_initializers(function, constants):
    """A constant that is stored before anything else names its variable becomes the initializer."""
    entry = function.blocks[0]
    untouched = {i.result: i for i in entry.body if i.op == Op.Variable and len(i.args) == 1}
    for instruction in list(entry.body):
        args = instruction.args
        if instruction.op == Op.Store and args[0] in untouched and args[1] in constants:
            variable = untouched[args[0]]
            variable.become(Op.Variable, [*variable.args, args[1]])
            entry.body.remove(instruction)
        for id_ in instruction.ids():
            untouched.pop(id_, None)


def use_copies(block, uses):
    """A load that only a store uses, with nothing but addresses between them, becomes a copy."""
    load = None
    for instruction in list(block.body):
        op, args = instruction.op, instruction.args
        if op == Op.Store and load and args[1:] == [load.result] and uses[load.result] == 1:
            instruction.become(Op.CopyMemory, [args[0], load.args[0]])
            block.body.remove(load)
        if op != Op.AccessChain:
            load = instruction if op == Op.Load and len(args) == 1 else None


def pass_by_reference(block, variables, temporaries):
    """Hand a callee the variable itself, where glslang copies a result back into it.

    If two parameters become one variable, the shader computes something else, but as surely.
    The next call's temporary will not do, since nothing has been written to it yet.
    """
    call, copies = None, set()
    for instruction in list(block.body):
        op, args = instruction.op, instruction.args
        if op == Op.CopyMemory and args[1] in copies and args[0] in variables - temporaries:
            call.args[call.args.index(args[1])] = args[0]
            copies.remove(args[1])
            block.body.remove(instruction)
        elif op == Op.FunctionCall:
            call, copies = instruction, temporaries.intersection(args)


def shuffle_blocks(function, random):
    """Any order is valid in which a block follows those that dominate it."""
    blocks = {block.label.result: block for block in function.blocks}
    order, offered = {}, [function.blocks[0].label.result]
    while offered:
        block = blocks[offered.pop(random.randrange(len(offered)))]
        order[block.label.result] = block
        offered += [label for label in successors(block) if label not in {*order, *offered}]
    function.blocks = list((order | blocks).values())
