"""Puts the library's declarations in scope, less those whose names a user's rules declare."""

import re
from collections.abc import Iterable

from ...datalog.check.components import instantiate
from ...datalog.syntax.tree import Item, RelationDeclaration, TypeDeclaration
from .. import library


def unshadowed(declarations: str, own: Iterable[Item]) -> str:
    """A shadowed relation is left out. A type gets a longer name, as our relations still use it."""
    definitions = instantiate(list(own))
    relations = {each.name for each in definitions if isinstance(each, RelationDeclaration)}
    types = {each.name for each in definitions if isinstance(each, TypeDeclaration)}
    for name in types.intersection(re.findall(r"(?m)^\.type (\w+)", declarations)):
        declarations = re.sub(rf"\b{name}\b", library.QUALIFIER + name, declarations)
    return re.sub(
        r"(?m)^(?:\.decl |\.input )?(\w+).*",
        lambda line: "" if line[1] in relations else line[0],
        declarations,
    )
