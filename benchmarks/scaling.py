"""How the cost grows with the collection, and with one shader."""

from collections.abc import Iterator
from pathlib import Path

from corpus import Corpus, instructions
from measure import SHADERFACTS, Cost, Figure, analyze, cost, ratio
from shapes import SHAPES

_RUNS = 2
_COMMANDS = ("analyze", "lint", "optimize")


def shapes(corpus: Corpus) -> Iterator[Figure]:
    def compiled(source: str, name: str) -> Path:
        path, module = corpus.scratch / "shape.comp", corpus.scratch / f"{name}.spv"
        path.write_text(source)
        cost("glslangValidator", "-V", "--target-env", "vulkan1.2", path, "-o", module)
        return module

    def run(command: str, module: Path) -> Cost:
        if command == "analyze":
            return analyze(module, corpus.scratch / "shape.db")
        if command == "optimize":
            return cost(*SHADERFACTS, command, module, "-o", corpus.scratch / "out.spv")
        # Findings give status 1, as a failure does, so the summary is read.
        linted = cost(*SHADERFACTS, command, module, may_fail=True)
        assert "in 1 module" in linted.said, linted.said
        return linted

    for name, (shape, count) in SHAPES.items():
        few, many = (compiled(shape(n), str(n)) for n in (count, 5 * count))
        times, memory = [], []
        for command in _COMMANDS:
            rounds = [(run(command, few), run(command, many)) for _ in range(_RUNS)]
            small, large = map(min, zip(*rounds, strict=True))
            times.append(large.cpu / small.cpu)
            memory.append(large.mebibytes / small.mebibytes)
        each = ", ".join(f"{factor:.1f}" for factor in times)
        basis = f"time {each}; memory {max(memory):.1f}"
        yield Figure(f"{name}, {count:,} to {5 * count:,}", max(*times, *memory), basis, 8)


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
