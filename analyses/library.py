"""The shipped rules: which relations are public, and which of those are stored."""

from __future__ import annotations

import hashlib
import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from .. import datalog
from ..datalog.cache import Consulted, cached

if TYPE_CHECKING:
    from ..datalog import Program, Relation

_PACKAGE = Path(__file__).parent.parent
RULES = _PACKAGE / "rules" / "all.dl"
VIEWS = _PACKAGE / "analyses" / "views"
# Everything that decides which rows a module gives, and how they are stored.
_DECIDING = (
    "rules/**/*.dl",
    "ir_export/**/*.py",
    "ir_export/**/*.lark",
    "datalog/**/*.py",
    "analyses/derive.py",
    "analyses/database/batch.py",
    "analyses/sources/front_end.py",
    "analyses/database/schema.py",
    "analyses/views/*.sql",
)


@cache
def program() -> Program:
    return datalog.cached_program([RULES])


@cache
def _interface() -> tuple[dict[str, Relation], list[str]]:
    """Cached apart from the program, which takes far longer to load."""

    def make() -> tuple[Consulted, tuple[dict[str, Relation], list[str]]]:
        relations = {name: one for name, one in program().relations.items() if one.doc}
        types = re.findall(r"(?m)^\.type .*", "\n".join(program().sources.values()))
        return program().consulted, (relations, types)

    return cached(("interface", str(RULES), Path(__file__).read_bytes()), make)


def public_relations() -> dict[str, Relation]:
    """The relations that users may rely on: those with a `///` comment."""
    return _interface()[0]


def stored_relations() -> dict[str, Relation]:
    """The public relations that are tables. The others are derived when a rule needs them."""
    return {name: r for name, r in public_relations().items() if r.is_input or r.is_output}


def signature(relation: Relation) -> str:
    columns = ", ".join(f"{column.name}: {column.type}" for column in relation.columns)
    return f"{relation.name}({columns})"


def type_declarations() -> list[str]:
    return _interface()[1]


def declarations() -> str:
    """All that a user's rules see of the library: its types and public relations, as rule text."""
    relations = [f".decl {signature(relation)}" for relation in public_relations().values()]
    return "\n".join([*type_declarations(), *relations])


@cache
def release_digest() -> str:
    """Rows that were derived under another digest have to be derived again."""
    digest = hashlib.sha256()
    for pattern in _DECIDING:
        for path in sorted(_PACKAGE.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()
