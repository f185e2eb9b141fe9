"""C's macros, on tokens of text."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import Location, RuleError

MAX_DEPTH = 100
MAX_TOKENS = 1_000_000

TOKEN = re.compile(r'//[^\n]*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|\w+|\s+|##|\.\.\.|[\s\S]')
_DEFINITION = re.compile(r"\s*([A-Za-z_]\w*)(?:\(([\w\s,.]*)\))?(.*)", re.DOTALL)
_REST = "__VA_ARGS__"


class _Macro(NamedTuple):
    #: None if it takes no parentheses.
    parameters: list[str] | None
    body: list[str]


#: A token, and the macros that it came from and may not call again.
_Token = tuple[str, frozenset[str]]


def _fresh(tokens: Iterable[str]) -> list[_Token]:
    return [(token, frozenset()) for token in tokens]


def _text(tokens: Iterable[_Token]) -> str:
    return "".join(token for token, _ in tokens)


def is_blank(token: str) -> bool:
    return token.isspace() or token.startswith(("//", "/*"))


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Macros:
    def __init__(self) -> None:
        self.defined: dict[str, _Macro] = {}
        self._made = 0

    def define(self, text: str, at: Location) -> None:
        if not (found := _DEFINITION.match(text)):
            raise RuleError("`#define` needs a name", at)
        name, listed, body = found.groups()
        parameters = None if listed is None else re.findall(r"\w+", listed.replace("...", _REST))
        tokens = [" " if is_blank(token) else token for token in TOKEN.findall(body)]
        self.defined[name] = _Macro(parameters, TOKEN.findall("".join(tokens).strip()))

    def expand(self, tokens: Iterable[str], at: Location) -> str:
        """`at` is the place of the first token. Each line stays the line that it was."""
        self._made = 0
        return _text(self._expand(_fresh(tokens), at, 0))

    def _expand(self, tokens: list[_Token], at: Location, depth: int) -> Iterator[_Token]:
        stack = tokens[::-1]
        while stack:
            token, within = stack.pop()
            macro = None if token in within else self.defined.get(token)
            if macro is None or (macro.parameters is not None and not _is_call(stack)):
                special = {"__LINE__": str(at.line), "__FILE__": _quoted(at.file)}
                yield special.get(token, token), within
                at = at._replace(line=at.line + token.count("\n"))
                continue
            arguments = {}
            if macro.parameters is not None:
                arguments = _take_arguments(stack, token, macro.parameters, at)
            body = self._substituted(macro, arguments, at, depth)
            self._made += len(body)
            if self._made > MAX_TOKENS or depth > MAX_DEPTH:
                raise RuleError(f"the macro `{token}` expands to too much", at)
            stack += [(part, own | within | {token}) for part, own in reversed(body)]

    def _substituted(
        self, macro: _Macro, arguments: dict[str, list[_Token]], at: Location, depth: int
    ) -> list[_Token]:
        solid = ["", *(token for token in macro.body if token != " "), ""]
        body: list[_Token] = []
        position, made = 0, 0
        for token in macro.body:
            position += token != " "
            before, after = solid[position - (token != " ")], solid[position + 1]
            if token == "##" or (token == " " and (before in ("#", "##") or after == "##")):
                continue
            parts = arguments.get(token, _fresh([token]))
            if token in arguments and before == "#":
                body.pop()
                parts = _fresh([_quoted(_text(parts))])
            elif before == "##" and token == _REST and not parts and _text(body[-1:]) == ",":
                body.pop()
            elif before == "##" and made:
                parts = _fresh(TOKEN.findall(_text([body.pop(), *parts[:1]]))) + parts[1:]
            elif token in arguments and "##" not in (before, after):
                parts = list(self._expand(parts, at, depth + 1))
            body += parts
            made = len(parts)
        return body


def _is_call(stack: list[_Token]) -> bool:
    return next((token for token, _ in reversed(stack) if not is_blank(token)), "") == "("


def _take_arguments(
    stack: list[_Token], name: str, parameters: list[str], at: Location
) -> dict[str, list[_Token]]:
    """The line breaks among them stay on the stack."""
    arguments: list[list[_Token]] = [[]]
    is_variadic, depth, breaks = parameters[-1:] == [_REST], 0, 0
    while stack:
        token, within = stack.pop()
        breaks += token.count("\n")
        depth += (token == "(") - (token == ")")
        last = arguments[-1]
        ends = (
            token == "," and depth == 1 and not (is_variadic and len(arguments) == len(parameters))
        )
        if ends or (token == ")" and not depth):
            if _text(last[-1:]) == " ":
                last.pop()
            if not ends:
                break
            arguments.append([])
        elif not is_blank(token):
            last += [(token, within)] * (token != "(" or depth > 1)
        elif last and last[-1][0] != " ":
            last.append((" ", within))
    else:
        raise RuleError(f"the arguments of the macro `{name}` are never closed", at)
    stack += _fresh("\n" * breaks)
    if is_variadic and len(arguments) == len(parameters) - 1:
        arguments.append([])
    if len(arguments) != len(parameters) and (parameters or arguments != [[]]):
        raise RuleError(f"the macro `{name}` takes {len(parameters)} arguments", at)
    return dict(zip(parameters, arguments, strict=False))
