"""`run -F` on three classic programs, beside Soufflé's interpreter."""

import shutil
import sys
from collections.abc import Iterator
from random import Random

from corpus import Corpus
from measure import SHADERFACTS, Figure, least, ratio

Facts = dict[str, list[tuple[int, int]]]


def _closure(random: Random) -> tuple[str, Facts]:
    rules = "r(x, y) :- edge(x, y).  r(x, z) :- r(x, y), edge(y, z)."
    return rules, {"edge": [(random.randrange(1500), random.randrange(1500)) for _ in range(4500)]}


def _same_generation(random: Random) -> tuple[str, Facts]:
    rules = """r(x, y) :- parent(x, p), parent(y, p), x != y.
               r(x, y) :- parent(x, a), r(a, b), parent(y, b)."""
    return rules, {"parent": [(child, random.randrange(child)) for child in range(1, 5000)]}


def _andersen(random: Random) -> tuple[str, Facts]:
    """Many small programs, as the variables of one are seldom those of another."""
    rules = """r(y, x) :- address_of(y, x).
               r(y, x) :- assign(y, z), r(z, x).
               r(y, w) :- load(y, x), r(x, z), r(z, w).
               r(z, w) :- store(y, x), r(y, z), r(x, w)."""
    counts = {"address_of": 40, "assign": 80, "load": 12, "store": 12}
    return rules, {
        name: [
            (first + random.randrange(100), first + random.randrange(100))
            for first in range(0, 150_000, 100)
            for _ in range(count)
        ]
        for name, count in counts.items()
    }


_PROGRAMS = {
    "Transitive closure": _closure,
    "Same generation": _same_generation,
    "Andersen's points-to": _andersen,
}


def datalog(corpus: Corpus) -> Iterator[Figure]:
    if not shutil.which("souffle"):
        print("souffle is not on PATH, so `datalog` is left out", file=sys.stderr)
        return
    folder = corpus.scratch / "datalog"
    for name in ("ours", "theirs"):
        (folder / name).mkdir(parents=True)
    for title, make in _PROGRAMS.items():
        rules, facts = make(Random(0))
        for name, rows in facts.items():
            (folder / f"{name}.facts").write_text("".join(f"{a}\t{b}\n" for a, b in rows))
        program, inputs = folder / "program.dl", ", ".join(facts)
        program.write_text(
            f".decl r, {inputs}(a: number, b: number)\n.input {inputs}\n.output r\n{rules}\n"
        )
        ours, theirs = least(
            3,
            (*SHADERFACTS, "run", program, "-F", folder, "-D", folder / "ours"),
            ("souffle", "--no-preprocessor", program, "-F", folder, "-D", folder / "theirs"),
        )
        lines, expected = (
            sorted((folder / side / "r.csv").read_text().splitlines())
            for side in ("ours", "theirs")
        )
        if lines != expected:
            sys.exit(f"{title}: the two give different rows")
        yield ratio(f"{title}, {len(lines):,} rows, to Soufflé", ours.cpu, theirs.cpu, at_most=1)
