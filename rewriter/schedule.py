"""Which passes run, in which order, and which of them share a run of the rules."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from ..analyses.errors import ShaderfactsError
from .options import Options
from .registry import PASSES


class Step(NamedTuple):
    #: They act on one set of rows, so none may outdate what a later one reads.
    passes: tuple[str, ...]
    #: A step that has run before is skipped unless this share of the code has changed since.
    threshold: float = 0.0
    needs_loop: bool = False


_PREPARE = ("to-ssa", "dead-code", "inline")
_SIMPLIFY = (
    *("to-ssa", "copy-propagation", "forward-loads", "common-subexpressions", "dead-writes"),
    *("fold", "dead-code", "unroll"),
)
_DEFAULT = (
    Step(_PREPARE),
    Step(_SIMPLIFY),
    Step(_SIMPLIFY),
    Step(_SIMPLIFY, 0.02),
    Step(_SIMPLIFY, 0.02),
    Step(("hoist-invariants",), needs_loop=True),
)
DEFAULT_PASSES = frozenset(name for step in _DEFAULT for name in step.passes)


def steps_of(options: Options) -> Iterator[Step]:
    if options.passes is None:
        yield from _DEFAULT
    for name in options.passes or ():
        if name not in PASSES:
            near = get_close_matches(name.lower(), PASSES, 1)
            advice = f"did you mean `{near[0]}`?" if near else "see --list-passes"
            raise ShaderfactsError(f"there is no pass `{name}`; {advice}")
        yield Step((name,), -1.0)
    if options.target == "vec4" and "pack-variables" not in (options.passes or ()):
        yield Step(("pack-variables",))
