"""Matches patterns with each other where a flat rule allows it, so that no record need be made."""

from collections import Counter
from dataclasses import replace

from ..syntax.tree import Call, Comparison, Literal, Rule, Variable, free_variables, is_constructor


def match_patterns(rule: Rule) -> Rule:
    """Expanding an inline relation leaves `v = [a, 0], v = [x, y]`, which is `x = a, y = 0`."""
    first: dict[str, tuple[Literal, Call]] = {}
    body: list[Literal] = []
    waiting = list(rule.body)[::-1]
    while waiting:
        match literal := waiting.pop():
            case Comparison("=", Variable(name), pattern, at) if is_constructor(pattern):
                _, other = first.setdefault(name, (literal, pattern))
                if other is not pattern and other.functor == pattern.functor:
                    fields = zip(other.arguments, pattern.arguments, strict=True)
                    waiting += (Comparison("=", a, b, at) for a, b in fields)
                    continue
        body.append(literal)
    if not first:
        return rule
    uses = Counter(name for node in (rule.head, *body) for name in free_variables(node))
    needless = [equation for name, (equation, _) in first.items() if uses[name] == 1]
    kept = replace(rule, body=tuple(one for one in body if one not in needless))
    return match_patterns(kept) if needless else kept
