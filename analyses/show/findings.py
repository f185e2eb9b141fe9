"""Puts what the rules have derived into words, as notes on the rows of a listing."""

from collections import defaultdict

from ...ir_export.facts import Facts
from .divergence import divergent_branches
from .induction import induction_notes
from .listing import Listing, Note
from .races import race_notes

_DEAD = {
    "overwritten": "What this writes to {} is overwritten before anything reads it.",
    "never_read": "Nothing reads what this writes to {}.",
    "self_copy": "This writes back what {} holds already.",
}
# These only fetch or rearrange, and most lines of a loop have an invariant one.
_NO_WORK = ("load", "deref", "copy", "extract", "insert", "construct", "shuffle", "phi")
_MOST_HOLDERS = 12
_MOST_LINKS = 4
#: What `lint` reports, among the facts.
ALARMS = "lint.alarms"


def add_findings(facts: Facts, listing: Listing) -> None:
    """A row's most important note comes first."""
    faults = _alarms, race_notes, _dead_writes, divergent_branches
    for notes in (*faults, induction_notes, _invariants, _loops, _peaks):
        for id_, note in notes(facts, listing):
            listing.rows[listing.row_of(id_)].setdefault("notes", []).append(note)


def loop_labels(facts: Facts) -> dict[int, str]:
    return (
        {loop: "loop" for loop, *_ in facts["loop"]}
        | {loop: f"loop, at most {_counted(n, 'trip')}" for loop, n in facts["max_trip_count"]}
        | {loop: f"loop, {_counted(n, 'trip')}" for loop, n in facts["trip_count"]}
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _alarms(facts: Facts, listing: Listing) -> list[tuple[int, Note]]:
    notes = []
    for at, check, message, others in facts[ALARMS]:
        if check not in ("dead-write", "shared-race"):  # Those have marks of their own.
            text = f"{message[:1].upper()}{message[1:]}."
            links = list(dict.fromkeys(listing.row_of(other) for other, _ in others[:_MOST_LINKS]))
            notes.append((at, Note(kind="finding", label=check, text=text, links=links)))
    return notes


def _dead_writes(facts: Facts, listing: Listing) -> list[tuple[int, Note]]:
    later: dict[int, list[int]] = defaultdict(list)
    for write, other in facts["overwritten_by"]:
        later[write].append(listing.row_of(other))
    notes = []
    for write, deref, reason in facts["dead_write"]:
        text = _DEAD[reason].format(listing.name_of(deref))
        links = later[write] if reason == "overwritten" else []
        label = f"dead: {reason.replace('_', ' ')}"
        notes.append((write, Note(kind="dead", label=label, text=text, links=links)))
    return notes


def _invariants(facts: Facts, listing: Listing) -> list[tuple[int, Note]]:
    places = {value: (block, "phi") for value, block, *_ in facts["implied_value"]}
    places |= {value: (block, op) for value, block, op, *_ in facts["instruction"]}
    hoistable = set(facts["hoistable"])
    notes: dict[int, Note] = {}
    # The outermost loop has the lowest id, and says the most.
    for loop, value in facts["invariant"]:
        block, op = places.get(value, (0, ""))
        if block >= loop and value in listing.at and value not in notes:
            verdict = "is not proved safe to move out of"
            if (loop, value) in hoistable:
                verdict = "can be computed before"
            text = f"This is the same on every iteration, and {verdict} the loop at"
            notes[value] = Note(
                kind="invariant", label="invariant", text=text, minor=op in _NO_WORK
            )
            notes[value]["links"] = [listing.row_of(loop)]
    return list(notes.items())


def _loops(facts: Facts, _listing: Listing) -> list[tuple[int, Note]]:
    times = {loop: f"at most {_counted(n, 'time')}" for loop, n in facts["max_trip_count"]}
    times |= {loop: _counted(n, "time") for loop, n in facts["trip_count"]}
    labels, notes = loop_labels(facts), []
    for loop, _, _, depth in facts["loop"]:
        count = f"Its body is entered {times[loop]}" if loop in times else "No trip count is proved"
        text = f"A loop of depth {depth} starts here. {count}."
        notes.append((loop, Note(kind="loop", label=labels[loop], text=text)))
    return notes


def _peaks(facts: Facts, listing: Listing) -> list[tuple[int, Note]]:
    holders: dict[int, list[str]] = defaultdict(list)
    for function, measure, holder, size in sorted(facts["peak_holder"], key=lambda row: -row[3]):
        if measure == "components":
            holders[function].append(f"{listing.name_of(holder)} ({size})")
    notes = []
    for function, components, _, point, _ in facts["peak_pressure"]:
        if live := holders[function]:
            rest = f", and {len(live) - _MOST_HOLDERS:,} more" if len(live) > _MOST_HOLDERS else ""
            text = f"Live after this, by components: {', '.join(live[:_MOST_HOLDERS])}{rest}."
            label = f"peak pressure: {components}"
            notes.append((point, Note(kind="peak", label=label, text=text, minor=True)))
    return notes
