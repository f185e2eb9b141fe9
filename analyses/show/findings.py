"""Puts what the rules have derived into words, as notes on the rows of a listing."""

from collections import defaultdict
from sqlite3 import Connection

from .listing import Listing, Note

_DEAD = {
    "overwritten": "What this writes to {} is overwritten before anything reads it.",
    "never_read": "Nothing reads what this writes to {}.",
    "self_copy": "This writes back what {} holds already.",
}
# These only fetch or rearrange, and most lines of a loop have an invariant one.
_NO_WORK = ("load", "deref", "copy", "extract", "insert", "construct", "shuffle", "phi")
_SUMS = ("iadd", "isub", "fadd", "fsub")
_MOST_HOLDERS = 12


def add_findings(db: Connection, listing: Listing) -> None:
    """A row's most important note comes first."""
    for notes in (_dead_writes, _induction_variables, _invariants, _loops, _peaks):
        for id_, note in notes(db, listing):
            listing.rows[listing.row_of(id_)].setdefault("notes", []).append(note)


def loop_label(trips: int | None, most_trips: int | None) -> str:
    if trips is not None:
        return f"loop, {_counted(trips, 'trip')}"
    return "loop" if most_trips is None else f"loop, at most {_counted(most_trips, 'trip')}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _dead_writes(db: Connection, listing: Listing) -> list[tuple[int, Note]]:
    later: dict[int, list[int]] = defaultdict(list)
    for write, other in db.execute("SELECT write, later FROM overwritten_by"):
        later[write].append(listing.row_of(other))
    notes = []
    for write, deref, reason in db.execute("SELECT write, deref, reason FROM dead_write"):
        text = _DEAD[reason].format(listing.name_of(deref))
        links = later[write] if reason == "overwritten" else []
        label = f"dead: {reason.replace('_', ' ')}"
        notes.append((write, Note(kind="dead", label=label, text=text, links=links)))
    return notes


def _induction_variables(db: Connection, listing: Listing) -> list[tuple[int, Note]]:
    named = set()
    sentences: dict[tuple[int, int, str], list[str]] = defaultdict(list)
    typed = (
        "SELECT instruction, type FROM instruction UNION ALL SELECT value, type FROM implied_value"
    )
    query = f"SELECT instruction FROM ({typed}) JOIN type USING (type) WHERE components > 1"
    composites = {value for (value,) in db.execute(query)}
    for loop, value, component, name, kind, basis, op, start, step in db.execute(
        "SELECT loop, value, component, name, kind, basis, op, start, step"
        " FROM induction_variables ORDER BY loop DESC, value, component"
    ):
        if name:
            named.add(value)
        subject = name or listing.name_of(value)
        if value in composites:
            subject = f"Component {component} of {subject}"
        text = f"{subject} is a {kind} induction variable"
        if kind != "basic":
            text += f" of {listing.name_of(basis)}"
        known = [] if start is None else [f"starts at {start}"]
        if step is not None:
            known.append(f"steps by {step}" if op in _SUMS else f"steps by {op} with {step}")
        sentences[value, loop, kind].append(
            f"{text}{': it ' if known else ''}{' and '.join(known)}."
        )
    notes = []
    for (value, loop, kind), texts in sentences.items():
        label = "induction" if kind == "basic" else f"{kind} induction"
        text, links = f"{' '.join(texts)} Its loop:", [listing.row_of(loop)]
        minor = kind != "basic" and value not in named
        note = Note(kind="induction", label=label, text=text, links=links, minor=minor)
        notes.append((value, note))
    return notes


def _invariants(db: Connection, listing: Listing) -> list[tuple[int, Note]]:
    notes = []
    # The outermost loop has the lowest id, and says the most.
    for value, loop, op, hoistable in db.execute(
        "SELECT value, min(loop), op, hoistable FROM invariants WHERE in_loop GROUP BY value"
    ):
        if value in listing.at:
            verdict = "can be computed before" if hoistable else "is not proved safe to move out of"
            text = f"This is the same on every iteration, and {verdict} the loop at"
            note = Note(kind="invariant", label="invariant", text=text, minor=op in _NO_WORK)
            note["links"] = [listing.row_of(loop)]
            notes.append((value, note))
    return notes


def _loops(db: Connection, listing: Listing) -> list[tuple[int, Note]]:
    notes = []
    query = "SELECT loop, depth, trip_count, max_trip_count FROM loops"
    for loop, depth, trips, most_trips in db.execute(query):
        if trips is not None:
            count = f"Its body is entered {_counted(trips, 'time')}."
        elif most_trips is not None:
            count = f"Its body is entered at most {_counted(most_trips, 'time')}."
        else:
            count = "No trip count is proved."
        text = f"A loop of depth {depth} starts here. {count}"
        notes.append((loop, Note(kind="loop", label=loop_label(trips, most_trips), text=text)))
    return notes


def _peaks(db: Connection, listing: Listing) -> list[tuple[int, Note]]:
    holders: dict[int, list[str]] = defaultdict(list)
    for function, holder, components in db.execute(
        "SELECT function, holder, components FROM peak_holder WHERE measure = 'components'"
        " ORDER BY components DESC"
    ):
        holders[function].append(f"{listing.name_of(holder)} ({components})")
    notes = []
    query = "SELECT function, peak_components, components_at FROM peak_pressure"
    for function, components, point in db.execute(query):
        if live := holders[function]:
            rest = f", and {len(live) - _MOST_HOLDERS:,} more" if len(live) > _MOST_HOLDERS else ""
            text = f"Live after this, by components: {', '.join(live[:_MOST_HOLDERS])}{rest}."
            label = f"peak pressure: {components}"
            notes.append((point, Note(kind="peak", label=label, text=text, minor=True)))
    return notes
