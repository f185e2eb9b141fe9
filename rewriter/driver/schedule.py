"""Which passes run, in which order, and which of them share a run of the rules."""

from collections.abc import Iterator
from typing import NamedTuple

from ...analyses.errors import ShaderfactsError
from ...ir_export.spirv.binary.grammar import Op
from .. import passes as passes
from ..options import Options
from ..registry import PASSES, Pass


class Step(NamedTuple):
    #: They act on one set of rows, so none may outdate what a later one reads.
    passes: tuple[Pass, ...]
    #: A step that has run before is skipped unless this share of the code has changed since.
    threshold: float = 0.0
    #: The step is skipped for a module that lacks this opcode.
    needs: int | None = None


def _named(names: str) -> tuple[Pass, ...]:
    return tuple(PASSES[name] for name in names.split())


ALWAYS = -1.0
_SIMPLIFY = _named(
    "to-ssa copy-propagation forward-loads dead-writes common-subexpressions fold dead-code unroll"
)
_DEFAULT = (
    Step(_named("to-ssa inline"), needs=Op.FunctionCall),
    Step(_SIMPLIFY),
    Step(_SIMPLIFY),
    *[Step(_SIMPLIFY, 0.01)] * 6,
    Step(_named("hoist-invariants"), needs=Op.LoopMerge),
)
DEFAULT_PASSES = frozenset(one.name for step in _DEFAULT for one in step.passes)


def steps_of(options: Options) -> Iterator[Step]:
    if options.rules:
        # It needs the parser, which is slow to load.
        from ..passes.requests.checking import pass_of

        yield from (Step((pass_of(file, options.engine),), ALWAYS) for file in options.rules)
    if options.passes is None:
        yield from _DEFAULT
    names = list(options.passes or ())
    if options.target == "vec4" and "pack-variables" not in names:
        names.append("pack-variables")
    for name in names:
        if name not in PASSES:
            from difflib import get_close_matches

            near = get_close_matches(name.lower(), PASSES, 1)
            advice = f"did you mean `{near[0]}`?" if near else "see --list-passes"
            raise ShaderfactsError(f"there is no pass `{name}`; {advice}")
        yield Step((PASSES[name],), ALWAYS)
