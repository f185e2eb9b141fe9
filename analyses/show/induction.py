"""Puts induction variables into words, with the names and formulas of `induction_variables`."""

from collections import defaultdict
from itertools import groupby

from ...ir_export.facts import Facts, Row
from .listing import Listing, Note

_SUMS = ("iadd", "isub", "fadd", "fsub")
#: A temporary goes by the variable that it is stored in, within so many instructions.
_NEAR = 4


def induction_notes(facts: Facts, listing: Listing) -> list[tuple[int, Note]]:
    names = _Names(facts, listing)
    formulas = _formulas(facts, names)
    ops = {(row[0], row[1]): row[2] for row in facts["induction_step"] if row[2] != "start"}
    named = set()
    sentences: dict[tuple[int, int, str], list[str]] = defaultdict(list)
    innermost_first = sorted(facts["induction_variable"], key=lambda row: -row[0])
    for loop, value, component, kind, basis, basis_component in innermost_first:
        if name := names.of_induction(value, kind, basis):
            named.add(value)
        subject = name or listing.name_of(value)
        if value in names.composites:
            subject = f"Component {component} of {subject}"
        text = f"{subject} is a {kind} induction variable"
        if kind != "basic":
            text += f" of {listing.name_of(basis)}"
        start, step = (formulas.get((value, component, part)) for part in ("start", "step"))
        known = [] if start is None else [f"starts at {start}"]
        if step is not None:
            op = ops[basis, basis_component]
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


class _Names:
    def __init__(self, facts: Facts, listing: Listing) -> None:
        self._listing = listing
        given: dict[int, str] = dict(facts["name"])
        self._given = given
        self._cells = {value: given.get(cell) for value, _, _, cell, _ in facts["implied_value"]}
        self._loaded = {load: given.get(deref) for load, deref in facts["load"]}
        self._stored: dict[int, list[str]] = defaultdict(list)
        for store, deref, value, _ in facts["store"]:
            if value <= store <= value + _NEAR and deref in given:
                self._stored[value].append(given[deref])
        types = {type_ for type_, *_, components, _ in facts["type"] if components > 1}
        typed = facts["instruction"] + facts["implied_value"]
        self.composites = {value for value, *_, type_ in typed if type_ in types}

    def of_induction(self, value: int, kind: str, basis: int) -> str | None:
        counter = self._given.get(basis) or self._cells.get(basis)
        if kind == "basic":
            return counter
        others = (name for name in self._stored[value] if not f"{name}.".startswith(f"{counter}."))
        return self._given.get(value) or next(others, None)

    def of_operand(self, value: int, component: int) -> str:
        given, cell, loaded = (by.get(value) for by in (self._given, self._cells, self._loaded))
        name = given or cell or next(iter(self._stored[value]), loaded) or self._listing.own(value)
        return f"{name}[{component}]" if name and value in self.composites else name


def _formulas(facts: Facts, names: _Names) -> dict[Row, str]:
    """By value, component and part. One with a factor that has no name is left out."""

    def spelt(form: str, operand: int, component: int, whole: int, real: float) -> str:
        if form in ("integer", "real"):
            return str(whole if form == "integer" else float(f"{real:.15g}"))
        name = names.of_operand(operand, component)
        return name and form.replace("%s", name)

    formulas = {}
    for key, rows in groupby(facts["induction_formula"], lambda row: row[:3]):
        terms = [[spelt(*row[5:]) for row in term] for _, term in groupby(rows, lambda row: row[3])]
        if all(map(all, terms)):
            formulas[key] = " + ".join(map(" * ".join, terms))
    return formulas
