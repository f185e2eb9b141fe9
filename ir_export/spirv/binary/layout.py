"""Which words of an instruction are ids, and how it is printed; worked out from the grammar."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from ...facts import BadInput
from .grammar import OPCODES, Op, Operand, bases, category, enumerants


class Layout(NamedTuple):
    ids: tuple[int, ...]  # Positions among the operand words.
    literals: tuple[int, ...]
    template: str  # For `str.format`, with the operand words as arguments.
    complete: bool  # Every word is accounted for.
    familiar: bool  # The grammar has the opcode and all enumerants.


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
    if isinstance(found, Layout):
        return found
    decoder = _Decoder(words, wide)
    layout = decoder.decode(op)
    if not decoder.saw_string:
        key = (op, len(words), wide)
        for position in decoder.enumerants:
            _known[key] = position
            key += (words[position],)
        _known[key] = layout
    return layout


def is_fixed(op: int, count: int) -> bool:
    """Whether `layout_of` has found that `op` with `count` operand words has only one layout."""
    return isinstance(_known.get((op, count, False)), Layout)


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
    def __init__(self, words: Sequence[int], wide: bool) -> None:
        self.words, self.wide = words, wide
        self.at = 0
        self.ids: list[int] = []
        self.text: list[str] = []
        self.enumerants: list[int] = []
        self.saw_string = False
        self.familiar = True

    def decode(self, op: int) -> Layout:
        opcode = OPCODES.get(op)
        if opcode is None:
            self.familiar = False
        else:
            self._operands(opcode.operands)
            if self.familiar and self.at < len(self.words):
                # Later versions of an instruction may gain operands.
                self.familiar = False
        count = len(self.words)
        self.text += [f"{{{position}}}" for position in range(self.at, count)]
        literals = tuple(sorted(set(range(count)).difference(self.ids)))
        complete = opcode is not None and self.at == count
        template = "".join(f" {part}" for part in self.text)
        return Layout(tuple(self.ids), literals, template, complete, self.familiar)

    def _operands(self, operands: Sequence[Operand]) -> None:
        for kind, quantifier in operands:
            if not quantifier or self.at < len(self.words):
                self._operand(kind)
            while quantifier == "*" and self.familiar and self.at < len(self.words):
                self._operand(kind)

    def _operand(self, kind: str) -> None:
        if not self.familiar:
            return  # An unknown enumerant may have parameters, so what follows has no known place.
        if self.at >= len(self.words):
            raise BadInput(f"lacks an operand of kind {kind}")
        match category(kind):
            case "Id":
                self.ids.append(self.at)
                self._word("%")
            case "Composite":
                if self.wide:
                    self._operand("LiteralInteger")
                for base in bases(kind):
                    self._operand(base)
            case "Literal":
                self._literal(kind)
            case other:
                self._enumerant(kind, is_mask=other == "BitEnum")

    def _word(self, prefix: str = "") -> None:
        self.text.append(f"{prefix}{{{self.at}}}")
        self.at += 1

    def _literal(self, kind: str) -> None:
        if kind == "LiteralString":
            self._string()
        elif kind == "LiteralSpecConstantOpInteger":
            self.enumerants.append(self.at)
            inner = OPCODES.get(self.words[self.at])
            if inner is None or self.words[self.at] == Op.SpecConstantOp:
                self.familiar = False
                return
            self.text.append(inner.name)
            self.at += 1
            self._operands(inner.operands)
        else:
            self._word()
            while kind == "LiteralContextDependentNumber" and self.at < len(self.words):
                self._word()

    def _string(self) -> None:
        self.saw_string = True
        for end in range(self.at, len(self.words)):
            if not self.words[end] >> 24:
                text = decode_string(self.words[self.at : end + 1])
                self.text.append('"' + text.replace("{", "{{").replace("}", "}}") + '"')
                self.at = end + 1
                return
        raise BadInput("has a string with no end")

    def _enumerant(self, kind: str, is_mask: bool) -> None:
        self.enumerants.append(self.at)
        word, table = self.words[self.at], enumerants(kind)
        parts = [1 << bit for bit in range(32) if word >> bit & 1] if is_mask and word else [word]
        if any(part not in table for part in parts):
            self._word()
            self.familiar = False
            return
        self.at += 1
        self.text.append("|".join(table[part].name for part in parts))
        for part in parts:
            self._operands(table[part].parameters)
