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
        return "".join(self._expand([(token, frozenset[str]()) for token in tokens][::-1], at, 0))

    def _expand(
        self, stack: list[tuple[str, frozenset[str]]], at: Location, depth: int
    ) -> Iterator[str]:
        """The next token is on top, with the macros that it came from and may not call again."""
        while stack:
            token, within = stack.pop()
            macro = None if token in within else self.defined.get(token)
            arguments: list[list[str]] | None = []
            if macro and macro.parameters is not None:
                arguments, breaks = _take_arguments(stack, token, at)
                stack.append((breaks, within))
            if macro is None or arguments is None:
                special = {"__LINE__": str(at.line), "__FILE__": _quoted(at.file)}
                yield special.get(token, token)
                at = at._replace(line=at.line + token.count("\n"))
                continue
            body = self._substituted(token, macro, arguments, at, depth)
            self._made += len(body)
            if self._made > MAX_TOKENS or depth > MAX_DEPTH:
                raise RuleError(f"the macro `{token}` expands to too much", at)
            stack += [(part, within | {token}) for part in reversed(body)]

    def _substituted(
        self, name: str, macro: _Macro, arguments: list[list[str]], at: Location, depth: int
    ) -> list[str]:
        parameters = macro.parameters or []
        texts = ["".join(argument).strip() for argument in arguments]
        if parameters[-1:] == [_REST]:
            texts[len(parameters) - 1 :] = [", ".join(texts[len(parameters) - 1 :])]
        if len(texts) != len(parameters) and (parameters or any(texts)):
            raise RuleError(f"the macro `{name}` takes {len(parameters)} arguments", at)
        values = dict(zip(parameters, texts, strict=False))
        solid = ["", *(token for token in macro.body if token != " "), ""]
        text, position = "", 0
        for token in macro.body:
            position += token != " "
            before, after = solid[position - (token != " ")], solid[position + 1]
            if token == "##" or (token == " " and {before, after} & {"##"}):
                continue
            if token in values and before == "#":
                text = text.rstrip()[:-1] + _quoted(values[token])
            elif token in values and "##" not in (before, after):
                inner = [(part, frozenset[str]()) for part in TOKEN.findall(values[token])]
                text += "".join(self._expand(inner[::-1], at, depth + 1))
            else:
                text += values.get(token, token)
        return TOKEN.findall(text)


def _take_arguments(
    stack: list[tuple[str, frozenset[str]]], name: str, at: Location
) -> tuple[list[list[str]] | None, str]:
    """None if no parenthesis follows. The line breaks among them are given apart."""
    if next((token for token, _ in reversed(stack) if not is_blank(token)), "") != "(":
        return None, ""
    arguments: list[list[str]] = [[]]
    depth, breaks = 0, ""
    while stack:
        token, _ = stack.pop()
        breaks += "\n" * token.count("\n")
        depth += (token == "(") - (token == ")")
        if token == ")" and not depth:
            return arguments, breaks
        if token == "," and depth == 1:
            arguments.append([])
        elif token != "(" or depth > 1:
            arguments[-1].append(" " if is_blank(token) else token)
    raise RuleError(f"the arguments of the macro `{name}` are never closed", at)
