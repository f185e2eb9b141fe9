"""Which passes run, in which order, and which of them share a run of the rules."""

from collections.abc import Iterator
from typing import NamedTuple

from ...analyses.errors import ShaderfactsError
from ...analyses.user_rules.files import RuleFile
from ...ir_export.spirv.binary.grammar import Op
from .. import passes as passes
from ..options import MOST_ROUNDS, Options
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
_INLINE = Step(_named("to-ssa inline"), needs=Op.FunctionCall)
_SIMPLIFY = _named(
    "to-ssa copy-propagation forward-loads dead-writes common-subexpressions fold dead-code unroll"
)
_HOIST = Step(_named("hoist-invariants"), needs=Op.LoopMerge)
_DEFAULT = (_INLINE, *[Step(_SIMPLIFY)] * 2, *[Step(_SIMPLIFY, 0.01)] * 6, _HOIST)
DEFAULT_PASSES = frozenset(one.name for step in _DEFAULT for one in step.passes)


def steps_of(options: Options) -> Iterator[Step]:
    rewrites: list[Step] = []
    for file in options.rules:
        once, repeated = _steps_of_rules(file, options)
        yield from once
        rewrites += repeated
    # The last round only finds out which rules have not settled.
    if options.passes is not None:
        yield from rewrites * (MOST_ROUNDS + 1)
    elif rewrites:
        yield from (*rewrites, _INLINE, *[*rewrites, Step(_SIMPLIFY)] * (MOST_ROUNDS + 1), _HOIST)
    else:
        yield from _DEFAULT
    chosen = list(options.passes or ())
    if options.target == "vec4" and "pack-variables" not in chosen:
        chosen.append("pack-variables")
    for one in chosen:
        if isinstance(one, RuleFile):
            once, repeated = _steps_of_rules(one, options)
            yield from once + repeated * (MOST_ROUNDS + 1)
        else:
            yield Step((_pass_named(one),), ALWAYS)


def _steps_of_rules(file: RuleFile, options: Options) -> tuple[list[Step], list[Step]]:
    """The one that runs once, and the one that runs until it settles. Either may be missing."""
    # These need the parser, which is slow to load.
    from ...analyses.user_rules.loading import load_rules
    from ..passes.requests.edits import EDITS, editing_pass
    from ..passes.requests.rewrites import rewriting_pass

    rules = load_rules(file)
    edits, rewrites = set(EDITS).intersection(rules.requests), "rewrite_to" in rules.requests
    if not (edits or rewrites):
        raise ShaderfactsError(f"{file}: no rule derives one of {', '.join(EDITS)}, rewrite_to")
    return (
        [Step((editing_pass(rules, options),), ALWAYS)] if edits else [],
        [Step((rewriting_pass(rules, options),))] if rewrites else [],
    )


def _pass_named(name: str) -> Pass:
    if name not in PASSES:
        from difflib import get_close_matches

        near = get_close_matches(name.lower(), PASSES, 1)
        advice = f"did you mean `{near[0]}`?" if near else "see --list-passes"
        raise ShaderfactsError(f"there is no pass `{name}`; {advice}")
    return PASSES[name]
