"""Measures shaderfacts beside spirv-opt, and prints a table. Exits with 1 if a target is missed."""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import explaining
import kills
import scaling
import sizes
import speed
from corpus import Corpus
from measure import SHADERFACTS, analyze, cost

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        *(speed.analyze, speed.optimize, sizes.sizes, speed.souffle, speed.jobs, speed.again),
        *(speed.small, speed.rule, speed.views, scaling.unrolled, scaling.modules),
        *(scaling.function, kills.kills, explaining.explain),
    )
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of .spv files")
    parser.add_argument("--peer", default="spirv-opt", help="the spirv-opt to measure against")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth module")
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    arguments = parser.parse_args()
    if not shutil.which(arguments.peer):
        parser.error(f"there is no program {arguments.peer}")
    missed = False
    with TemporaryDirectory() as scratch:
        corpus = Corpus(arguments.corpus, arguments.peer, arguments.every, Path(scratch))
        if not corpus.files:
            parser.error(f"there are no .spv files in {arguments.corpus}")
        # The rules are compiled once for each installation, and that is not measured.
        analyze(corpus.files[0], corpus.scratch / "first.db")
        if {"optimize", "sizes"} & set(arguments.only):
            cost(*SHADERFACTS, "optimize", corpus.files[0], "-o", corpus.scratch / "first.spv")
        print("| What | Target | Measured | From |\n|---|---|--:|---|")
        for name in arguments.only:
            for figure in BENCHMARKS[name](corpus):
                print(figure, flush=True)
                missed |= figure.is_missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
