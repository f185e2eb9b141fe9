"""Measures shaderfacts beside its peers, and prints a table. Exits with 1 if a target is missed."""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import engines
import explaining
import kills
import orders
import scaling
import sizes
import speed
from corpus import Corpus
from measure import SHADERFACTS, analyze, cost

import datalog

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        *(speed.analyze, speed.lint, speed.optimize, speed.memory, sizes.sizes, sizes.stripped),
        *(speed.small, engines.rules, datalog.datalog, scaling.shapes, orders.orders),
        *(engines.agreement, speed.jobs, speed.again, speed.rule, speed.views, scaling.unrolled),
        *(scaling.modules, kills.kills, explaining.explain),
    )
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of .spv files")
    parser.add_argument("--peer", default="spirv-opt", help="the spirv-opt to measure against")
    parser.add_argument("--baseline", required=True, help="the shaderfacts of commit 333b04f")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth module")
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    arguments = parser.parse_args()
    for program in (arguments.peer, arguments.baseline):
        if not shutil.which(program):
            parser.error(f"there is no program {program}")
    missed = False
    with TemporaryDirectory() as scratch:
        corpus = Corpus(
            arguments.corpus, arguments.peer, arguments.baseline, arguments.every, Path(scratch)
        )
        if not corpus.files:
            parser.error(f"there are no .spv files in {arguments.corpus}")
        # The rules are compiled once for each installation, and that is not measured.
        for program in (SHADERFACTS, (corpus.baseline,)):
            for path in (corpus.files[0], max(corpus.files, key=lambda one: one.stat().st_size)):
                analyze(path, corpus.scratch / "first.db", program=program)
                cost(*program, "optimize", path, "-o", corpus.scratch / "first.spv")
        cost(*SHADERFACTS, "lint", *corpus.files[::50], may_fail=True)
        print("| What | Target | Measured | From |\n|---|---|--:|---|")
        for name in arguments.only:
            for figure in BENCHMARKS[name](corpus):
                print(figure, flush=True)
                missed |= figure.is_missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
