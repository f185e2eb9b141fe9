"""Which words of an instruction are ids, and how it is printed; worked out from the grammar."""

import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ...facts import BadInput
from .grammar import OPCODES, UNDERSTOOD, Op, Operands, all_enumerants, bases, category, enumerants

_UNPRINTED = "%.0s"  # Takes the word that an enumerant or a string has already shown.


class Field(NamedTuple):
    """An operand, or one flag of a mask."""

    position: int  # Among the operands.
    at: int  # Among their words.
    category: str  # As the grammar has it.
    value: int | None  # None if it is the word, which differs between instructions.
    text: str


@dataclass(slots=True, eq=False, repr=False)
class Layout:
    """Instructions of one form share it."""

    ids: tuple[int, ...]  # Positions among the operand words.
    literals: tuple[int, ...]
    template: str  # For `%`, with the result and the type if there are any, and the operand words.
    complete: bool  # Every word is accounted for.
    familiar: bool  # The packaged grammar has the opcode and all operands.
    fields: tuple[Field, ...]


# The key is the opcode, the number of words and the enumerants so far. An `int` is the position
# of the next enumerant that the layout depends on.
_known: dict[tuple[int, ...], Layout | int] = {}


def layout_of(op: int, words: Sequence[int], wide: bool = False) -> Layout:
    """`wide` says that a switch's literals take two words."""
    key: tuple[int, ...] = (op, len(words), wide)
    found = _known.get(key)
    while type(found) is int:
        key += (words[found],)
        found = _known.get(key)
    if type(found) is Layout:
        return found
    decoder = _Decoder(op, words, wide)
    layout = decoder.decode()
    if not decoder.saw_string:
        key = (op, len(words), wide)
        for position in decoder.enumerants:
            _known[key] = position
            key += (words[position],)
        _known[key] = layout
    return layout


def fixed_layout(op: int, words: Sequence[int]) -> Layout | None:
    """The layout, if it is complete, and the same for `op` with any words of this number."""
    with suppress(BadInput):
        layout = layout_of(op, words)
        if layout.complete and _known.get((op, len(words), False)) is layout:
            return layout
    return None


def decode_string(words: Sequence[int]) -> str:
    """The string that starts these words."""
    return string_bytes(words).decode(errors="replace")


def string_bytes(words: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words).partition(b"\0")[0]


def encode_string(text: str) -> list[int]:
    data = text.encode()
    data += bytes(4 - len(data) % 4)
    return list(struct.unpack(f"<{len(data) // 4}I", data))


class _Decoder:
    def __init__(self, op: int, words: Sequence[int], wide: bool) -> None:
        self.op, self.words, self.wide = op, words, wide
        self.at = 0
        self.ids: list[int] = []
        self.text: list[str] = []
        self.enumerants: list[int] = []
        self.fields: list[Field] = []
        self.saw_string = False
        self.in_step = True  # The grammar has told the place of each operand so far.
        self.understood = op in UNDERSTOOD

    def decode(self) -> Layout:
        opcode, count = OPCODES.get(self.op), len(self.words)
        if opcode is None:
            self.text.append(f"opcode {self.op}")
        else:
            self.text.append(f"%%%d = Op{opcode.name}" if opcode.has_result else f"Op{opcode.name}")
            self.text += ["%%%d"] * opcode.has_type
            self._operands(opcode.operands[: opcode.understood])
            self.understood &= self.at == count
            self._operands(opcode.operands[opcode.understood :])
        # Later versions of an instruction may gain operands.
        complete = opcode is not None and self.at == count
        literals = tuple(sorted(set(range(count)).difference(self.ids)))
        template = " ".join(self.text) + " %d" * (count - self.at)
        while self.at < count:
            self._word()
        familiar = complete and self.in_step and self.understood
        return Layout(tuple(self.ids), literals, template, complete, familiar, tuple(self.fields))

    def _operands(self, operands: Operands) -> None:
        for operand in operands:
            kind, quantifier = operand["kind"], operand.get("quantifier")
            if not quantifier or self.at < len(self.words):
                self._operand(kind)
            while quantifier == "*" and self.in_step and self.at < len(self.words):
                self._operand(kind)

    def _operand(self, kind: str) -> None:
        if not self.in_step:
            return  # An unknown enumerant may have parameters, so what follows has no known place.
        if self.at >= len(self.words):
            raise BadInput(f"lacks an operand of kind {kind}")
        match category(kind):
            case "Id":
                self.ids.append(self.at)
                self._word("%%%d", "Id")
            case "Composite":
                if self.wide:
                    self._operand("LiteralInteger")
                for base in bases(kind):
                    self._operand(base)
            case "Literal":
                self._literal(kind)
            case other:
                self._enumerant(kind, is_mask=other == "BitEnum")

    def _word(self, text: str = "%d", category_: str = "Literal") -> None:
        self._take(text, category_, [(None, "")])

    def _take(
        self, text: str, category_: str, meanings: list[tuple[int | None, str]], words: int = 1
    ) -> None:
        position = self.fields[-1].position + 1 if self.fields else 0
        self.fields += [Field(position, self.at, category_, *meaning) for meaning in meanings]
        self.text.append(text)
        self.at += words

    def _literal(self, kind: str) -> None:
        is_name = kind == "LiteralString" and self.op in (Op.Name, Op.MemberName)
        if is_name or kind == "LiteralContextDependentNumber":
            # Names are too many to decode one by one, and nothing prints them.
            for _ in self.words[self.at :]:
                self._word()
        elif kind == "LiteralString":
            self._string()
        elif kind == "LiteralSpecConstantOpInteger":
            self.enumerants.append(self.at)
            inner = OPCODES.get(self.words[self.at])
            if inner is None or self.words[self.at] == Op.SpecConstantOp:
                self.in_step = False
                return
            self.understood &= self.words[self.at] in UNDERSTOOD
            self._take(inner.name + _UNPRINTED, "Literal", [(None, inner.name)])
            self._operands(inner.operands)
        else:
            self._word()

    def _string(self) -> None:
        self.saw_string = True
        for end in range(self.at, len(self.words)):
            if not self.words[end] >> 24:
                text = decode_string(self.words[self.at : end + 1])
                quoted, words = f'"{text.replace("%", "%%")}"', end + 1 - self.at
                self._take(quoted + _UNPRINTED * words, "Literal", [(0, text)], words)
                return
        raise BadInput("has a string with no end")

    def _enumerant(self, kind: str, is_mask: bool) -> None:
        self.enumerants.append(self.at)
        word, table = self.words[self.at], all_enumerants(kind)
        parts = [1 << bit for bit in range(32) if word >> bit & 1] if is_mask and word else [word]
        if any(part not in table for part in parts):
            self._word()
            self.in_step = False
            return
        self.understood &= all(part in enumerants(kind) for part in parts)
        text = "|".join(table[part][0] for part in parts) + _UNPRINTED
        self._take(text, category(kind), [(part, table[part][0]) for part in parts])
        for part in parts:
            self._operands(table[part][1])
