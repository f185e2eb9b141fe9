"""What the rules state of a module, under the module's own ids."""

from collections import defaultdict

from shaderfacts.analyses.derive import Wanted, derive
from shaderfacts.analyses.library import RULES
from shaderfacts.ir_export.facts import module_id
from shaderfacts.ir_export.spirv import read_module
from shaderfacts.ir_export.spirv.export.code import export_code
from shaderfacts.ir_export.spirv.layers.export import add_layers

# The columns that hold ids. Rows are filed under the first of them.
RELATIONS = {
    "constant": (0,),
    "value_range": (0,),
    "known_bits": (0,),
    "guarded_range": (2, 0),
    "uniform": (0,),
    "uniform_block": (0,),
    "invariant": (1, 0),
    "trip_count": (0,),
    "max_trip_count": (0,),
    "top_test": (0, 1),
    "terminator": (1, 0, 3),
}


def stated(module, rules=RULES):
    """By relation and id, the other columns. Values that only the rules name are left out."""
    context = export_code(read_module(module), module_id(1))
    add_layers(context)
    wanted = Wanted(tuple(RELATIONS), rules=rules)
    (rows,) = derive(wanted, [(module_id(1), context.facts.rows())])
    own_ids = {fact_id: id_ for id_, fact_id in context.ids.items()} | {0: 0}
    found = defaultdict(list)
    for relation, ids in RELATIONS.items():
        for row in rows[relation]:
            if all(row[at] in own_ids for at in ids):
                columns = [own_ids[cell] if at in ids else cell for at, cell in enumerate(row)]
                found[relation, columns.pop(ids[0])].append(tuple(columns))
    return dict(found)
