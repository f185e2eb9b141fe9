"""Time and memory on the corpus."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import measure
from corpus import Corpus, ask, instructions
from measure import SHADERFACTS, Figure, cost, least, ratio
from sizes import instructions_in

_SMALL, _SMALL_RUNS = 500, 9


def analyze(corpus: Corpus) -> Iterator[Figure]:
    ours = corpus.analysis
    yield ratio("`analyze`, to the baseline", ours.cpu, corpus.old_analysis.cpu, at_most=0.6)
    yield ratio("`analyze`, to the peer", ours.cpu, corpus.peer_seconds)
    size, count = corpus.db.stat().st_size, instructions(corpus.db)
    yield Figure("Database bytes an instruction", size / count, f"{size:,} / {count:,}")


def lint(corpus: Corpus) -> Iterator[Figure]:
    ours = cost(*SHADERFACTS, "lint", corpus.inputs, "-j", "1", may_fail=True)
    assert f"in {len(corpus.files):,} modules" in ours.said, ours.said
    yield ratio("`lint`, to the baseline's `analyze`", ours.cpu, corpus.old_analysis.cpu, at_most=1)


def optimize(corpus: Corpus) -> Iterator[Figure]:
    ours = corpus.optimisation
    before = cost(
        corpus.baseline, "optimize", corpus.inputs, "-o", corpus.scratch / "old", "-j", "1"
    )
    yield ratio("`optimize`, to the baseline", ours.cpu, before.cpu, at_most=0.5)
    yield ratio("`optimize`, to the peer", ours.cpu, corpus.peer_seconds)


def memory(corpus: Corpus) -> Iterator[Figure]:
    large = corpus.folder / "unrolled"
    runs = [corpus.analysis, corpus.optimisation]
    if large.is_dir():
        runs.append(measure.analyze(large, corpus.scratch / "large.db"))
        runs.append(
            cost(*SHADERFACTS, "optimize", large, "-o", corpus.scratch / "large", "-j", "1")
        )
    peaks = [run.mebibytes for run in runs]
    basis = ", ".join(f"{peak:.0f}" for peak in peaks)
    yield Figure("Peak MiB of a process, `unrolled/` included", max(peaks), basis, 256)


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
    module = min(corpus.files, key=lambda path: abs(instructions_in(path) - _SMALL))
    optimizing = ("optimize", module, "-o", corpus.scratch / "small.spv")
    ours, before, typer = least(
        _SMALL_RUNS,
        (*SHADERFACTS, *optimizing),
        (corpus.baseline, *optimizing),
        (sys.executable, "-c", "import typer"),
    )
    what = f"`optimize` of one module of {instructions_in(module)} instructions"
    yield ratio(f"{what}, to the baseline", ours.cpu, before.cpu, at_most=0.5)
    yield ratio("The same, to importing typer", ours.cpu, typer.cpu)


def rule(corpus: Corpus) -> Iterator[Figure]:
    db = shutil.copy(corpus.stored, corpus.scratch / "rule.db")
    rules = shutil.copy(Path(__file__).with_name("loop_reads.dl"), corpus.scratch)
    seconds = cost(*SHADERFACTS, "run", rules, "--db", db).cpu
    yield ratio("A new ten-line rule, to `analyze`", seconds, corpus.analysis.cpu, at_most=0.1)


def views(corpus: Corpus) -> Iterator[Figure]:
    db, scans = corpus.stored, []
    for (view,) in ask(db, "SELECT name FROM sqlite_master WHERE type = 'view'"):
        plan = ask(db, f"EXPLAIN QUERY PLAN SELECT * FROM {view} WHERE module = ?", "")
        # A virtual table here is `json_each`, of one value.
        steps = [step.split() for *_, step in plan if "VIRTUAL TABLE" not in step]
        own = {step[1] for step in steps if step[0] in ("CO-ROUTINE", "MATERIALIZE")}
        whole = {step[1] for step in steps if step[0] == "SCAN" or "AUTOMATIC" in step}
        scans += [f"{view}: {table}" for table in whole - own - {"CONSTANT"}]
    yield Figure("Table scans in the views, for one module", len(scans), ", ".join(scans), 0)
