"""The operations that `replace_operation` can ask for, and the types that each takes."""

from collections.abc import Callable, Sequence

from ....ir_export.spirv.binary.grammar import GLSL, Op, extended_names
from ....ir_export.spirv.binary.layout import encode_string
from ....ir_export.spirv.binary.module import Instruction
from ....ir_export.spirv.export.operations import extended_meaning, shared_opcodes
from ....ir_export.value_types import Type
from ...editing.editor import Editor

# Takes the type of the result, and those of the operands.
Check = Callable[..., bool]


def _holds(type_: Type, *scalars: str) -> bool:
    return type_.kind in ("scalar", "vector") and type_.scalar in scalars


def _alike(*scalars: str) -> Check:
    """Signed and unsigned integers mix."""

    def check(*types: Type) -> bool:
        shapes = {(type_.width, type_.components) for type_ in types}
        return len(shapes) == 1 and all(_holds(type_, *scalars) for type_ in types)

    return check


_floats, _integers, _booleans = _alike("float"), _alike("int", "uint"), _alike("bool")


def _comparison(operands_fit: Check) -> Check:
    return lambda result, left, right: (
        _holds(result, "bool")
        and result.components == left.components
        and operands_fit(left, right)
    )


def _unsigned(result: Type, *operands: Type) -> bool:
    return _holds(result, "uint") and all(operand is result for operand in operands)


def _select(result: Type, condition: Type, first: Type, second: Type) -> bool:
    is_choosable = _holds(result, "float", "int", "uint", "bool") and first is result is second
    return is_choosable and _holds(condition, "bool") and condition.components == result.components


def _scaling(result: Type, vector: Type, scalar: Type) -> bool:
    return result.kind == "vector" and _floats(result, vector) and scalar is result.parts[0]


def _dot(result: Type, left: Type, right: Type) -> bool:
    return left.kind == "vector" and _floats(left, right) and result is left.parts[0]


def _single(*types: Type) -> bool:
    return _floats(*types) and types[0].width <= 32


_GROUPS: list[tuple[str, int, Check]] = [
    ("copy", 1, lambda result, operand: result is operand),
    ("fneg fabs fsign floor ceil trunc fract sqrt inverse_sqrt normalize", 1, _floats),
    ("sin cos tan exp exp2 log log2", 1, _single),
    ("fadd fsub fmul fdiv fmin fmax step", 2, _floats),
    ("pow", 2, _single),
    ("fma fclamp fmix", 3, _floats),
    ("ineg inot iabs", 1, _integers),
    ("iadd isub imul sdiv srem smod iand ior ixor shl ushr sshr smin smax umin umax", 2, _integers),
    ("udiv umod", 2, _unsigned),
    ("not", 1, _booleans),
    ("and or", 2, _booleans),
    ("ieq ine slt sle sgt sge ult ule ugt uge", 2, _comparison(_integers)),
    ("feq fne flt fle fgt fge fequ fneu fltu fleu fgtu fgeu", 2, _comparison(_floats)),
    ("select", 3, _select),
    ("vector_times_scalar", 2, _scaling),
    ("dot", 2, _dot),
]
SIGNATURES = {op: (count, check) for ops, count, check in _GROUPS for op in ops.split()}
_EXTENDED = {extended_meaning(GLSL, number).op: number for number in extended_names(GLSL)}
_CORE = shared_opcodes() | {"copy": Op.CopyObject}


def encode(module: Editor, op: str, operands: Sequence[int]) -> tuple[int, list[int]]:
    if op not in _EXTENDED:
        return _CORE[op], list(operands)
    return Op.ExtInst, [_glsl_import(module), _EXTENDED[op], *operands]


def _glsl_import(module: Editor) -> int:
    code = module.code
    for id_, name in code.instruction_sets.items():
        if name == GLSL:
            return id_
    made = Instruction(Op.ExtInstImport, 0, module.new_id(), encode_string(GLSL))
    code.globals.insert([i.op for i in code.globals].index(Op.MemoryModel), made)
    code.instruction_sets[made.result] = GLSL
    return made.result
