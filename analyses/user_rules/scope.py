"""Puts the library's declarations in scope, less those whose names a user's rules declare."""

import re
from collections.abc import Collection, Iterable

from ...datalog.check.components import instantiate
from ...datalog.syntax.tree import Item, RelationDeclaration, TypeDeclaration
from .. import library


def unshadowed(declarations: str, own: Iterable[Item]) -> str:
    definitions = instantiate(list(own))
    relations = {each.name for each in definitions if isinstance(each, RelationDeclaration)}
    types = {each.name for each in definitions if isinstance(each, TypeDeclaration)}
    return without(declarations, relations, types)


def without(declarations: str, relations: Collection[str], types: Collection[str]) -> str:
    """A relation is left out. A type gets a longer name, as our other relations still use it."""
    for name in filter(types.__contains__, types_in(declarations)):
        declarations = re.sub(rf"\b{name}\b", library.QUALIFIER + name, declarations)
    return re.sub(
        r"(?m)^(?:\.decl |\.input )?(\w+).*\n?",
        lambda line: "" if line[1] in relations else line[0],
        declarations,
    )


def types_in(declarations: str) -> list[str]:
    return re.findall(r"(?m)^\.type (\w+)", declarations)
