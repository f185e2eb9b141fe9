"""The shipped rules: which relations are public, and which of those are stored."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from .. import datalog
from ..datalog.cache import cached
from ..ir_export.newer_grammar import newer_grammar

if TYPE_CHECKING:
    from ..datalog import Program, Relation

T = TypeVar("T")

_PACKAGE = Path(__file__).parent.parent
RULES = _PACKAGE / "rules" / "all.dl"
VIEWS = _PACKAGE / "analyses" / "views"
#: Goes before a name of the library's to tell it from a user's.
QUALIFIER = "shaderfacts."
# Everything that decides which rows a module gives, and how they are stored.
_DECIDING = (
    "rules/**/*.dl",
    "ir_export/**/*.py",
    "ir_export/**/*.lark",
    "datalog/**/*.py",
    "analyses/derive.py",
    "analyses/database/batch.py",
    "analyses/sources/front_end.py",
    "analyses/database/library_tables.py",
    "analyses/database/schema.py",
    "analyses/views/*.sql",
)


@cache
def program() -> Program:
    return datalog.cached_program([RULES])


def excerpt(read: Callable[[Program], T]) -> T:
    """What `read` finds in the program. It is cached apart, since that takes far longer to load."""
    key = read.__name__, str(RULES), Path(read.__code__.co_filename).read_bytes()
    return cached(key, lambda: (program().consulted, read(program())))


class _Interface(NamedTuple):
    relations: dict[str, Relation]
    formulas: dict[str, Relation]
    #: The types and the formulas, as rule text.
    definitions: list[str]


def _read_interface(program: Program) -> _Interface:
    public = {name: one for name, one in program.relations.items() if one.doc}
    formulas = {name: public.pop(name) for name in [*public] if name in program.inlined}
    # A public type is another name for `Id`, or has a `///`. Each rule of a formula is one line.
    starts = [r"\.type \w+ = (?:Id|number)$", *(rf"(?:\.decl )?{f}\(" for f in formulas)]
    text = "\n".join(program.sources.values())
    definitions = re.findall(rf"(?m)^(?:{'|'.join(starts)}).*", text)
    definitions += re.findall(r"(?m)^///.*\n(\.type .*(?:\n .*)*)", text)
    return _Interface(public, formulas, list(dict.fromkeys(definitions)))


@cache
def _interface() -> _Interface:
    return excerpt(_read_interface)


def public_relations() -> dict[str, Relation]:
    """The relations that users may rely on: those with a `///` comment."""
    return _interface().relations


def formulas() -> dict[str, Relation]:
    """The public `inline` relations. They have no rows, and are expanded in users' rules."""
    return _interface().formulas


def stored_relations() -> dict[str, Relation]:
    """The public relations that are tables. The others are derived when a rule needs them."""
    return {name: r for name, r in public_relations().items() if r.is_input or r.is_output}


def signature(relation: Relation) -> str:
    columns = ", ".join(f"{column.name}: {column.type}" for column in relation.columns)
    return f"{relation.name}({columns})"


def definitions() -> list[str]:
    """The public types and formulas, as rule text."""
    return _interface().definitions


def declarations() -> str:
    """All that a user's rules see of the library: its types and public relations, as rule text."""
    relations = [f".decl {signature(relation)}" for relation in public_relations().values()]
    return "\n".join([*definitions(), *relations])


@cache
def release_digest() -> str:
    """Rows that were derived under another digest have to be derived again."""
    digest = hashlib.sha256()
    for pattern in _DECIDING:
        for path in sorted(_PACKAGE.glob(pattern)):
            digest.update(path.read_bytes())
    if grammar := newer_grammar():
        digest.update(grammar.read_bytes())
    return digest.hexdigest()
