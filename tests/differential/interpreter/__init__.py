"""Runs SPIR-V. Of the product it uses only the reader, so it can be held against the analyses.

All lanes of a dispatch or draw run in step, and join again as early as they can. A scalar is its
bits, or None where SPIR-V leaves it undefined; a composite is a tuple.
"""

from differential.interpreter.lanes import dispatch, draw
from differential.interpreter.machine import DivergentBarrier, Resources, Run, Watcher
from differential.interpreter.memory import Bytes, Undefined
from differential.interpreter.program import Program

__all__ = [
    "Bytes",
    "DivergentBarrier",
    "Program",
    "Resources",
    "Run",
    "Undefined",
    "Watcher",
    "dispatch",
    "draw",
]
