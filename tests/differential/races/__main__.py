"""Run random kernels, or given ones, and keep those whose verdict or witness is wrong."""

import sys
from collections import Counter
from pathlib import Path

from differential.campaigns import keep_fault, parser_for, summary
from differential.forms import NotBuilt, build_once
from differential.races.kernels import random_kernel
from differential.races.trials import faults_in


def kernels(arguments, tally):
    """The name, source and module of each."""
    for path in arguments.files:
        yield path.stem, "", path.read_bytes()
    for seed in () if arguments.files else arguments.seeds:
        kernel = random_kernel(seed)
        source = kernel.source()
        try:
            yield str(seed), source, build_once(source, "comp", kernel.form, arguments.modules)
        except NotBuilt as error:
            print(f"seed {seed}: unusable: {error}", file=sys.stderr)
            tally["unusable"] += 1


def main():
    parser = parser_for("differential.races", __doc__, "0:1000")
    add = parser.add_argument
    add("files", nargs="*", type=Path, help="modules to try in place of random kernels")
    add("--modules", type=Path, help="keep compiled kernels here for the next time")
    add("--delete-barriers", action="store_true", help="from free kernels, one at a time")
    arguments, tally = parser.parse_args(), Counter(faults=0)
    for name, source, module in kernels(arguments, tally):
        try:
            faults = [*faults_in(module, tally, arguments.delete_barriers)]
        except NotImplementedError as error:
            tally[f"kernels that cannot be run, for {error}"] += 1
            continue
        if faults:
            tally["faults"] += 1
            keep_fault(arguments.failures / name, source, "comp", module, faults)
    print(summary(tally))
    return 1 if tally["faults"] else 0


if __name__ == "__main__":
    sys.exit(main())
