from collections import defaultdict

from ....ir_export.spirv.binary.module import Function
from ...editing.editor import Editor
from ...registry import Facts, rewrite
from .merging import Packer, component_type
from .pairing import Group, Profile, choose_packs
from .peak_guard import PeakGuard


@rewrite(
    "pack-variables",
    reads=[
        *("pack_candidate", "pack_range", "pairing", "pack_access"),
        *("pack_pressure", "pack_cycle", "peak_pressure"),
    ],
)
def pack_variables(module: Editor, facts: Facts) -> int:
    """Let scalars and short vectors that are live together share a vec4."""
    profiles = _profiles(facts)
    packs: dict[Function, list[list[int]]] = {}
    for function, groups in _groups(module, facts, profiles).items():
        if chosen := choose_packs(groups, profiles[function]):
            packs[module.function(function)] = chosen
    if not packs:
        return 0
    guard = PeakGuard(module, facts, packs)
    packer = Packer(module, facts["pack_access"])
    for edited, chosen in packs.items():
        packer.pack(edited, chosen)
    kept = guard.restore_unless(
        lambda old, new: new.vec4_slots < old.vec4_slots and new.components <= old.components
    )
    return sum(len(members) for function in kept for members in packs[function])


def _profiles(facts: Facts) -> dict[int, Profile]:
    pressures = defaultdict(list)
    for function, point, slots in facts["pack_pressure"]:
        pressures[function].append((point, slots))
    profiles = {function: Profile(pressure) for function, pressure in pressures.items()}
    for function, first, last in facts["pack_cycle"]:
        if function in profiles:
            profiles[function].add_loop(first, last + 1)
    return profiles


def _groups(module: Editor, facts: Facts, profiles: dict[int, Profile]) -> dict[int, list[Group]]:
    """For each function, a group of one for each candidate."""
    by_function, groups, profile_of, types = defaultdict(list), {}, {}, {}
    for holder, function, words in facts["pack_candidate"]:
        type_ = component_type(module, holder)
        if function in profiles and not module.declared.is_storage_only(type_):
            groups[holder] = Group([holder], words)
            profile_of[holder], types[holder] = profiles[function], type_
            by_function[function].append(groups[holder])
    for holder, start, end in facts["pack_range"]:
        if holder in groups:
            groups[holder].taken |= profile_of[holder].between(start, end)
    for first, second, saving in facts["pairing"]:
        # The facts do not tell two encodings of one width apart.
        if first in types and types[first] == types.get(second):
            groups[first].savings[groups[second]] = groups[second].savings[groups[first]] = saving
    return by_function
