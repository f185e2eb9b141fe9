"""Describes the public relations and the views, from their own comments."""

import sqlite3
from contextlib import closing
from itertools import groupby
from pathlib import Path
from textwrap import fill
from typing import NamedTuple

from ...datalog.errors import unknown
from ...datalog.schema import Relation
from .. import library
from ..database import schema


class Entry(NamedTuple):
    name: str
    #: `view`, `fact`, `result`, `on demand` or `formula`; or `names`, for the list of ops.
    kind: str
    signature: str
    doc: str
    topic: str

    @property
    def summary(self) -> str:
        """The first sentence."""
        return " ".join(self.doc.split()).partition(". ")[0].removesuffix(".") + "."


def entries() -> list[Entry]:
    relations = {**library.formulas(), **library.public_relations()}
    return [*_views(), *map(_relation, relations.values()), _ops()]


def entry(name: str) -> Entry:
    known = {entry.name: entry for entry in entries()}
    if name not in known:
        raise unknown("relation", name, known, None)
    return known[name]


def _relation(relation: Relation) -> Entry:
    kind = "fact" if relation.is_input else "result" if relation.is_output else "on demand"
    if relation.name in library.formulas():
        kind = "formula"
    topic = Path(relation.location.file).stem.replace("_", " ").capitalize()
    return Entry(relation.name, kind, library.signature(relation), relation.doc, topic)


def _ops() -> Entry:
    from ...ir_export.vocabulary import ops_by_class  # It loads the grammar.

    parts = [
        "Every `op` of `instruction`, by its usual `class`. NIR shares those that `instruction`"
        " lists, and keeps its own names for the rest. An instruction of an extended set other than"
        " GLSL's is `SET:NUMBER`, and one that no grammar has is `opcode_NUMBER`.",
        *(f"`{class_}`: {', '.join(ops)}." for class_, ops in ops_by_class().items()),
    ]
    return Entry("ops", "names", "ops", "\n\n".join(fill(part, 100) for part in parts), "Ops")


def _views() -> list[Entry]:
    """A view's description is the comment that follows its first line."""
    views = []
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        schema.create(connection)
        for path in sorted(library.VIEWS.glob("*.sql")):
            lines = path.read_text("utf-8").splitlines()[1:]
            comment = next(group for _, group in groupby(lines, lambda line: line[:2] == "--"))
            doc = "\n".join(line.removeprefix("-- ") for line in comment)
            columns = connection.execute("SELECT name FROM pragma_table_info(?)", (path.stem,))
            signature = f"{path.stem}({', '.join(name for (name,) in columns)})"
            views.append(Entry(path.stem, "view", signature, doc, "Views"))
    return views
