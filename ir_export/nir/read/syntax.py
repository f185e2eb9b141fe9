"""Parses the text of one instruction.

Most instructions differ from an earlier one only in the values that they name. So those are taken
out first, and the form that is left is parsed once.
"""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from ...facts import BadInput

_VALUE = r"%\d+|(?<![\w>])ssa_\d+\b"
_REGISTER = r"(?<![\w>=])r\d+\b(?:\[[^\]]*\]+)?"
_INLINE_CONSTANT = r"(?: \((?:true|false|[-+]?(?:\d|nan|inf))[^()]*\))?"
_VALUES = re.compile(f"({_VALUE}){_INLINE_CONSTANT}")
_VALUES_AND_REGISTERS = re.compile(f"({_VALUE}|{_REGISTER}){_INLINE_CONSTANT}")
_PHI_LABEL = re.compile(r"\b((?:block_|b)\d+)(?=:)")
_COMMENT = re.compile(r"/\*(.*?)\*/")
_INDEX = re.compile(r"(\w+)=([^,\s)]*)")
_TARGET = re.compile(r"\((\S+) (?:(?:high|medium|low)p )?(.*?)\)(?: +\((?:ptr_stride|in b).*)?")


class Source(NamedTuple):
    """How an ALU instruction reads a value."""

    swizzle: tuple[int, ...] = ()
    negated: bool = False
    absolute: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Form:
    """An instruction, less the values that it names."""

    #: `alu`, `intrinsic`, `texture`, `constant`, `undef`, `phi`, `call` or `deref`; and for the
    #: end of a block, `control` or `jump`.
    kind: str
    op: str
    arity: int = 0
    sources: tuple[Source, ...] = ()  # Only if one of them is not plain.
    detail: str = ""  # Whatever else decides its result.
    indices: dict[str, str] = field(default_factory=dict)
    bits: tuple[int, ...] = ()
    subject: str = ""  # The variable, member, index or callee.
    mode: str = ""
    type_name: str = ""


class Parsed(NamedTuple):
    form: Form
    operands: list[str]
    labels: list[str]
    comment: str


def components_of(letters: str) -> tuple[int, ...]:
    alphabet = "xyzw" if letters[:1] in "xyzw" else "abcdefghijklmnop"
    return tuple(map(alphabet.index, letters))


def parse_instruction(text: str, with_registers: bool) -> Parsed:
    if text.startswith("deref_var "):
        return Parsed(_parse(text), [], [], "")
    text, _, comment = text.partition(" //")
    if "/*" in text:
        comment = _COMMENT.findall(text)[-1] if text.endswith("*/") else ""
        text = _COMMENT.sub("", text)
    pieces = (_VALUES_AND_REGISTERS if with_registers else _VALUES).split(text.rstrip())
    skeleton, operands, labels = "%".join(pieces[::2]), pieces[1::2], []
    if skeleton.startswith("phi "):
        labels, skeleton = _PHI_LABEL.findall(skeleton), _PHI_LABEL.sub("^", skeleton)
    form = _parse(skeleton)
    if len(operands) != form.arity or (form.kind == "phi" and len(labels) != form.arity):
        raise BadInput("its operands are not where Mesa prints them")
    return Parsed(form, operands, labels, comment.strip())


@lru_cache(maxsize=1 << 13)
def _parse(skeleton: str) -> Form:
    try:
        form = _parser().parse(skeleton)
    except UnexpectedInput:
        raise BadInput("this is not NIR") from None
    assert isinstance(form, Form)
    return form


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", transformer=_Forms())


def _deref(op: str, arity: int, subject: str, target: str) -> Form:
    found = _TARGET.fullmatch(target)
    assert found
    detail = f"{op} {subject} {target}"
    return Form("deref", op, arity, (), detail, subject=subject, mode=found[1], type_name=found[2])


@v_args(inline=True)
class _Forms(Transformer[Token, Form]):
    def alu(self, op: str, *rest: Token | Source) -> Form:
        sources = tuple(part for part in rest if isinstance(part, Source))
        flags = "".join(part for part in rest if isinstance(part, Token))
        plain = all(source == Source() for source in sources)
        return Form("alu", str(op), len(sources), () if plain else sources, flags)

    def plain_source(self, minus: str | None, swizzle: str | None) -> Source:
        return Source(components_of((swizzle or ".")[1:]), bool(minus))

    def absolute_source(self, minus: str | None, swizzle: str | None) -> Source:
        return Source(components_of((swizzle or ".")[1:]), bool(minus), absolute=True)

    def arguments(self, *values: str) -> int:
        return len(values)

    def intrinsic(self, op: str, arity: int | None, indices: str | None) -> Form:
        detail = (indices or "()")[1:-1]
        return Form("intrinsic", str(op), arity or 0, (), detail, dict(_INDEX.findall(detail)))

    def texture(self, type_name: str, op: str, rest: str) -> Form:
        detail = f"{type_name} {rest}"
        return Form("texture", str(op), rest.count("%"), (), detail, type_name=str(type_name))

    def constant(self, *values: str) -> Form:
        bits = (int(value, 16) if value[0] == "0" else int(value == "true") for value in values)
        return Form("constant", "constant", bits=tuple(bits))

    def undefined(self) -> Form:
        return Form("undef", "undef")

    def phi(self, *inputs: str) -> Form:
        return Form("phi", "phi", len(inputs))

    def call(self, op: str, rest: str) -> Form:
        op = "indirect_call" if "(indirect %" in rest else str(op)
        callee = rest.split(" ")[0]
        return Form("call", op, rest.count("%"), subject=callee)

    def variable(self, name: str, target: str) -> Form:
        return _deref("variable", 0, name[1:], target)

    def member(self, name: str, target: str) -> Form:
        return _deref("member", 1, name.removeprefix("&%->"), target)

    def element(self, *parts: str) -> Form:
        *as_array, index, target = parts
        return _deref(
            "neighbour" if as_array else "element", 1 + (index == "%"), str(index), target
        )

    def cast(self, target: str) -> Form:
        return _deref("cast", 1, "", target)
