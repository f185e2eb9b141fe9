from collections import Counter, defaultdict

from ....ir_export.spirv.binary.grammar import Op
from ...editing.editor import Editor
from ...editing.structure import tail_of
from ...registry import Facts, rewrite
from .peak_guard import PeakGuard


@rewrite(
    "overlay-arrays",
    reads=["overlay_candidate", "array_conflict", "starts_unwritten", "peak_pressure"],
)
def overlay_arrays(module: Editor, facts: Facts) -> int:
    """Let local arrays that are never live together share one variable."""
    conflicts = set(facts["array_conflict"])
    sharing: dict[int, list[list[int]]] = defaultdict(list)
    moves = []
    # The rows come in the order of `start`, so an array with an initializer is always a host.
    for band, start, array, function in facts["overlay_candidate"]:
        for arrays in sharing[band]:
            if conflicts.isdisjoint((min(array, other), max(array, other)) for other in arrays):
                arrays.append(array)
                moves.append((module.function(function), array, arrays[0], start))
                break
        else:
            sharing[band].append([array])
    if not moves:
        return 0
    counts = Counter(function for function, *_ in moves)
    guard = PeakGuard(module, facts, counts)
    unwritten = {array for (array,) in facts["starts_unwritten"]}
    for function, array, host, start in moves:
        if array in unwritten:
            # Tells a driver that what the host held is no longer needed.
            anchor = module.at(start)
            for block in function.blocks:
                if anchor is block.body[-1]:
                    anchor = block.body[tail_of(block)]
            nothing = module.declared.undef(module.own(module.round.derefs[array].type.id))
            module.insert_before(
                anchor, module.make(Op.Store, 0, [module.own(host), nothing], anchor)
            )
        module.forward(module.at(array), module.own(host))
    kept = guard.restore_unless(
        lambda old, new: new.components <= old.components and new.vec4_slots <= old.vec4_slots
    )
    return sum(counts[function] for function in kept)
