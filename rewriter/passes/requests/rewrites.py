"""The pass that a user's `rewrite_to` makes. It is run until it settles."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ....analyses.user_rules.loading import DEFAULT_LIMITS, UserRules
from ....datalog.engines.fitted import Fitted
from ....ir_export.facts import LOCAL_MASK, Row, module_of
from ...editing.editor import Editor
from ...errors import Refused
from ...expressions.building import Rewriting, carry_out, checked, is_as_it_stands
from ...expressions.matches import WithMatches, places
from ...expressions.trees import Unfit, from_row, spelled, used_by
from ...options import MOST_ROUNDS, Options
from ...registry import Facts, Pass
from .proofs import Proofs, proof_reads

# Rules that double the code in each round are stopped long before the last.
_MOST_GROWTH, _FREE_GROWTH = 8, 10_000
_MATCHES = "rewrite_to#rule"


class _Chosen(NamedTuple):
    rule: str
    rewriting: Rewriting


def rewriting_pass(rules: UserRules, options: Options) -> Pass:
    numbered = rules._replace(program=WithMatches(_MATCHES)(rules.program))
    plan = numbered.plan_without_database([_MATCHES], "optimize")
    fitted, own = Fitted(plan, options.engine), dict.fromkeys(places(rules.program), 0)

    def edit(module: Editor, facts: Facts) -> int:
        ledger, size = module.ledger, module.round.context.body_size
        ledger.uses.update(own)
        rows = fitted.derive(facts, DEFAULT_LIMITS)[_MATCHES]
        proofs = Proofs(module, facts)
        chosen = list(_chosen(module, rows, proofs))
        sizes, ledger.remarks[edit] = ledger.sizes[edit], proofs.undecided
        if chosen and sizes and size > _MOST_GROWTH * sizes[0] + _FREE_GROWTH:
            ledger.remarks[edit].append(f"{_listed(chosen)} kept adding code, and had to stop")
            return 0
        if chosen and len(sizes) == MOST_ROUNDS:
            ledger.remarks[edit] += _unsettled(module, chosen)
            return 0
        for rule, rewriting in chosen:
            ledger.uses[rule] += carry_out(module, rewriting, rule)
        sizes += [size] * bool(chosen)
        return len(chosen)

    return Pass(rules.file.path.name, (*plan.inputs, *proof_reads(options)), edit, "")


def _chosen(module: Editor, rows: list[Row], proofs: Proofs) -> Iterator[_Chosen]:
    """For each value, its first match that may be applied now."""
    for value, matches in groupby(sorted(rows), itemgetter(0)):
        for _, _, rule, text in matches:
            request, shown = f"{rule} derives rewrite_to({module.name(value)}, ", "…"
            try:
                shown = spelled(expression := from_row(text), module.name)
                if any(map(_is_implied, (value, *used_by(expression)))):
                    continue
                rewriting = checked(module, value, expression)
                if is_as_it_stands(module, rewriting):
                    break
                if proofs.allow(f"{request}{shown})", rewriting):
                    yield _Chosen(rule, rewriting)
                    break
            except Unfit as cause:
                raise Refused(f"{request}{shown}), but {cause}") from None


def _is_implied(value: int) -> bool:
    """Such as the phi of a variable, which is an instruction only once that has been promoted."""
    return module_of(value) > 0 and value - module_of(value) > LOCAL_MASK


def _unsettled(module: Editor, chosen: list[_Chosen]) -> Iterator[str]:
    others = []
    for one in chosen:
        lately = module.ledger.history[module.at(one.rewriting.value).result][-4:]
        if one.rule in lately and len(set(lately)) > 1:
            yield f"{' and '.join(sorted(set(lately)))} undo each other"
        else:
            others.append(one)
    if others:
        yield f"{_listed(others)} did not settle in {MOST_ROUNDS} rounds"


def _listed(chosen: list[_Chosen]) -> str:
    return " and ".join(sorted({one.rule for one in chosen}))
