"""Does without the store that fills a local array with a constant, or with read-only memory."""

from itertools import groupby
from operator import itemgetter

from ....ir_export.spirv.binary.grammar import Op
from ....ir_export.spirv.export.operations import ACCESS_CHAINS
from ...editing.editor import Editor
from ...registry import Facts

READS = ("starts_filled", "reads_original")


def skip_array_copies(module: Editor, facts: Facts) -> int:
    count = 0
    for id_, store, value in facts["starts_filled"]:
        variable = module.at(id_)
        if module.delete(module.at(store)):
            count += module.become(variable, Op.Variable, [variable.args[0], module.own(value)])
    for id_, rows in groupby(facts["reads_original"], itemgetter(0)):
        users = [(module.at(user), module.at(load)) for _, user, load in rows]
        if users[0][1].op != Op.Load or any(module.is_gone(user) for user, _ in users):
            continue
        declared, original = module.declared, module.resolve(users[0][1].args[0])
        storage = declared.definitions[module.type_of(original)].args[0]
        for user, _ in users:
            if user.op in ACCESS_CHAINS:
                pointee = declared.definitions[user.type].args[1]
                user.type = declared.declare(Op.TypePointer, 0, [storage, pointee])
            if user.args[0] == module.own(id_):
                count += module.become(user, user.op, [original, *user.args[1:]])
    return count
