"""Describes the public relations and the views, from their own comments."""

import sqlite3
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ...datalog.errors import unknown
from ...datalog.schema import Relation
from .. import library
from ..database import schema


class Entry(NamedTuple):
    name: str
    #: `view`, `fact`, `result`, `on demand` or `formula`.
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
    return [*_views(), *map(_relation, relations.values())]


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
