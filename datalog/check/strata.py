"""Orders relations so that each comes after those it reads, and recursive ones come together."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..errors import RuleError
from ..syntax.tree import Aggregate, Atom, Negation, Rule, atoms, walk
from .lowering import is_autoinc

Graph = Mapping[str, Sequence[str]]


def dependencies(rules: Iterable[Rule]) -> list[str]:
    return list(dict.fromkeys(atom.relation for rule in rules for atom in _reads(rule)))


def _reads(rule: Rule) -> list[Atom]:
    return atoms([*rule.head.arguments, *rule.body])


def strata(graph: Graph, roots: Iterable[str]) -> list[list[str]]:
    """The strongly connected components that `roots` reach, dependencies first (Tarjan)."""
    found: list[list[str]] = []
    number: dict[str, int] = {}
    low: dict[str, int] = {}  # Only of the relations whose component is still open.
    open_relations: list[str] = []
    path: list[tuple[str, Iterator[str]]] = []

    def enter(name: str) -> None:
        number[name] = low[name] = len(number)
        open_relations.append(name)
        path.append((name, iter(graph.get(name, ()))))

    for root in roots:
        if root not in number:
            enter(root)
        while path:
            name, successors = path[-1]
            for successor in successors:
                if successor not in number:
                    enter(successor)
                    break
                low[name] = min(low[name], low.get(successor, low[name]))
            else:
                path.pop()
                if low[name] < number[name]:
                    low[path[-1][0]] = min(low[path[-1][0]], low[name])
                    continue
                component: list[str] = []
                while name in low:
                    component.append(open_relations.pop())
                    del low[component[-1]]
                found.append(component)
    return found


def check_stratification(rules: Mapping[str, Sequence[Rule]], graph: Graph) -> None:
    """A relation must be complete before a negation or an aggregate reads it."""
    stratum_of = {name: i for i, names in enumerate(strata(graph, graph)) for name in names}
    for name, own_rules in rules.items():
        for rule in own_rules:
            if any(stratum_of[atom.relation] == stratum_of[name] for atom in atoms(rule.body)):
                for call in filter(is_autoinc, walk([rule.head, *rule.body])):
                    raise RuleError("`autoinc` in a recursive rule would never end", call.location)
            for node in walk([rule.head, *rule.body], (Negation, Aggregate)):
                if not isinstance(node, Negation | Aggregate):
                    continue
                for atom in atoms([node]):
                    if stratum_of[atom.relation] == stratum_of[name]:
                        raise _cycle_error(name, atom, isinstance(node, Negation), graph)


def _cycle_error(head: str, atom: Atom, negated: bool, graph: Graph) -> RuleError:
    paths = {atom.relation: [atom.relation]}
    queue = deque(paths)
    while head not in paths:
        name = queue.popleft()
        for successor in graph[name]:
            if successor not in paths:
                paths[successor] = [*paths[name], successor]
                queue.append(successor)
    chain = ", which depends on ".join(f"`{name}`" for name in paths[head])
    kind, verb = ("negation", "negates") if negated else ("an aggregate", "aggregates over")
    return RuleError(f"cycle through {kind}: `{head}` {verb} {chain}", atom.location)
