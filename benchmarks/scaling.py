"""How the cost of `analyze` grows with the collection, and with one function."""

from collections.abc import Callable, Iterator
from pathlib import Path

from corpus import Corpus, instructions
from measure import Figure, analyze, cost, ratio

_RUNS = 5
_SHADER = """#version 450
layout(std430, binding = 0) buffer Data {{ int at; float data[]; }};
void main() {{
    float x = data[0], y = data[1];
    {}
    data[0] = x + y;
}}
"""


def _blocks(count: int) -> str:
    return "".join(f"if (x > {n}.0) x -= y; else y += data[{n % 8}];\n" for n in range(count))


def _breaks(count: int) -> str:
    body = "".join(f"if (x > {n}.0) break; x += data[i];\n" for n in range(count))
    return f"for (int i = 0; i < 9; i++) {{ {body} }}"


def _derefs(count: int) -> str:
    stores = (f"a[{n}] = x; a[at + {n}] = y; x += a[{n // 2}];\n" for n in range(count))
    return f"float a[{count}];\n{''.join(stores)}y = a[at];"


def _variables(count: int) -> str:
    """All are live across the one branch."""
    written = "".join(f"float v{n} = x * {n}.0 + y;\n" for n in range(count))
    changed = "".join(f"v{n} *= y;\n" for n in range(count))
    return f"{written}if (x > y) {{ {changed} }}" + "".join(f"x += v{n};\n" for n in range(count))


def _copies(count: int) -> str:
    chain = "".join(f"float v{n + 1} = v{n};\n" for n in range(count))
    return f"float v0 = x;\n{chain}y = v{count};"


def _loops(count: int) -> str:
    return "".join(
        f"for (int i = 0; i < {n % 7 + 2}; i++) x += y * data[i];\n" for n in range(count)
    )


_SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "blocks": (_blocks, 400),
    "blocks that leave one loop": (_breaks, 400),
    "derefs of one array": (_derefs, 400),
    "variables": (_variables, 400),
    "variables, each a copy of the last": (_copies, 2000),
    "loops": (_loops, 200),
}


def function(corpus: Corpus) -> Iterator[Figure]:
    def compiled(body: str, name: str) -> Path:
        source, module = corpus.scratch / "shape.comp", corpus.scratch / f"{name}.spv"
        source.write_text(_SHADER.format(body))
        cost("glslangValidator", "-V", source, "-o", module)
        return module

    def seconds(module: Path) -> float:
        return analyze(module, corpus.scratch / "shape.db", "--time-limit", "3600").cpu

    for name, (shape, count) in _SHAPES.items():
        sizes = [compiled(shape(n) if n else "", str(n)) for n in (0, count, 10 * count)]
        rounds = [list(map(seconds, sizes)) for _ in range(_RUNS)]
        start_up, few, many = map(min, zip(*rounds, strict=True))
        what = f"One function with ten times the {name}"
        yield ratio(what, many - start_up, few - start_up, at_most=15)


def modules(corpus: Corpus) -> Iterator[Figure]:
    """Copies differ in the header's word for the generator."""
    for number, path in enumerate(corpus.files[::4]):
        data = path.read_bytes()
        for copy in range(10):
            target = corpus.scratch / "copies" / str(copy) / f"{number}.spv"
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data[:8] + bytes([copy]) + data[9:])
    few = analyze(corpus.scratch / "copies" / "0", corpus.scratch / "copies.db")
    many = analyze(corpus.scratch / "copies", corpus.scratch / "copies.db")
    yield ratio("Ten times the modules", many.cpu, few.cpu, at_most=11)
    what = "Ten times the modules, peak memory"
    yield ratio(what, many.mebibytes, few.mebibytes, "MiB", at_most=1.2)


def unrolled(corpus: Corpus) -> Iterator[Figure]:
    def microseconds(name: str) -> float:
        db = corpus.scratch / f"{name}.db"
        return 1e6 * analyze(corpus.folder / name, db).cpu / instructions(db)

    what = "An instruction of `unrolled/`, to one of `ncnn/`"
    yield ratio(what, microseconds("unrolled"), microseconds("ncnn"), "µs", at_most=3)
