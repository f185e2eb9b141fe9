"""What is allowed in a rule, but is likely a slip."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from ..errors import Location
from ..syntax.tree import Aggregate, Clause, Variable, variables, walk


class Caution(NamedTuple):
    location: Location
    message: str

    def __str__(self) -> str:
        return f"{self.location}: warning: {self.message}"


def suggestion(name: str, known: Iterable[str], quote: str = "`", likeness: float = 0.6) -> str:
    others = {other.lower(): other for other in known if other != name}
    near = get_close_matches(name.lower(), others, n=1, cutoff=likeness)
    return f"did you mean {quote}{others[near[0]]}{quote}?" if near else ""


def cautions(clauses: Iterable[Clause]) -> Iterator[Caution]:
    for clause in clauses:
        yield from _lone_variables(clause)
        if not all(places for _, places in clause.orders):
            message = (
                "this rule's `.plan` is ignored; each order must number every atom once, from 1"
            )
            yield Caution(clause.location, message)


def _lone_variables(clause: Clause) -> Iterator[Caution]:
    nodes = [*clause.heads[clause.is_subsumption :], *clause.body]
    mentions: dict[str, list[Variable]] = defaultdict(list)
    for variable in variables(nodes):
        mentions[variable.name].append(variable)
    totals = [
        n for n in walk(nodes) if isinstance(n, Aggregate) and n.function not in ("min", "max")
    ]
    counted = set(variables(totals))
    for name, (variable, *others) in mentions.items():
        if others or name.startswith("_"):
            continue
        advice = suggestion(name, mentions)
        # In a count a name tells matches apart, so it may be meant.
        if advice or variable not in counted:
            advice = advice or f"write `_` or `_{name}` if any value will do"
            yield Caution(variable.location, f"`{name}` is used only once; {advice}")
