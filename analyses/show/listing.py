"""A module's IR as the rows that the page lists. The page knows a row by its position."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from typing import Literal, NotRequired, TypedDict

from ...ir_export.facts import LOCAL_BITS, LOCAL_MASK, Facts

_ID = re.compile(r'("(?:[^"\\]|\\.)*"|%\w+|\bssa_\d+|\bblock_\d+|\bb\d+)')
_PREFIXES = {"float": "", "int": "i", "uint": "u", "bool": "b"}
_LONGEST_TEXT = 1000


class Note(TypedDict):
    kind: Literal["finding", "race", "dead", "divergent", "induction", "invariant", "loop", "peak"]
    #: For a badge, and in full.
    label: str
    text: str
    links: NotRequired[list[int]]
    #: It marks its instruction, but says too little to mark the source line.
    minor: NotRequired[bool]


class Row(TypedDict, total=False):
    #: Its text, with a row in place of each id.
    parts: list[str | int]
    role: Literal["heading", "label", "implied"]
    #: Its id in the module's own notation, and what is easier to read in place of that.
    own: str
    alias: str
    style: Literal["name", "type", "literal"]
    #: The part of a variable that it loads or stores.
    path: str
    #: The file's position in `Listing.files`, and the line.
    place: tuple[int, int]
    block: int
    computes: bool
    #: It writes, calls or branches, so its source line is not dead unless it is.
    effect: bool
    unreached: bool
    #: The narrowest scope of which some invocations may run it without the others.
    divergent: str
    #: The widest scope over which its value is uniform, unless that is the dispatch.
    scope: str
    #: Of a label: where its branch goes if the condition is false.
    otherwise: int
    notes: list[Note]


class File(TypedDict):
    path: str
    lines: list[str]


def point_of(value: int) -> int:
    """An implied value stands at an instruction or a label, and any other id for itself."""
    return value & ~(LOCAL_MASK << LOCAL_BITS)


class Listing:
    """The functions in program order, with their placed phis; then the declarations."""

    def __init__(self, facts: Facts) -> None:
        """The rows of each relation are in order."""
        self._facts = facts
        self._texts: dict[int, str] = dict(facts["listing"])
        self.names: dict[int, str] = dict(facts["name"])
        self.files: list[File] = []
        self.rows: list[Row] = []
        #: The row of each id.
        self.at: dict[int, int] = {}
        #: The first and last row of each function.
        self.functions: dict[int, tuple[int, int]] = {}
        self._add_functions()
        self.declarations = len(self.rows)
        self.rows.append(Row(parts=["Declarations"], role="heading"))
        for id_ in sorted(self._texts.keys() - self.at.keys()):
            self._add(id_, Row())
        self._link_ids()
        self._add_aliases()
        self._add_structure()
        self._add_places()

    def row_of(self, value: int) -> int:
        return self.at[value if value in self.at else point_of(value)]

    def name_of(self, id_: int) -> str:
        row = self.rows[self.at[id_]] if id_ in self.at else Row()
        return self.names.get(id_) or row.get("alias") or row.get("own") or "?"

    def last_row(self, last: int) -> int:
        """The last row whose id is at most `last`, the end of a block."""
        while last not in self.at:
            last -= 1
        row = self.at[last]
        while self.rows[row + 1].get("role") == "implied":
            row += 1
        return row

    def _add(self, id_: int, row: Row) -> None:
        self.at[id_] = len(self.rows)
        self.rows.append(row)

    def _add_functions(self) -> None:
        phis: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for phi, block, cell in self._facts["placed_phi"]:
            phis[block].append((phi, cell))
        blocks = {block for block, *_ in self._facts["block"]}
        for function, _, _, last in self._facts["function"]:
            self._add(function, Row(role="heading"))
            block = None
            for id_ in range(function + 1, last + 1):
                if id_ in blocks:
                    block = len(self.rows)
                    self._add(id_, Row(role="label", block=block))
                    for phi, cell in phis[id_]:
                        name = self.name_of(cell) if cell in self.names else self.own(cell)
                        self._add(phi, Row(parts=[f"φ {name}"], role="implied", block=block))
                        self.names[phi] = name
                elif id_ in self._texts:
                    self._add(id_, Row() if block is None else Row(block=block))
            self.functions[function] = self.at[function], len(self.rows) - 1

    def own(self, id_: int) -> str:
        own, equals, _ = self._texts.get(id_, "").partition(" = ")
        return own if equals and _ID.fullmatch(own) else ""

    def _link_ids(self) -> None:
        # NIR numbers each function's values afresh, and its constants are among the declarations.
        starts = [first for first, _ in self.functions.values()] + [self.declarations]
        scopes: dict[int, dict[str, int]] = defaultdict(dict)
        shared: dict[str, int] = {}
        for id_, row in self.at.items():
            if own := self.own(id_):
                self.rows[row]["own"] = own
                scopes[bisect_right(starts, row)][own] = row
                if row >= self.declarations or id_ in self.functions:
                    shared[own] = row
        for user, _, value in self._facts["operand"] + self._facts["phi_input"]:
            if user in self.at and (own := self.own(value)):
                scopes[bisect_right(starts, self.at[user])].setdefault(own, self.at[value])
        for id_, row in self.at.items():
            text, scope = self._texts.get(id_, ""), scopes[bisect_right(starts, row)]
            if len(text) > _LONGEST_TEXT:
                text = text[:_LONGEST_TEXT].rpartition(" ")[0] + " …"
            words = filter(None, _ID.split(text))
            self.rows[row].setdefault("parts", [scope.get(w, shared.get(w, w)) for w in words])

    def _add_aliases(self) -> None:
        facts, rows, at = self._facts, self.rows, self.at
        for type_, *shape, _, _ in facts["type"]:
            if type_ in at and (alias := _type_name(*shape)):
                rows[at[type_]].update(Row(alias=alias, style="type"))
        for value, components in Counter(value for value, *_ in facts["literal"]).items():
            *_, op, _, number = ["", "", "", *self._texts.get(value, "").split()]
            if op == "OpConstant" and components == 1:
                rows[at[value]].update(Row(alias=number, style="literal"))
        parts = {deref for deref, root, _ in facts["deref"] if deref != root}
        for access, deref, *_ in facts["load"] + facts["store"]:
            if access in at and deref in parts and deref in self.names:
                rows[at[access]]["path"] = self.names[deref]
        for id_, name in self.names.items():
            if id_ in at and id_ not in parts and "own" in rows[at[id_]]:
                rows[at[id_]].update(Row(alias=f"%{name}", style="name"))

    def _add_structure(self) -> None:
        facts, rows, at = self._facts, self.rows, self.at
        for id_, block, _, class_, _ in facts["instruction"]:
            if block and id_ in at and class_ in ("effect", "call", "control"):
                rows[at[id_]]["effect"] = True
            if block and id_ in at and class_ not in ("variable", "parameter"):
                rows[at[id_]]["computes"] = True
        for (block,) in facts["never_runs"]:
            rows[at[block]]["unreached"] = True
        for block, _, _, target in facts["branch"]:
            rows[at[block]]["otherwise"] = at[target]

    def _add_places(self) -> None:
        texts = {row[0]: row[1:] for row in self._facts["source_file"]}
        numbers: dict[int, int] = {}
        for id_, file, line in self._facts["source_line"]:
            if id_ not in self.at:
                continue
            if file not in numbers:
                numbers[file] = len(self.files)
                path, text = texts[file]
                lines = text.removeprefix("\ufeff").replace("\r\n", "\n").removesuffix("\n")
                self.files.append(File(path=path, lines=lines.split("\n") if text else []))
            self.rows[self.at[id_]]["place"] = numbers[file], line
        # A label may only have inherited the line of the block before it, and a phi has none.
        for first, last in self.functions.values():
            for at in range(last - 1, first, -1):
                before, row, after = self.rows[at - 1 : at + 2]
                inherits = row.get("role") == "label" and row.get("place") == before.get("place")
                if (inherits or row.get("role") == "implied") and "place" in after:
                    row["place"] = after["place"]


def _type_name(kind: str, scalar: str, width: int, length: int) -> str | None:
    """As GLSL has it, for scalars and vectors."""
    size = "" if width == 32 or scalar == "bool" else str(width)
    if kind == "scalar":
        return f"{scalar}{size}_t" if size else scalar
    if kind == "vector":
        return f"{scalar[0] + size if size else _PREFIXES[scalar]}vec{length}"
    return None
