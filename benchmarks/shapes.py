"""Compute shaders that grow with `count` in one way, and whose cost must grow in proportion."""

from collections.abc import Callable

_SHADER = """#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data {{ int at; float data[]; }};
{}
void main() {{
    float x = data[0], y = data[1];
    {}
    data[0] = x + y;
}}
"""


def _each(count: int, line: Callable[[int], str]) -> str:
    return "\n".join(map(line, range(count))) + "\n"


def _calls(count: int) -> str:
    link = "float f{1}(float a) {{ return f{0}(a + 1.0) * data[{0}]; }}".format
    chain = "float f0(float a) { return a * 2.0; }\n" + _each(count, lambda n: link(n, n + 1))
    return _SHADER.format(chain, f"x = f{count}(y);")


def _globals(count: int) -> str:
    own = _each(count + 1, lambda n: f"float g{n};")
    own += _each(count, lambda n: f"void f{n}() {{ g{n + 1} = g{n} + data[{n}]; }}")
    return _SHADER.format(own, f"g0 = y; {_each(count, lambda n: f'f{n}();')} x = g{count};")


def _bindings(count: int) -> str:
    buffer = "layout(binding = {1}) buffer B{0} {{ float a[]; }} b{0};".format
    copies = _each(count, lambda n: f"b{n}.a[at] = b{(n + 1) % count}.a[at] + 1.0;")
    return _SHADER.format(_each(count, lambda n: buffer(n, n + 1)), copies)


def _addresses(count: int) -> str:
    rows = """layout(buffer_reference) buffer Row { float a[]; };
              layout(binding = 1) buffer Rows { Row rows[]; };"""
    uses = _each(count, lambda n: f"Row r{n} = rows[{n}]; r{n}.a[0] = r{n}.a[1] + 1.0;")
    return _SHADER.format(rows, uses)


def _dynamic_reads(count: int) -> str:
    stores = _each(count, lambda n: f"a[{n}] = data[{n}];")
    reads = _each(count, lambda n: f"if (data[{n}] > 0.0) x += a[at + {n}];")
    return _SHADER.format("", f"float a[{count}];\n{stores}{reads}")


def _exits(count: int) -> str:
    written = _each(count, lambda n: f"float v{n} = data[{n}] * y;")
    exits = _each(count, lambda n: f"if (data[{n}] > x) return;")
    return _SHADER.format("", written + exits + _each(count, lambda n: f"x += v{n};"))


def _cases(count: int) -> str:
    cases = _each(count, lambda n: f"case {n}: x += data[{n}]; break;")
    return _SHADER.format("", f"switch (at) {{ {cases} }}")


def _blocks(count: int) -> str:
    return _SHADER.format(
        "", _each(count, lambda n: f"if (x > {n}.0) x -= y; else y += data[{n % 8}];")
    )


def _breaks(count: int) -> str:
    body = _each(count, lambda n: f"if (x > {n}.0) break; x += data[i];")
    return _SHADER.format("", f"for (int i = 0; i < 9; i++) {{ {body} }}")


def _derefs(count: int) -> str:
    stores = _each(count, lambda n: f"a[{n}] = x; a[at + {n}] = y; x += a[{n // 2}];")
    return _SHADER.format("", f"float a[{count}];\n{stores}y = a[at];")


def _variables(count: int) -> str:
    """All are live across the one branch."""
    written = _each(count, lambda n: f"float v{n} = x * {n}.0 + y;")
    changed, summed = (_each(count, line.format) for line in ("v{} *= y;", "x += v{};"))
    return _SHADER.format("", f"{written}if (x > y) {{ {changed} }}{summed}")


def _copies(count: int) -> str:
    chain = _each(count, lambda n: f"float v{n + 1} = v{n};")
    return _SHADER.format("", f"float v0 = x;\n{chain}y = v{count};")


def _loops(count: int) -> str:
    loop = "for (int i = 0; i < {}; i++) x += y * data[i];".format
    return _SHADER.format("", _each(count, lambda n: loop(n % 7 + 2)))


#: Each with the smaller of its two sizes.
SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "A chain of calls": (_calls, 400),
    "Functions, each with a global": (_globals, 400),
    "Bindings": (_bindings, 400),
    "Buffer addresses": (_addresses, 400),
    "Dynamic reads of a stored array": (_dynamic_reads, 400),
    "Early exits under live variables": (_exits, 400),
    "Cases of a switch": (_cases, 800),
    "Branches": (_blocks, 400),
    "Breaks from one loop": (_breaks, 400),
    "Derefs of one array": (_derefs, 400),
    "Variables": (_variables, 400),
    "A chain of copies": (_copies, 2000),
    "Loops": (_loops, 200),
}
