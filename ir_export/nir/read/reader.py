"""Reads a dump's declarations, and hands each function's lines to `BodyReader`."""

import re

from ...facts import MOST_INSTRUCTIONS, BadInput
from .body import BodyReader
from .log import Dump
from .shader import BadLine, Declaration, Function, Shader

LONGEST_INSTRUCTION = 4096
_QUOTED = 60
_STAGES = {"tess_ctrl": "tess_control", "tess_eval": "tess_evaluation", "raygen": "ray_generation"}
_STAGES |= {
    stage: stage
    for stage in (
        *("vertex", "geometry", "fragment", "compute", "kernel", "task", "mesh"),
        *("intersection", "any_hit", "closest_hit", "miss", "callable"),
    )
}
_FUNCTION = re.compile(r"decl_function (.*?) \((?:(\d{1,4}) params|((?:\d[^()]*)?))\)")
_VARIABLE = re.compile(
    r"decl_var (?P<before>(?:\w+ )*?)(?P<mode>\w*) ?INTERP_MODE_(?P<interpolation>\w+) "
    r"(?P<after>(?:(?:none|coherent|volatile|restrict|readonly|writeonly|reorderable|non-uniform"
    r"|non-temporal|stream-cache-policy|include-helpers|speculatable|in-bounds) )*)"
    r"(?:\w+ (?=(?:\w+p )?\w*(?:image|subpass)\S* ))?(?:(?:high|medium|low)p )?"
    r"(?P<type>\S*) ?(?P<name>.*?)(?: \((?P<location>[\w~.]+)(?:, \d+, \d+)?\)(?: compact)?)?"
)


def read_shader(dump: Dump) -> Shader:
    header, *lines = dump.text.split("\n")
    shader = Shader(_STAGES.get(header.partition("MESA_SHADER_")[2].lower(), "unknown"))
    function: Function | None = None
    body: BodyReader | None = None
    number = dump.first_line
    for number, line in enumerate(lines, dump.first_line + 1):
        line = line.lstrip(" \t>")
        try:
            if not line:
                continue
            if line.startswith("decl_var ") and (body or not function):
                (function or shader).variables.append(_variable(number, line))
            elif body:
                if len(line) > LONGEST_INSTRUCTION:
                    raise BadInput(f"it is longer than the limit of {LONGEST_INSTRUCTION}")
                if body.read(number, line):
                    shader.instructions += body.instructions
                    body = None
                elif shader.instructions + body.instructions > MOST_INSTRUCTIONS:
                    raise BadLine(number, f"past the limit of {MOST_INSTRUCTIONS:,} instructions")
            elif line.startswith("decl_function "):
                function = _function(shader, number, line)
            elif function and not function.blocks and line == f"impl {function.name} {{":
                body = BodyReader(function)
            elif line.startswith("impl ") and line.endswith(" {"):
                raise BadInput("its `decl_function` should stand before it")
            elif not function:
                shader.properties.add(line)
        except BadLine:
            raise
        except BadInput as error:
            quoted = line if len(line) <= _QUOTED else line[:_QUOTED] + "..."
            cause = f"{error}: {quoted!r}; is the dump cut off, or mixed with other output?"
            raise BadLine(number, cause) from None
    _check_complete(shader, body, number)
    return shader


def _check_complete(shader: Shader, body: BodyReader | None, line: int) -> None:
    if body:
        raise BadLine(line, f"the dump is cut off inside the function `{body.function.name}`")
    if not any(function.blocks for function in shader.functions.values()):
        raise BadLine(line, "the dump is cut off before its first `impl`")
    for function in shader.functions.values():
        for call in function.instructions():
            if call.form.op == "call" and call.form.subject not in shader.functions:
                raise BadLine(
                    line, f"the dump is cut off before the function `{call.form.subject}`"
                )
        if not function.blocks and (function.name == "main" or "(entrypoint)" in function.text):
            raise BadLine(line, f"the dump is cut off before the body of `{function.name}`")


def _function(shader: Shader, number: int, line: str) -> Function:
    found = _FUNCTION.match(line[:LONGEST_INSTRUCTION])
    if not found:
        raise BadInput("this is not NIR")
    name, count, listed = found.groups()
    function = Function(
        name, number, line, int(count) if count else listed.count(",") + bool(listed)
    )
    # Mesa does not tell overloads apart, so a call of such a name has no known callee.
    shader.functions[f"{name} {number}" if name in shader.functions else name] = function
    return function


def _variable(number: int, line: str) -> Declaration:
    declared, _, initializer = line.partition(" = ")
    found = _VARIABLE.fullmatch(declared) if len(declared) <= LONGEST_INSTRUCTION else None
    if not found:
        raise BadInput("this is not NIR")
    qualifiers = frozenset(f"{found['before']}{found['after']}{found['interpolation']}".split())
    name, type_name, mode, location = found.group("name", "type", "mode", "location")
    return Declaration(
        number, declared, name, type_name, mode, qualifiers, location or "", initializer
    )
