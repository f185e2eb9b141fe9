"""Optimise shaders, and hold what comes out against spirv-val and against what went in."""

import traceback
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from differential.forms import NotBuilt, build, objection
from differential.optimizer.lavapipe import DriverFailed
from differential.optimizer.second_opinion import interpreted
from differential.shaders import Shader
from differential.shaders.arena import difference, random_arena
from shaderfacts.rewriter.driver.pipeline import optimize_modules

RUNS = 8  # Of each module, on different memory.


@dataclass
class Subject:
    """A shader that is valid, and how it behaves before any optimising."""

    shader: Shader
    source: str
    module: bytes
    arenas: list
    expected: list
    cleared: set = field(default_factory=set)  # Modules already seen to behave the same.


class Fault(NamedTuple):
    kind: str  # crash, refused, invalid, driver or different.
    detail: str
    output: bytes = b""


class Unusable(Exception):
    """glslang, spirv-opt or lavapipe fails on the shader as it was generated."""


class Bench:
    def __init__(self, driver):
        self.driver = driver
        self.changes = Counter()  # By pass.
        self.compared = 0
        self.overruled = 0  # Differences on lavapipe that the interpreter does not see.

    def prepare(self, shader, without=()):
        source, random = shader.source(without), Random(shader.seed)
        arenas = [random_arena(random) for _ in range(RUNS)]
        try:
            module = build(source, shader.stage, shader.form)
            if complaint := objection(module, shader.form):
                raise Unusable(f"spirv-val: {complaint}")
            expected = self.driver.run(module, shader.stage, arenas)
        except (NotBuilt, DriverFailed) as error:
            raise Unusable(str(error)) from None
        return Subject(shader, source, module, arenas, expected, {module})

    def faults(self, subjects, options):
        """A Fault or None for each subject, all optimised in one batch."""
        try:
            outcomes = optimize_modules([subject.module for subject in subjects], options)
        except Exception:
            crash = Fault("crash", traceback.format_exc())
            if len(subjects) == 1:
                return [crash]
            alone = [self.faults([subject], options)[0] for subject in subjects]
            return alone if any(alone) else [crash, *alone[1:]]
        return [self.judge(*pair) for pair in zip(subjects, outcomes, strict=True)]

    def judge(self, subject, outcome):
        if isinstance(outcome, Exception):
            return Fault("refused", str(outcome))
        if outcome.warning:
            return Fault("refused", outcome.warning)
        self.changes.update(outcome.changes)
        return self.compare(subject, outcome.data)

    def compare(self, subject, output):
        if output in subject.cleared:
            return None
        if complaint := objection(output, subject.shader.form):
            return Fault("invalid", complaint, output)
        try:
            found = self.driver.run(output, subject.shader.stage, subject.arenas)
        except DriverFailed as error:
            return Fault("driver", str(error), output)
        self.compared += 1
        if detail := difference(subject.expected, found):
            if second_opinion := interpreted_difference(subject, output):
                return Fault("different", f"{detail}; interpreted, {second_opinion}", output)
            self.overruled += 1
        subject.cleared.add(output)
        return None


def interpreted_difference(subject, output):
    try:
        return difference(*(interpreted(m, subject.arenas) for m in (subject.module, output)))
    except Exception as error:
        return f"it stops with {error!r}"
