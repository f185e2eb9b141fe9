"""Takes the parts of large aggregates from where they came from."""

from ....ir_export.spirv.binary.grammar import Op
from ....ir_export.spirv.binary.module import Instruction
from ...editing.editor import Editor
from ...registry import Facts

READS = ("extracted_from_made", "loaded_apart")
_LISTING = (Op.CompositeConstruct, Op.ConstantComposite)
_WITH_LAYOUT = (Op.TypeArray, Op.TypeStruct)
# The next round goes on from there. Many parts may hang on one long chain of inserts.
_MOST_STEPS = 64


def take_parts_apart(module: Editor, facts: Facts) -> int:
    count = 0
    for id_, _ in facts["extracted_from_made"]:
        if _is_extract(module, part := module.at(id_)):
            source, path = _traced(module, part)
            if not path:
                count += module.forward(part, source)
            elif (source, path) != (module.resolve(part.args[0]), part.args[1:]):
                count += module.become(part, Op.CompositeExtract, [source, *path])
    for id_, load_id in facts["loaded_apart"]:
        part, load = module.at(id_), module.at(load_id)
        is_as_derived = load.op == Op.Load and module.resolve(part.args[0]) == load.result
        if is_as_derived and _is_extract(module, part):
            count += _load_apart(module, part, load)
    return count


def _is_extract(module: Editor, instruction: Instruction) -> bool:
    """Whether it still is one, after the edits of this round."""
    return instruction.op == Op.CompositeExtract and not module.is_gone(instruction)


def _traced(module: Editor, part: Instruction) -> tuple[int, list[int]]:
    kind = module.declared.kind
    source, path = module.resolve(part.args[0]), part.args[1:]
    for _ in range(_MOST_STEPS):
        made = module.definition(source)
        if not path or kind(made.type) not in _WITH_LAYOUT:
            break
        if made.op in _LISTING:
            source, path = made.args[path[0]], path[1:]
        elif made.op == Op.CompositeExtract:
            source, path = made.args[0], made.args[1:] + path
        elif made.op == Op.CopyLogical and kind(part.type) not in _WITH_LAYOUT:
            source = made.args[0]
        elif made.op == Op.CompositeInsert and path[: len(put := made.args[2:])] == put:
            source, path = made.args[0], path[len(put) :]
        elif made.op == Op.CompositeInsert and made.args[2 : 2 + len(path)] != path:
            source = made.args[1]
        else:
            break
        source = module.resolve(source)
    return source, path


def _load_apart(module: Editor, part: Instruction, load: Instruction) -> int:
    declared, pointer = module.declared, module.resolve(load.args[0])
    whole = declared.definitions[module.type_of(pointer)]
    if whole.op != Op.TypePointer:
        return 0
    type_ = declared.declare(Op.TypePointer, 0, [whole.args[0], part.type])
    path = module.make(Op.AccessChain, type_, [pointer, *map(declared.uint, part.args[1:])], load)
    narrow = module.make(Op.Load, part.type, [module.insert_before(load, path)], load)
    return module.forward(part, module.insert_before(load, narrow))
