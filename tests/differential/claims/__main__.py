"""Run random shaders, and keep those of which the rules state something false."""

import sys
from collections import Counter
from pathlib import Path

from differential.campaigns import keep_fault, parser_for, summary
from differential.claims.shaders import random_shader
from differential.claims.trials import refutations
from differential.forms import NotBuilt, build, build_once


def shrunk(shader, relations):
    """The source and module, without the statements that a fault of these relations can spare."""
    without = set()

    def thin(code):
        for part in reversed(code.nested()):
            if part.optional and relations & {relation for relation, _ in faults(without | {part})}:
                without.add(part)
            else:
                thin(part)

    def faults(left_out):
        try:
            module = build(shader.source(left_out), shader.stage, shader.form)
        except NotBuilt:
            return {}
        return refutations(module, shader.seed, Counter())

    thin(shader.code)
    return shader.source(without), faults(without)


def main():
    parser = parser_for("differential.claims", __doc__, "0:2000")
    parser.add_argument("--modules", type=Path, help="keep compiled shaders here for the next time")
    parser.add_argument("--shrink", type=int, default=3, metavar="N", help="shrink N faults")
    arguments, tally = parser.parse_args(), Counter(shaders=0, faults=0)
    for seed in arguments.seeds:
        shader = random_shader(seed)
        source = shader.source()
        try:
            module = build_once(source, shader.stage, shader.form, arguments.modules)
        except NotBuilt as error:
            print(f"seed {seed}: unusable: {error}", file=sys.stderr)
            tally["unusable"] += 1
            continue
        tally["shaders"] += 1
        if refuted := refutations(module, seed, tally):
            tally["faults"] += 1
            if tally["faults"] <= arguments.shrink:
                source, refuted = shrunk(shader, {relation for relation, _ in refuted})
                module = build(source, shader.stage, shader.form)
            lines = [*refuted.values(), shader.form]
            keep_fault(arguments.failures / str(seed), source, shader.stage, module, lines)
    print(summary(tally))
    return 1 if tally["faults"] or not tally["shaders"] else 0


if __name__ == "__main__":
    sys.exit(main())
