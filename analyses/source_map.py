"""Leads the ids of one module back to names, source lines and text."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from ..datalog.schema import Row
from ..ir_export.facts import LOCAL_BITS, LOCAL_MASK

_SECOND_LOCAL = LOCAL_MASK << LOCAL_BITS
_OPERATIONS = {
    op: noun
    for noun, ops in {
        "addition": "iadd fadd",
        "subtraction": "isub fsub",
        "multiplication": "imul fmul vector_times_scalar",
        "division": "sdiv udiv fdiv",
        "remainder": "smod srem umod fmod frem",
        "comparison": "ieq ine slt sle sgt sge ult ule ugt uge feq fne fneu flt fle fgt fge",
    }.items()
    for op in ops.split()
}


class Place(NamedTuple):
    """Where an instruction is. Without line information, `file`, `line` and `source` are None."""

    file: str | None
    line: int | None
    #: The text of that line, if the module has it.
    source: str | None
    function: str | None
    #: As its dialect writes it.
    instruction: str
    #: Its id within the module, which tells apart instructions that read the same.
    number: int

    @property
    def key(self) -> tuple[str | None, int]:
        """Equal for the instructions of one line."""
        return self.file, self.line or self.number

    def as_json(self) -> dict[str, str | int | None]:
        return {name: value for name, value in self._asdict().items() if name != "number"}


class SourceMap:
    def __init__(self, rows: Callable[[str], Iterable[Row]]) -> None:
        self._rows = rows
        self._indexes: dict[str, dict[int, Row]] = {}
        self._texts: dict[int, list[str]] = {}

    def row(self, relation: str, id_: int) -> Row | None:
        """The row of `relation` that starts with `id_`."""
        return self._index(relation).get(id_)

    def is_known(self, id_: int) -> bool:
        return any(self.row(relation, id_) for relation in ("listing", "name", "implied_value"))

    def point(self, id_: int) -> int:
        """The instruction or block at which a value that the rules imply comes to be."""
        return id_ & ~_SECOND_LOCAL

    def own_id(self, id_: int) -> str | None:
        own, equals, _ = self._listing(id_).partition(" = ")
        return own.split()[-1] if equals else None

    def given_name(self, id_: int) -> str | None:
        """What the shader's author calls it. A load goes by the name of what it reads."""
        if named := self.row("name", id_):
            return str(named[1])
        if implied := self.row("implied_value", id_):
            return self.name(implied[3])
        load = self.row("load", id_)
        return self.name(load[1]) if load else None

    def name(self, id_: int) -> str:
        return self.given_name(id_) or self.own_id(id_) or self._listing(id_) or "?"

    def noun(self, id_: int) -> str:
        """What kind of thing it is, and of what: "store to `x`"."""
        for relation, words in (
            ("load", "load of"),
            ("store", "store to"),
            ("copy_memory", "copy to"),
            ("call", "call of"),
        ):
            if row := self.row(relation, id_):
                return f"{words} `{self.name(row[1])}`"
        if implied := self.row("implied_value", id_):
            kind = "phi" if implied[2] == "phi" else f"{implied[2]} value"
            return f"{kind} of `{self.name(id_)}`"
        for relation, word in (("loop_construct", "loop"), ("block", "block")):
            if self.row(relation, id_):
                return word
        if self.row("function", id_):
            return f"function `{self.name(id_)}`"
        if self.row("name", id_) or not (instruction := self.row("instruction", id_)):
            return f"`{self.name(id_)}`"
        if instruction[3] == "constant":
            return f"constant {self._listing(id_).split()[-1]}"
        return _OPERATIONS.get(instruction[2]) or str(instruction[2]).replace("_", " ")

    def line(self, id_: int) -> tuple[int, int] | None:
        """The id of the file, and the line. A block has the first line within it."""
        if loop := self.row("loop_construct", id_):
            id_ = loop[4]
            after = bisect_left(self._placed, id_)  # Slang gives a loop's header no line.
            if after < len(self._placed) and self.function(self._placed[after]) == self.function(
                id_
            ):
                id_ = self._placed[after]
        id_ = self.point(id_)
        if block := self.row("block", id_):
            after = bisect_right(self._placed, id_)
            if after < len(self._placed) and self._placed[after] <= block[2]:
                id_ = self._placed[after]
        row = self.row("source_line", id_)
        return (row[1], row[2]) if row else None

    def in_source(self, id_: int, preferred: Collection[int]) -> int:
        """Slang makes a built-in such as `ddx` a function with no lines. A call stands for that."""
        seen = set()
        while self._placed and not self.line(id_) and (function := self.function(id_)) not in seen:
            seen.add(function)
            calls = [call for call, callee in self._rows("call") if callee == function]
            if self.lines_in(function) or not calls:
                break
            id_ = next((call for call in calls if call in preferred), calls[0])
        return id_

    def lines_in(self, function: int | None) -> list[int]:
        first, _, _, last = self.row("function", function or 0) or (0,) * 4
        ids = self._placed[bisect_left(self._placed, first) : bisect_right(self._placed, last)]
        return [self._index("source_line")[id_][2] for id_ in ids]

    def place_in_statement(self, id_: int) -> Place:
        """Slang gives no line to the blocks of a `?:`, so the last line before them holds."""
        place, before = self.place(id_), bisect_left(self._placed, self.point(id_)) - 1
        function = self.function(self.point(id_))
        if place.line or not function or before < 0 or self._placed[before] < function:
            return place
        file, line, source, *_ = self.place(self._placed[before])
        return place._replace(file=file, line=line, source=source)

    def place(self, id_: int) -> Place:
        loop = self.row("loop_construct", id_)
        point = loop[4] if loop else self.point(id_)
        function = self.function(point)
        rest = self.name(function) if function else None, self._listing(point), point & LOCAL_MASK
        if not (found := self.line(id_)):
            return Place(None, None, None, *rest)
        file, line = found
        return Place(self.files[file], line, self.quote(file, line), *rest)

    def function(self, id_: int) -> int | None:
        """The function that `id_` lies in."""
        functions = self._functions
        at = bisect_left(functions, id_, key=lambda row: row[3])
        return functions[at][0] if at < len(functions) and functions[at][0] <= id_ else None

    def text(self, file: int) -> str:
        return str(self._index("source_file")[file][2])

    def quote(self, file: int, line: int) -> str | None:
        if file not in self._texts:
            self._texts[file] = self.text(file).split("\n")
        text = self._texts[file]
        return (text[line - 1].rstrip() or None) if 0 < line <= len(text) else None

    @cached_property
    def files(self) -> dict[int, str]:
        return {file: row[1] for file, row in self._index("source_file").items()}

    @cached_property
    def _functions(self) -> list[Row]:
        return sorted(self._rows("function"))

    @cached_property
    def _placed(self) -> list[int]:
        return sorted(self._index("source_line"))

    def _listing(self, id_: int) -> str:
        row = self.row("listing", id_)
        return row[1] if row else ""

    def _index(self, relation: str) -> dict[int, Row]:
        if relation not in self._indexes:
            self._indexes[relation] = {row[0]: row for row in self._rows(relation)}
        return self._indexes[relation]
