"""A checked program, and the stages that lead to it."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import RuleError, unknown
from ..schema import Relation
from ..syntax.tree import Clause, FreshNames, Rule, TypeDeclaration, free_variables
from ..user_functors import UserFunctor
from .components import instantiate
from .declarations import Types, declare_functors, declare_relations
from .grounding import check_grounding
from .lowering import Inliner, flatten
from .normalise import equivalence_clauses, normalise
from .patterns import match_patterns
from .strata import check_stratification, dependencies, strata
from .typecheck import Declared, check_types
from .unions import without_unions


@dataclass
class Program:
    relations: dict[str, Relation]
    types: Types
    #: By their names with `@`.
    functors: dict[str, UserFunctor]
    #: As they were written.
    clauses: list[Clause]
    #: By relation: its rules as written, but with one head and no disjunction.
    rules: dict[str, list[Rule]]
    #: Likewise, for each relation that has any.
    subsumptions: dict[str, list[Rule]]
    #: For each of those, the flat rules that engines run in its place.
    lowered: dict[Rule, list[Rule]]
    #: The relations that are expanded where they are used.
    inlined: frozenset[str]
    #: The text of every file and named source.
    sources: dict[str, str]
    #: Each path that was looked at, with its content, or None if there was no such file.
    consulted: dict[str, bytes | None]

    @property
    def outputs(self) -> list[str]:
        return [name for name, relation in self.relations.items() if relation.is_output]

    def relation(self, name: str) -> Relation:
        if name not in self.relations:
            raise unknown("relation", name, self.relations, None)
        return self.relations[name]


@dataclass
class Selection:
    """The part of a program that some wanted relations need."""

    strata: list[list[str]]
    #: The flat rules of each relation in `strata`; none for one that is given.
    rules: dict[str, list[Rule]]
    subsumptions: dict[str, list[Rule]]
    #: The relations whose rows come from outside.
    inputs: list[str]


def load_program(
    paths: Sequence[Path],
    *,
    texts: Mapping[str, str] | None = None,
    include_dirs: Sequence[Path] = (),
) -> Program:
    """Parse and check the files, and then the named `texts`, as one program."""
    from ..syntax.includes import SourceReader  # A cached program is used without the parser.

    reader = SourceReader([Path(folder) for folder in include_dirs])
    items = [item for path in paths for item in reader.read_file(Path(path))]
    items += [item for name, text in (texts or {}).items() for item in reader.read_text(name, text)]
    definitions = instantiate(items)
    types = Types(item for item in definitions if isinstance(item, TypeDeclaration))
    relations = declare_relations(definitions, types)

    functors = declare_functors(definitions, types, reader.python_beside)
    declared = Declared(relations, types, functors)

    clauses = [item for item in definitions if isinstance(item, Clause)]
    implied = [
        clause
        for relation in relations.values()
        if "eqrel" in relation.qualifiers
        for clause in equivalence_clauses(relation)
    ]
    fresh = FreshNames()
    rules: dict[str, list[Rule]] = defaultdict(list)
    subsumptions: dict[str, list[Rule]] = {}
    for clause in without_unions([*clauses, *implied], declared, relations, fresh):
        for rule in normalise(clause, fresh):
            check_types(rule, declared)
            home = subsumptions if clause.is_subsumption else rules
            home.setdefault(rule.head.relation, []).append(rule)
    rules = {name: rules[name] for name in relations}

    every = {name: [*own, *subsumptions.get(name, ())] for name, own in rules.items()}
    graph = {name: dependencies(own) for name, own in every.items()}
    check_stratification(every, graph)
    lowered, inlined = _lower(relations, every, subsumptions, graph, fresh)
    return Program(
        relations,
        types,
        functors,
        clauses,
        rules,
        subsumptions,
        lowered,
        inlined,
        reader.sources,
        reader.consulted,
    )


def _lower(
    relations: Mapping[str, Relation],
    rules: Mapping[str, list[Rule]],
    subsumed: Container[str],
    graph: Mapping[str, list[str]],
    fresh: FreshNames,
) -> tuple[dict[Rule, list[Rule]], frozenset[str]]:
    lowered: dict[Rule, list[Rule]] = {}
    definitions: dict[str, list[Rule]] = {}
    inliner = Inliner(definitions, fresh)
    for stratum in strata(graph, graph):
        candidates = [
            name
            for name in stratum
            if "inline" in relations[name].qualifiers
            and not (relations[name].is_input or relations[name].choice_domains or name in subsumed)
        ]
        # Inline relations may lie on a cycle, so long as it passes through a stored one.
        among = {
            name: [other for other in graph[name] if other in candidates] for name in candidates
        }
        inline = [
            group[0]
            for group in strata(among, among)
            if len(group) == 1 and group[0] not in among[group[0]]
        ]
        for name in dict.fromkeys([*inline, *stratum]):
            for rule in rules[name]:
                lowered[rule] = list(map(match_patterns, inliner.expand(flatten(rule, fresh))))
                # The place of use may ground an inline relation's arguments.
                given = free_variables(rule.head) if name in inline else ()
                for flat in lowered[rule]:
                    check_grounding(flat, given)
            if name in inline:
                definitions[name] = [flat for rule in rules[name] for flat in lowered[rule]]
    return lowered, frozenset(definitions)


def select(program: Program, wanted: Iterable[str], given: Iterable[str] | None) -> Selection:
    """With no `given`, the `.input` relations come from outside and their rules add to them."""
    wanted = [program.relation(name).name for name in wanted]
    complete = frozenset(given or ())
    rules: dict[str, list[Rule]] = {}
    subsumptions: dict[str, list[Rule]] = {}
    graph: dict[str, list[str]] = {}
    waiting = list(wanted)
    while waiting:
        name = waiting.pop()
        if name in rules:
            continue
        for found, written in ((rules, program.rules), (subsumptions, program.subsumptions)):
            own = [] if name in complete else written.get(name, [])
            found[name] = [flat for rule in own for flat in program.lowered[rule]]
        if name in program.inlined:
            _check_can_be_stored(name, rules[name])
        graph[name] = dependencies(rules[name] + subsumptions[name])
        waiting += graph[name]
    order = strata(graph, wanted)
    inputs = [
        name
        for stratum in order
        for name in stratum
        if (program.relations[name].is_input if given is None else name in complete)
    ]
    return Selection(order, rules, subsumptions, inputs)


def _check_can_be_stored(name: str, rules: Iterable[Rule]) -> None:
    for rule in rules:
        try:
            check_grounding(rule)
        except RuleError as error:
            message = f"the rows of inline relation `{name}` are needed, but {error.message}"
            raise RuleError(message, error.location) from None
