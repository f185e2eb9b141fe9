"""Puts the library's declarations in scope, less those whose names a user's rules declare."""

import re
from collections.abc import Collection, Iterable

from ...datalog.check.components import instantiate
from ...datalog.syntax.tree import Item, RelationDeclaration, TypeDeclaration
from .. import library


def unshadowed(declarations: str, own: Iterable[Item]) -> str:
    definitions = instantiate(list(own))
    relations = {each.name for each in definitions if isinstance(each, RelationDeclaration)}
    types = [each for each in definitions if isinstance(each, TypeDeclaration)]
    branches = [branch.removeprefix("$") for each in types for branch, _ in each.branches]
    return without(declarations, relations, {*(each.name for each in types), *branches})


def without(declarations: str, relations: Collection[str], types: Collection[str]) -> str:
    """A relation is left out. A type gets a longer name, as our other relations still use it."""
    for name in set(types_in(declarations)).intersection(types):
        declarations = re.sub(rf"\b{name}\b", library.QUALIFIER + name, declarations)
    return re.sub(
        r"(?m)^(?:\.decl |\.input )?(\w+).*\n?",
        lambda line: "" if line[1] in relations else line[0],
        declarations,
    )


def types_in(declarations: str) -> list[str]:
    """Their names, and those of their branches."""
    return ["".join(found) for found in re.findall(r"(?m)^\.type (\w+)|(\w+) \{", declarations)]
