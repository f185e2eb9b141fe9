"""Run random shaders on lavapipe before and after optimising, and keep those that differ."""

import argparse
import sys
from collections import Counter
from tempfile import TemporaryDirectory

from differential.campaigns import parser_for
from differential.optimizer.campaign import KINDS, batches, options_for
from differential.optimizer.diagnosis import blame, save, shrink
from differential.optimizer.lavapipe import Lavapipe
from differential.optimizer.trials import Bench, Unusable
from differential.shaders import random_shader
from shaderfacts.rewriter.driver.pipeline import PASSES


def names_among(known):
    def names(text):
        if unknown := set(text.split(",")) - set(known):
            raise argparse.ArgumentTypeError(f"{min(unknown)} is none of {', '.join(known)}")
        return text.split(",")

    return names


def parse_arguments():
    parser = parser_for("differential", __doc__, "0:5000")
    add = parser.add_argument
    add("--passes", type=names_among(PASSES), help="try just these, in this order")
    add("--kinds", type=names_among(KINDS), default=KINDS, help=f"some of {','.join(KINDS)}")
    add("--shrink", type=int, default=3, metavar="N", help="shrink the first N faults (default 3)")
    return parser.parse_args()


def prepared(bench, seeds, tally):
    for seed in seeds:
        try:
            yield bench.prepare(random_shader(seed))
            tally["shaders"] += 1
        except Unusable as error:
            print(f"seed {seed}: unusable: {error}", file=sys.stderr)
            tally["unusable"] += 1


def report(bench, subject, options, fault, folder, shrinking):
    options = blame(bench, subject, options, fault)
    if shrinking:
        subject, fault = shrink(bench, subject, options, fault)
    save(folder, subject, options, fault)
    passes = ",".join(options.passes or ["the pipeline"])
    print(f"{folder}: {fault.kind} after {passes}: {fault.detail.splitlines()[-1]}", flush=True)


def main():
    arguments, tally = parse_arguments(), Counter(shaders=0, unusable=0, faults=0)
    with TemporaryDirectory() as scratch, Lavapipe(scratch) as driver:
        bench, spare_bench = Bench(driver), Bench(driver)
        for number, seeds in batches(arguments.seeds):
            subjects = list(prepared(bench, seeds, tally))
            for kind in ["pipeline"] if arguments.passes else arguments.kinds:
                options = options_for(number, kind, arguments.passes)
                for subject, fault in zip(subjects, bench.faults(subjects, options), strict=True):
                    if fault:
                        tally["faults"] += 1
                        folder = arguments.failures / f"{subject.shader.seed}-{kind}"
                        shrinking = tally["faults"] <= arguments.shrink
                        report(spare_bench, subject, options, fault, folder, shrinking)
            if seeds.stop % 100 == 0:
                print(f"up to seed {seeds.stop}: {tally['faults']} faults", file=sys.stderr)
    print(", ".join(f"{count} {what}" for what, count in tally.items()))
    print(f"{bench.compared} changed modules run, {bench.overruled} differences overruled")
    print("Changes:", ", ".join(f"{name} {count}" for name, count in bench.changes.items()))
    return 1 if tally["faults"] or not tally["shaders"] else 0


if __name__ == "__main__":
    sys.exit(main())
