"""Holds the verdicts on a kernel against its runs."""

import json
from functools import lru_cache

from differential.interpreter import Program
from differential.races.runs import first_race, replays, sampled_traces
from shaderfacts.analyses.lint.checks import choose
from shaderfacts.analyses.lint.findings import lint_batch, wanted_by
from shaderfacts.analyses.sources.front_end import Code
from shaderfacts.ir_export.spirv import read_module
from shaderfacts.ir_export.spirv.binary.grammar import Op
from shaderfacts.ir_export.spirv.export.code import export_code


def verdicts_on(module):
    """The row of its kernel, or None if that uses no shared memory."""
    wanted = wanted_by(choose(["shared-race"], [], []), [], None)
    (examined,) = lint_batch(wanted, [], [Code("spirv", module)])
    return next(iter(examined.kernels), None)


def faults_in(module, tally, deleting=False):
    """Yields each, described. `deleting` also tries a kernel that is free without each barrier."""
    kernel, program = verdicts_on(module), Program(module)
    verdict = kernel.verdict if kernel else "free"
    traces = [*sampled_traces(program)]
    races = {frozenset((a, b)): (a, b) for trace in traces for (a, _), (b, _) in trace.races()}
    seen = "a race" if races else "no race" if traces else "nothing, since none is defined"
    tally[f"kernels called {verdict}, whose runs show {seen}"] += 1
    suspected = set()
    for pair in kernel.pairs if kernel else ():
        accesses = accesses_of(program, pair)
        if pair.verdict != "free":
            suspected.add(frozenset(accesses))
        if pair.witness:
            tally["witnesses"] += 1
            if not replays(program, accesses, json.loads(pair.witness)):
                yield f"{described(accesses)}: this witness does not replay: {pair.witness}"
    for pair, accesses in races.items():
        if verdict == "free" or (pair not in suspected and not kernel.unchecked):
            yield f"{described(accesses)} race, but are called free"
    if deleting and verdict == "free" and not races:
        yield from deletions(module, program, traces, tally)


def accesses_of(program, pair):
    return [numbered(program)(place.number) for place in (pair.write, pair.other)]


@lru_cache(maxsize=1)
def numbered(program):
    return export_code(program.module, 0).instruction


def described(accesses):
    lines = (f" (line {access.line.args[1]})" if access.line else "" for access in accesses)
    return " and ".join(f"{access}{line}" for access, line in zip(accesses, lines, strict=True))


def barriers_of(module):
    blocks = (block for function in module.functions for block in function.blocks)
    return [(block, i) for block in blocks for i in block.body if i.op == Op.ControlBarrier]


def deletions(module, program, traces, tally):
    for number, (_, barrier) in enumerate(barriers_of(program.module)):
        if not (race := first_race(traces, without=barrier)):
            tally["deletions that no run shows to be harmful"] += 1
            continue
        thinned = read_module(module)
        block, deleted = barriers_of(thinned)[number]
        block.body.remove(deleted)
        verdict = verdicts_on(thinned.to_bytes()).verdict
        tally[f"harmful deletions called {verdict}"] += 1
        if verdict == "free":
            accesses = [access for access, _ in race]
            yield f"without barrier {number}, {described(accesses)} race, but are called free"
