"""Time and memory on the corpus."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import measure
from corpus import Corpus, ask, digests, instructions
from measure import SHADERFACTS, Figure, cost, ratio

_SMALL_RUNS = 15


def analyze(corpus: Corpus) -> Iterator[Figure]:
    ours = corpus.analysis
    yield ratio("`analyze`, to the peer", ours.cpu, corpus.peer_seconds, at_most=1.5)
    yield Figure("`analyze`, peak MiB of a process", ours.mebibytes, at_most=1024)
    size, count = corpus.db.stat().st_size, instructions(corpus.db)
    yield Figure("Database bytes an instruction", size / count, f"{size:,} / {count:,}")


def optimize(corpus: Corpus) -> Iterator[Figure]:
    yield ratio("`optimize`, to the peer", corpus.optimisation.cpu, corpus.peer_seconds, at_most=4)


def souffle(corpus: Corpus) -> Iterator[Figure]:
    if not shutil.which("souffle"):
        print("souffle is not on PATH, so that benchmark is left out", file=sys.stderr)
        return
    db = corpus.scratch / "souffle.db"
    seconds = measure.analyze(corpus.inputs, db, "--engine", "souffle").cpu
    yield ratio("`analyze --engine souffle`, to the peer", seconds, corpus.peer_seconds)
    ours, theirs = digests(corpus.stored), digests(db)
    # That table records the engine.
    other = [name for name in ours if ours[name] != theirs[name] and name != "shaderfacts_modules"]
    yield Figure("Tables in which the two engines differ", len(other), " ".join(other), at_most=0)


def jobs(corpus: Corpus) -> Iterator[Figure]:
    """In an order that cancels a steady drift in the machine's speed."""
    seconds = {1: 0.0, 2: 0.0}
    for count in (1, 2, 2, 1):
        seconds[count] += measure.analyze(
            corpus.inputs, corpus.scratch / "jobs.db", jobs=count
        ).wall
    yield ratio("`-j 1` to `-j 2`, wall time", seconds[1] / 2, seconds[2] / 2, at_least=1.7)


def again(corpus: Corpus) -> Iterator[Figure]:
    second = cost(*SHADERFACTS, "analyze", corpus.inputs, "--db", corpus.stored, "-j", "1")
    yield ratio("A run with no change, to the first", second.cpu, corpus.analysis.cpu, at_most=0.05)


def small(corpus: Corpus) -> Iterator[Figure]:
    by_size = sorted(corpus.files, key=lambda path: path.stat().st_size)
    module, ours, imports = by_size[len(by_size) // 10], [], []
    for _ in range(_SMALL_RUNS):
        ours.append(measure.analyze(module, corpus.scratch / "small.db").wall)
        imports.append(cost(sys.executable, "-c", "import typer, sqlite_utils").wall)
    what = "One small module, to importing typer and sqlite-utils, wall time"
    yield ratio(what, median(ours), median(imports), at_most=3)


def rule(corpus: Corpus) -> Iterator[Figure]:
    db = shutil.copy(corpus.stored, corpus.scratch / "rule.db")
    rules = shutil.copy(Path(__file__).with_name("loop_reads.dl"), corpus.scratch)
    seconds = cost(*SHADERFACTS, "run", rules, "--db", db).cpu
    yield ratio("A new ten-line rule, to `analyze`", seconds, corpus.analysis.cpu, at_most=0.1)


def views(corpus: Corpus) -> Iterator[Figure]:
    db, scans = corpus.stored, []
    for (view,) in ask(db, "SELECT name FROM sqlite_master WHERE type = 'view'"):
        plan = ask(db, f"EXPLAIN QUERY PLAN SELECT * FROM {view} WHERE module = ?", "")
        steps = [step.split() for *_, step in plan]
        own = {step[1] for step in steps if step[0] in ("CO-ROUTINE", "MATERIALIZE")}
        whole = {step[1] for step in steps if step[0] == "SCAN" or "AUTOMATIC" in step}
        scans += [f"{view}: {table}" for table in whole - own - {"CONSTANT"}]
    yield Figure("Table scans in the views, for one module", len(scans), ", ".join(scans), 0)
