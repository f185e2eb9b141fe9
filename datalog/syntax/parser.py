"""Text to syntax tree."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import lark
from lark import Lark, Token, Transformer_NonRecursive, v_args
from lark.exceptions import UnexpectedCharacters, UnexpectedToken, VisitError
from lark.lark import PostLex

from ..cache import Consulted, cached
from ..errors import Location, RuleError, unknown, unsupported
from ..records import NIL
from ..schema import RECORD, Directive
from . import tree
from .tree import Atom, Body, Call, Constant, Disjunction, Item, Literal, Term

_WORDS = {
    "QUALIFIER": "eqrel inline no_inline magic no_magic brie btree btree_delete overridable",
    "IO_QUALIFIER": "input output printsize",
    "TRUTH": "true false",
    "STRING_TEST": "match contains",
    "FUNCTOR": "cat ord range strlen substr to_float to_number to_string to_unsigned",
    "EXTREME": "min max",
    "TOTAL": "sum mean",
    "SHIFT": "bshl bshr bshru",
    "COMPLEMENT": "bnot lnot",
    **{word.upper(): word for word in ("count", "as", "lor", "lxor", "land")},
    **{word.upper(): word for word in ("bor", "bxor", "band", "nil", "autoinc")},
}
_RESERVED = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_REFUSED = {
    ".lattice": "lattices",
    ".limitsize": "`.limitsize`",
    "debug_delta": "`debug_delta`",
    "recursive_iteration_cnt": "`recursive_iteration_cnt`",
    "__INCL__": "`__INCL__`",
}
_PUNCTUATION = {
    "RPAR": ")",
    "RBRACE": "}",
    "RSQB": "]",
    "COMMA": ",",
    "DOT": ".",
    "COLON": ":",
    "LPAR": "(",
}
_ESCAPES = dict(zip("\"'\\abfnrtv", "\"'\\\a\b\f\n\r\t\v", strict=True))


def parse(text: str, file: str) -> list[Item]:
    items: list[Item] = _parse(text, file, "program")
    return items


def parse_atom(text: str, file: str) -> Atom:
    atom: Atom = _parse(text, file, "query")
    tree.check_nesting([atom])
    return atom


class _ReservedWords(PostLex):
    always_accept = ("REFUSED",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        last: list[Token] = []
        for token in stream:
            if token.type == "NAME":
                token.type = "REFUSED" if token in _REFUSED else _RESERVED.get(token, "NAME")
            # After a functor's result, this word is about Soufflé's C++ interface.
            if token != "stateful" or last[:2] != [")", ":"] or last[-1].type != "NAME":
                yield token
            last = [*last[-2:], token]


@cache
def _lark() -> Lark:
    """Making the parser's tables takes ten times as long as loading them."""

    def make() -> tuple[Consulted, bytes]:
        grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
        starts, saved = ["program", "query"], BytesIO()
        Lark(grammar, parser="lalr", lexer="basic", start=starts, postlex=_ReservedWords()).save(
            saved
        )
        return {}, saved.getvalue()

    return Lark.load(BytesIO(cached(("parser", lark.__version__), make)))


def _parse(text: str, file: str, start: str) -> Any:
    try:
        return _TreeBuilder(text, file).transform(_lark().parse(text, start=start))
    except VisitError as error:
        raise error.orig_exc from None
    except UnexpectedCharacters as error:
        rest = text[error.pos_in_stream :]
        if rest.startswith('"'):
            message = "this string is not closed on its line"
        elif rest.startswith("/*"):
            message = "this comment is never closed"
        else:
            message = f"unexpected character {rest[0]!r}"
        raise RuleError(message, Location(file, error.line, error.column)) from None
    except UnexpectedToken as error:
        raise _explain_unexpected(error, text, file) from None


def _explain_unexpected(error: UnexpectedToken, text: str, file: str) -> RuleError:
    token = error.token
    location = Location(file, token.line or 1, token.column or 1)
    before = list(_tokens_before(text, token))
    previous = before[-1] if before else Token("", "")
    if token.type == "REFUSED":
        return unsupported(_REFUSED[token], location)
    if token == "(" and previous.type == "NAME":
        if "." in previous:
            return _dotted_variable(previous, location)
        functors = f"{_WORDS['FUNCTOR']} {_WORDS['EXTREME']}".split()
        return unknown("functor", previous, functors, location)
    if token == "." and (word := re.match(r"\.\w+", text[token.start_pos :])):
        directives = (".decl", ".type", ".input", ".output", ".comp", ".init", ".include")
        return unknown("directive", word[0], directives, location)
    if token in _RESERVED and "NAME" in error.expected:
        return RuleError(f"`{token}` is a reserved word; choose another name", location)
    if previous in _RESERVED and token in (",", ")", "=", "!=", "<", "<=", ">", ">=", "."):
        location = Location(file, previous.line or 1, previous.column or 1)
        return RuleError(f"`{previous}` is a reserved word; choose another name", location)
    found = "end of the text" if token.type == "$END" else f"`{token}`"
    accepted = error.accepts or error.expected
    expected = [f"`{mark}`" for name, mark in _PUNCTUATION.items() if name in accepted]
    expected += ["a name"] if "NAME" in accepted else []
    hint = f"; expected {' or '.join(expected)}" if expected else ""
    return RuleError(f"unexpected {found}{hint}", location)


def _dotted_variable(name: str, at: Location) -> RuleError:
    return RuleError(
        f"`{name}` is no variable; if a rule ends at the dot, add a space after it", at
    )


def _tokens_before(text: str, token: Token) -> Iterator[Token]:
    return _lark().lex(text if token.type == "$END" else text[: token.start_pos])


def _integer(digits: str) -> int:
    return int(digits, 10 if digits.isdigit() else 0)


def _as_body(literal: Literal) -> Body:
    if isinstance(literal, Disjunction) and len(literal.alternatives) == 1:
        return literal.alternatives[0]
    return (literal,)


@v_args(inline=True)
class _TreeBuilder(Transformer_NonRecursive[Token, Any]):
    """One method for each rule of the grammar. Those of items return a list of them."""

    def __init__(self, text: str, file: str) -> None:
        super().__init__(visit_tokens=False)
        self._lines = text.split("\n")
        self._file = file

    def _at(self, token: Token) -> Location:
        return Location(self._file, token.line or 1, token.column or 1)

    def _comment_above(self, location: Location, marker: str) -> str:
        index = location.line - 1
        if self._lines[index][: location.column - 1].strip():
            return ""
        lines: list[str] = []
        while index and (line := self._lines[index - 1].strip()).startswith(marker):
            lines.append(line.lstrip("/").removeprefix(" "))
            index -= 1
        return "\n".join(reversed(lines))

    def _unquote(self, token: Token) -> str:
        def unescape(escape: re.Match[str]) -> str:
            if escape[1] not in _ESCAPES:
                raise RuleError(f"unknown escape `{escape[0]}` in a string", self._at(token))
            return _ESCAPES[escape[1]]

        return re.sub(r"\\(.)", unescape, token[1:-1])

    def program(self, *items: list[Item]) -> list[Item]:
        return [item for group in items for item in group]

    def query(self, atom: Atom) -> Atom:
        return atom

    def names(self, *names: Token) -> tuple[Token, ...]:
        return names

    def relations(self, keyword: Token, names: tuple[Token, ...], *rest: Any) -> list[Item]:
        attributes = tuple(part for part in rest if isinstance(part, tree.Attribute))
        words = [part for part in rest if isinstance(part, Token)]
        domains = tuple(domain for part in rest if isinstance(part, list) for domain in part)
        qualifiers = frozenset(str(word) for word in words if word.type == "QUALIFIER")
        doc = self._comment_above(self._at(keyword), "///")
        items: list[Item] = []
        for name in names:
            at = self._at(name)
            items.append(
                tree.RelationDeclaration(str(name), attributes, qualifiers, doc, at, domains)
            )
            items += [Directive(str(w), str(name), {}, at) for w in words if w not in qualifiers]
        return items

    def choice(self, _keyword: Token, *domains: tuple[str, ...]) -> list[tuple[str, ...]]:
        return list(domains)

    def domain(self, *columns: Token) -> tuple[str, ...]:
        return tuple(map(str, columns))

    def attribute(self, name: Token, type_name: Token) -> tree.Attribute:
        return tree.Attribute(str(name), str(type_name), self._at(type_name))

    def subtype(self, _keyword: Token, name: Token, base: Token) -> list[Item]:
        return [tree.TypeDeclaration(str(name), (str(base),), True, self._at(name))]

    def union(self, _keyword: Token, name: Token, *members: Token) -> list[Item]:
        return [tree.TypeDeclaration(str(name), tuple(map(str, members)), False, self._at(name))]

    def record_type(self, keyword: Token, name: Token, _open: Token, *fields: Any) -> list[Item]:
        return self.algebraic_type(keyword, name, (RECORD, fields))

    def algebraic_type(self, _keyword: Token, name: Token, *branches: Any) -> list[Item]:
        return [tree.TypeDeclaration(str(name), (), False, self._at(name), branches)]

    def branch(self, name: Token, *fields: tree.Attribute) -> tuple[str, object]:
        return f"${name}", fields

    def functor(self, _keyword: Token, name: Token, *types: str) -> list[Item]:
        return [tree.FunctorDeclaration(str(name), types[:-1], str(types[-1]), self._at(name))]

    def parameter(self, *name_and_type: Token) -> str:
        return str(name_and_type[-1])

    def legacy_type(self, keyword: Token, name: Token) -> list[Item]:
        base = "number" if keyword == ".number_type" else "symbol"
        return [tree.TypeDeclaration(str(name), (base,), True, self._at(name))]

    def directive(
        self, keyword: Token, names: tuple[Token, ...], *options: tuple[str, str]
    ) -> list[Item]:
        return [Directive(keyword[1:], str(name), dict(options), self._at(name)) for name in names]

    def option(self, name: Token, value: Token) -> tuple[str, str]:
        return str(name), self._unquote(value) if value.type == "STRING" else str(value)

    def component(
        self,
        _keyword: Token,
        own: tree.ComponentType,
        bases: tuple[tree.ComponentType, ...],
        *items: list[Item],
    ) -> list[Item]:
        return [tree.Component(own, bases, tuple(item for group in items for item in group))]

    def bases(self, *bases: tree.ComponentType) -> tuple[tree.ComponentType, ...]:
        return bases

    def component_type(self, name: Token, *arguments: Token) -> tree.ComponentType:
        return tree.ComponentType(str(name), tuple(map(str, arguments)), self._at(name))

    def instance(self, _keyword: Token, name: Token, type_: tree.ComponentType) -> list[Item]:
        return [tree.Instance(str(name), type_)]

    def override(self, _keyword: Token, name: Token) -> list[Item]:
        return [tree.Override(str(name), self._at(name))]

    def include(self, keyword: Token, path: Token) -> list[Item]:
        return [tree.Include(path[1:-1], self._at(keyword))]

    def pragma(self, *_hint: object) -> list[Item]:
        return []

    stray_plan = pragma

    def plan(self, *parts: Token | tuple[int, list[int]]) -> dict[int, list[int]]:
        return dict(part for part in parts if isinstance(part, tuple))

    def order(self, version: Token, *atoms: Token) -> tuple[int, list[int]]:
        return _integer(version), list(map(_integer, atoms))

    def clause(self, heads: tuple[Atom, ...], *rest: Any) -> list[Item]:
        return [self._clause(heads, (), rest)]

    def subsumption(self, weaker: Atom, stronger: Atom, *rest: Any) -> list[Item]:
        if weaker.relation != stronger.relation:
            raise RuleError("a subsumption compares two rows of one relation", stronger.location)
        return [self._clause((weaker,), (weaker, stronger), rest)]

    def _clause(self, heads: tuple[Atom, ...], sides: Body, rest: Sequence[Any]) -> tree.Clause:
        *condition, dot, plan = rest if isinstance(rest[-1], dict) else (*rest, {})
        body = (*sides, *(_as_body(condition[0]) if condition else ()))
        tree.check_nesting([*heads, *body])
        at = heads[0].location
        lines = self._lines[at.line - 1 : dot.line]
        lines[-1] = lines[-1][: dot.column]
        text = "\n".join(lines)[at.column - 1 :]
        places = [atom.location for atom in tree.atoms(body, (tree.Negation, tree.Aggregate))]
        # An order that does not name each atom once is left empty, and gets a warning.
        whole = list(range(1, len(places) + 1))
        orders = tuple(
            (version, tuple(places[n - 1] for n in order) if sorted(order) == whole else ())
            for version, order in plan.items()
        )
        comment = self._comment_above(at, "//")
        return tree.Clause(heads, body, at, text, comment, bool(sides), orders)

    def heads(self, *heads: Atom) -> tuple[Atom, ...]:
        return heads

    def disjunction(self, *alternatives: tuple[Literal, ...]) -> Disjunction:
        bodies = tuple(
            tuple(part for literal in literals for part in _as_body(literal))
            for literals in alternatives
        )
        return Disjunction(bodies, alternatives[0][0].location)

    def conjunction(self, *literals: Literal) -> Body:
        return literals

    def negation(self, mark: Token, literal: Literal) -> Literal:
        return tree.Negation(_as_body(literal), self._at(mark))

    def comparison(self, left: Term, operator: Token, right: Term) -> Literal:
        return tree.Comparison(str(operator), left, right, self._at(operator))

    def comparator(self, operator: Token) -> Token:
        return operator

    def string_test(self, name: Token, left: Term, right: Term) -> Literal:
        return tree.Comparison(str(name), left, right, self._at(name))

    def truth(self, word: Token) -> Literal:
        return Disjunction(((),) if word == "true" else (), self._at(word))

    def atom(self, name: Token, *arguments: Term) -> Atom:
        return Atom(str(name), arguments, self._at(name))

    def term(self, left: Term, *rest: Any) -> Term:
        for operator, right in zip(rest[::2], rest[1::2], strict=True):
            left = Call(str(operator), (left, right), self._at(operator))
        return left

    logical_xor = logical_and = bit_or = bit_xor = bit_and = shift = sum = product = power = term

    def prefix(self, operator: Token, operand: Term) -> Term:
        at = self._at(operator)
        if operator != "-":
            return Call(str(operator), (operand,), at)
        if isinstance(operand, Constant) and not isinstance(operand.value, str):
            return Constant(-operand.value, at, operand.primitive)
        return Call("negate", (operand,), at)

    def variable(self, name: Token) -> Term:
        if "." in name:
            raise _dotted_variable(name, self._at(name))
        return tree.Variable(str(name), self._at(name))

    def number(self, token: Token) -> Term:
        if token.type == "FLOAT":
            return Constant(float(token), self._at(token), "float")
        digits = token.removesuffix("u")
        if len(digits) > 100:
            raise RuleError("this number does not fit in 64 bits", self._at(token))
        return Constant(
            _integer(digits), self._at(token), "number" if digits == token else "unsigned"
        )

    def string(self, token: Token) -> Term:
        return Constant(self._unquote(token), self._at(token), "symbol")

    def nil(self, token: Token) -> Term:
        return Constant(NIL, self._at(token), "record")

    def autoinc(self, token: Token) -> Term:
        return Call("autoinc", (), self._at(token))

    def call(self, name: Token, *arguments: Term) -> Term:
        return Call(str(name), arguments, self._at(name))

    def cast(self, keyword: Token, operand: Term, type_name: Token) -> Term:
        return Call("as", (operand,), self._at(keyword), target_type=str(type_name))

    def aggregate(self, function: Token, target: Term, body: Literal) -> Term:
        return tree.Aggregate(str(function), target, _as_body(body), self._at(function))

    def count(self, function: Token, body: Literal) -> Term:
        return tree.Aggregate("count", None, _as_body(body), self._at(function))
