"""Marks the code that only some invocations may run, and the branches that part them."""

from ...ir_export.facts import Facts
from .listing import Listing, Note

#: From the narrowest. That workgroups take different ways is no divergence.
_SCOPES = ("quad", "subgroup", "workgroup")
_UNIFORM_OVER = dict(zip((*_SCOPES, "dispatch"), ("none", *_SCOPES), strict=True))


def mark_divergence(facts: Facts, listing: Listing) -> None:
    for within in reversed(_SCOPES):
        for id_, own in (*facts["divergent_block"], *facts["divergent_instruction"]):
            if own == within and id_ in listing.at:
                listing.rows[listing.at[id_]]["divergent"] = within
    for value, within in _narrowest(facts).items():
        if value in listing.at:
            listing.rows[listing.at[value]]["scope"] = _UNIFORM_OVER[within]


def divergent_branches(facts: Facts, listing: Listing) -> list[tuple[int, Note]]:
    scopes, ends = _narrowest(facts), {block: last for block, _, last in facts["block"]}
    notes = []
    for block, condition, *_ in (*facts["branch"], *facts["switch"]):
        if (within := scopes.get(condition)) in _SCOPES:
            text = f"The invocations of a {within} may take different ways here."
            notes.append((ends[block], Note(kind="divergent", label="divergent", text=text)))
    return notes


def _narrowest(facts: Facts) -> dict[int, str]:
    rows = sorted(facts["varying_value"], key=lambda row: list(_UNIFORM_OVER).index(row[2]))
    return {value: within for value, _, within in reversed(rows)}
