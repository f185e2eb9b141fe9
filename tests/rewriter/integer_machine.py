"""Runs a module of `odd_flow`, before or after it is rewritten. Undefined values are None."""

import operator

from shaderfacts.ir_export.spirv import read_module

_BINARY = {
    "OpIAdd": operator.add,
    "OpBitwiseAnd": operator.and_,
    "OpSLessThan": operator.lt,
    "OpSGreaterThan": operator.gt,
}


def buffer_after(data, given):
    module = read_module(data)
    functions = {function.head.result: function for function in module.functions}
    memory = {(0,): given, (1,): 0, (2, 0): given + 1, (2, 1): given * 3, (2, 2): 2}
    shared = {}

    def run(function, arguments):
        values = shared | {p.result: v for p, v in zip(function.parameters, arguments, strict=True)}
        blocks = {block.label.result: block for block in function.blocks}
        block, source = function.blocks[0], None
        for _ in range(10_000):
            phis = [i for i in block.body if i.name == "OpPhi"]
            values |= {i.result: values[i.args[2 * i.args[1::2].index(source)]] for i in phis}
            for instruction in block.body[len(phis) : -1]:
                values[instruction.result] = result_of(instruction, values)
            name, args = block.body[-1].name, block.body[-1].args
            if name in ("OpReturn", "OpReturnValue"):
                return values[args[0]] if args else None
            source, block = block.label.result, blocks[_target(name, args, values)]
        raise TimeoutError

    def result_of(instruction, values):
        name, args = instruction.name, instruction.args
        operands = [values.get(id_) for id_ in instruction.ids()]
        match name:
            case "OpConstant":
                return args[0]
            case "OpConstantTrue" | "OpConstantFalse":
                return name == "OpConstantTrue"
            case "OpVariable" if args[0] == 12:  # StorageBuffer.
                return memory, ()
            case "OpVariable":
                return {(): operands[0] if operands else None}, ()
            case "OpAccessChain":
                return operands[0][0], (*operands[0][1], *operands[1:])
            case "OpLoad":
                return operands[0][0][operands[0][1]]
            case "OpStore":
                operands[0][0][operands[0][1]] = operands[1]
            case "OpSelect":
                return None if operands[0] is None else operands[2 - operands[0]]
            case "OpFunctionCall":
                return run(functions[args[0]], operands[1:])
            case _ if name in _BINARY and None not in operands:
                return _BINARY[name](*operands)
        return None

    for instruction in module.globals:
        shared[instruction.result] = result_of(instruction, shared)
    run(module.functions[0], [])
    return memory


def _target(name, args, values):
    if name == "OpBranch":
        return args[0]
    assert name != "OpUnreachable" and values[args[0]] is not None
    if name == "OpSwitch":
        return dict(zip(args[2::2], args[3::2], strict=True)).get(values[args[0]], args[1])
    return args[1] if values[args[0]] else args[2]
