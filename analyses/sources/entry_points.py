"""Finds a source's entry points and their stages, from its name, its text and the settings."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...ir_export.facts import BadInput
from ..project.model import Table
from ..project.names import STAGES, SUFFIX_STAGES, unknown
from .inputs import stage_of

_COMMENT = re.compile(r'(?s)//[^\r\n]*|/\*.*?(?:\*/|\Z)|("[^"\r\n]*")')
_PRAGMA = re.compile(r"#[ \t]*pragma[ \t]+shader_stage[ \t]*\([ \t]*(\w+)[ \t]*\)")
_ATTRIBUTE = re.compile(r'(?i)[\[,]\s*(?:shader\s*\(\s*"(\w+)"\s*\)|numthreads\s*\()')
_TOKEN = re.compile(r'"[^"\r\n]*"|#[^\r\n]*|\w+|\S')
_LONGEST_HEAD = 4000


class Header(BadInput):
    """A source with no entry point."""


class Entry(NamedTuple):
    name: str
    stage: str


def find_entries(
    path: str, language: str, table: Table, content: bytes, headers: Iterable[bytes]
) -> list[Entry]:
    """`headers` are searched only if the file itself has none. Raises `Header` if nothing has."""
    code = _code(content)
    stage = table.stage or _pragma(code, stage_of(path))
    if language == "glsl" and stage_of(path):  # Its `main` may be a macro's; glslang will tell.
        return [Entry("main", str(stage))]
    found = _in_code(code, language, table, stage) or _in_code(
        "\n".join(map(_code, headers)), language, table, stage
    )
    if not found:
        wanted = " or ".join(f"`{name}`" for name, _ in table.entries) if language != "glsl" else ""
        if wanted:
            raise Header(f"it has no function {wanted}")
        if language != "glsl" and (marked := _marked(code, None)):
            others = ", ".join(f"`{name}` is {own}" for name, own in marked.items())
            raise Header(f"it has no entry point for the stage {stage}: {others}")
        marks = "" if language == "glsl" else '; mark one with [shader("…")], or use --entry'
        raise Header(f"it has no entry point{marks}")
    if not all(found.values()):
        raise BadInput(
            f"its stage is not known; name it like `blur.frag.{language}`, or use --stage"
        )
    return [Entry(name, str(own)) for name, own in found.items()]


def is_whole_shader(content: bytes, language: str) -> bool:
    """Whether it could be compiled without a file around it."""
    code = _code(content)
    if language == "glsl":
        return bool(re.search(r"#\s*version\b", code)) and _defines(code, "main")
    return _defines(code, "main") or bool(_ATTRIBUTE.search(code))


def looks_like_a_shader(content: bytes) -> bool:
    """It has a `main`, or a function that returns a pixel's colour or a vertex's position."""
    return bool(re.search(r"(?i)\bvoid\s+main\b|\)\s*:\s*SV_(Target|Position)", _code(content)))


def names_its_stage(content: bytes) -> bool:
    return b"shader_stage" in content and bool(_PRAGMA.search(_code(content)))


def _in_code(code: str, language: str, table: Table, stage: str | None) -> dict[str, str | None]:
    main = {"main": stage} if _defines(code, "main") else {}
    if language == "glsl":
        return main
    marked = _marked(code, stage)
    if table.entries:
        return {
            name: own or table.stage or marked.get(name) or stage
            for name, own in table.entries
            if _defines(code, name)
        }
    if of_stage := {name: own for name, own in marked.items() if own == stage}:
        return {**of_stage}
    if table.stage and "main" in marked:
        return {}
    return main if (stage and main and "main" not in marked) or table.stage else {**marked} or main


def _marked(code: str, stage: str | None) -> dict[str, str]:
    """`[numthreads]` alone makes a kernel, unless the file is known to be of a stage like that."""
    marked: dict[str, str] = {}
    for attribute in _ATTRIBUTE.finditer(code):
        if function := _function_after(code, attribute.end()):
            if attribute[1]:
                marked[function] = _known(attribute[1])
            else:
                marked.setdefault(function, stage if stage in ("task", "mesh") else "comp")
    return marked


def _function_after(code: str, start: int) -> str | None:
    """From within an attribute, past any others, to the name of the function that has them."""
    brackets, angles, name = 1, 0, None
    for token in (found[0] for found in _TOKEN.finditer(code, start, start + _LONGEST_HEAD)):
        if brackets or token in "[]":
            brackets = max(0, brackets + (token == "[") - (token == "]"))
        elif angles or token == "<":
            angles += (token == "<") - (token == ">")
        elif token in "(;{":
            return name if token == "(" else None
        elif token.isidentifier():
            name = token
    return None


def _pragma(code: str, by_name: str | None) -> str | None:
    """Where conditionals choose among several, only the file's name can tell."""
    stages = list(dict.fromkeys(map(_known, _PRAGMA.findall(code))))
    if len(stages) > 1 and by_name not in stages:
        raise BadInput(
            f"it has `#pragma shader_stage` for {' and '.join(stages)};"
            " choose one with --stage, or `stage` in the project's file"
        )
    return stages[0] if len(stages) == 1 else by_name


def _known(stage: str) -> str:
    if stage.lower() not in STAGES:
        raise BadInput(unknown("stage", stage, STAGES, SUFFIX_STAGES))
    return STAGES[stage.lower()]


def _defines(code: str, function: str) -> bool:
    return bool(re.search(rf"\b{function}\s*[(<]", code))


def _code(content: bytes) -> str:
    return _COMMENT.sub(lambda found: found[1] or " ", content.decode(errors="replace"))
