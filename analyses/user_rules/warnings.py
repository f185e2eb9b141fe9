"""Slips in a user's rules that take knowing shaders to see: ids of the wrong kind, and symbols
that no fact can hold."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cache

from ...datalog import Column, Program, Rule
from ...datalog.check.warnings import Caution, cautions, suggestion
from ...datalog.schema import Value
from ...datalog.syntax.tree import (
    Comparison,
    Constant,
    Term,
    Variable,
    atoms,
    walk,
    written_name,
)
from .. import library

# An id may be of several kinds within one of these, and never of kinds from two.
_KINDS = (
    ("Module",),
    ("File",),
    ("Type",),
    ("Function",),
    ("Block", "Loop"),
    ("Instruction", "Value", "Variable", "Deref", "Piece"),
)
_FAMILY = {kind: family for family in _KINDS for kind in family}
# Columns of these names hold only the words that the library's comments and rules spell out.
_CLOSED = {"class", "dialect", "kind", "mark", "measure", "mode", "reason", "relation", "scalar"}
_CLOSED |= {"stage", "storage", "within", "semantics", "direction", "execution", "scope"}
# These hold the same words as another column.
_LIKE = {("barrier", "memory"): "execution", ("subgroup_operation", "scope"): "execution"}
# The `name` of these is one of SPIR-V's, or else one of NIR's, of which there is no list.
_ENUMERATIONS = {
    "builtin": "BuiltIn",
    "capability": "Capability",
    "decoration": "Decoration",
    "member_decoration": "Decoration",
    "execution_mode": "ExecutionMode",
}


def warnings_of(program: Program, library_file: str) -> list[Caution]:
    """`library_file` is where the library's declarations seem to stand."""
    found = set(cautions(program.clauses))
    every = (*program.rules.values(), *program.subsumptions.values())
    for rules in every if library_file in program.sources else ():
        for rule in rules:
            uses = _uses(rule, program)
            found.update(_mixed_kinds(rule, uses))
            found.update(_impossible_symbols(rule, uses, program, library_file))
    return sorted(one for one in found if one.location.file != library_file)


_Use = tuple[Term, str, Column]


def _uses(rule: Rule, program: Program) -> list[_Use]:
    return [
        (term, atom.relation, column)
        for atom in atoms([*rule.body, rule.head])
        for term, column in zip(
            atom.arguments, program.relations[atom.relation].columns, strict=True
        )
    ]


def _mixed_kinds(rule: Rule, uses: list[_Use]) -> Iterator[Caution]:
    first: dict[str, tuple[str, str]] = {}
    for term, relation, column in uses:
        kind = column.type.removeprefix(library.QUALIFIER)
        if not isinstance(term, Variable) or kind not in _FAMILY:
            continue
        other, source = first.setdefault(term.name, (kind, relation))
        if _FAMILY[other] != _FAMILY[kind]:
            fitting = [name for name, (its, _) in first.items() if _FAMILY[its] == _FAMILY[kind]]
            named = [name for name in map(written_name, fitting) if name != "_"]
            advice = f"did you mean `{named[0]}`?" if named else "check the order of the columns"
            yield Caution(
                term.location,
                f"`{written_name(term.name)}` is a `{other}` in `{source}`, but column "
                f"`{column.name}` of `{relation}` takes a `{kind}`; {advice}",
            )
    for node in walk(rule.body):
        match node:
            case Comparison("=" | "!=", Variable(left), Variable(right)) if (
                left in first and right in first
            ):
                (one, _), (other, _) = first[left], first[right]
                if _FAMILY[one] != _FAMILY[other]:
                    yield Caution(
                        node.location,
                        f"`{written_name(left)}` is a `{one}` and `{written_name(right)}` a "
                        f"`{other}`, so they are never equal; check the order of the columns",
                    )


def _impossible_symbols(
    rule: Rule, uses: list[_Use], program: Program, library_file: str
) -> Iterator[Caution]:
    compared: dict[str, list[Term]] = defaultdict(list)
    for node in walk(rule.body):
        if isinstance(node, Comparison) and node.operator in ("=", "!="):
            for side, other in ((node.left, node.right), (node.right, node.left)):
                if isinstance(side, Variable):
                    compared[side.name].append(other)
    for term, relation, column in uses:
        if (
            column.primitive != "symbol"
            or program.relations[relation].location.file != library_file
        ):
            continue
        for symbol in compared[term.name] if isinstance(term, Variable) else [term]:
            if isinstance(symbol, Constant) and (
                advice := _advice(relation, column.name, text := str(symbol.value))
            ):
                yield Caution(
                    symbol.location, f'no `{column.name}` of `{relation}` is "{text}"; {advice}'
                )


def _advice(relation: str, column: str, text: str) -> str:
    """Nothing, if a fact may hold this text."""
    if column == "name" and relation in _ENUMERATIONS:
        from ...ir_export.spirv.binary.grammar import all_enumerants

        names = [name for name, _ in all_enumerants(_ENUMERATIONS[relation]).values()]
        return "" if text in names else suggestion(text, names, '"', likeness=0.9)
    column = _LIKE.get((relation, column), column)
    if _can_hold(column, text):
        return ""
    return suggestion(text, _known(column), '"') or f"see `shaderfacts relations {relation}`"


def _can_hold(column: str, text: str) -> bool:
    if column == "op":
        from ...ir_export.vocabulary import is_known_op  # It loads the grammar.

        is_listed = is_known_op(text)
    else:
        is_listed = column not in _CLOSED or not text
    return is_listed or text in _words()[column] or text in _derived().get(column, ())


def _known(column: str) -> Set[str]:
    from ...ir_export.vocabulary import spirv_ops

    if column == "op":
        return spirv_ops()
    return _words()[column] | {one for one in _derived().get(column, ()) if isinstance(one, str)}


@cache
def _words() -> dict[str, set[str]]:
    words: dict[str, set[str]] = defaultdict(set)
    for relation in library.public_relations().values():
        spelled = re.findall(r"\w+", " ".join(re.findall(r"`([^`]*)`", relation.doc)))
        for column in relation.columns:
            words[column.name].update(spelled)
    return words


@cache
def _derived() -> dict[str, set[Value]]:
    """The symbols that the library's own rules put in columns of each name."""
    program, symbols = library.program(), defaultdict(set)
    for rule in (rule for rules in program.rules.values() for rule in rules):
        for term, relation, column in _uses(rule, program):
            if isinstance(term, Constant) and relation == rule.head.relation:
                symbols[column.name].add(term.value)
    return symbols
