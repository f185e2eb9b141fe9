"""Writes a database's relations as `.facts` files, for Soufflé or for `run -F`."""

from contextlib import closing
from pathlib import Path

from .. import datalog
from ..datalog.errors import Location
from ..datalog.plan import quote
from ..datalog.schema import Column, Relation
from . import library
from .errors import RunFailed
from .inputs import StrPath
from .observer import Observer
from .upgrade import open_current

DECLARATIONS = "shaderfacts.dl"
_MODULES = Relation(
    "modules",
    (Column("module", "symbol", "symbol"), Column("id", "Module", "number")),
    "",
    Location(DECLARATIONS, 0, 0),
)


def export_facts(db: StrPath, folder: Path, observer: Observer) -> int:
    """A file for each stored relation, and one of rules that declares them; returns how many."""
    relations = [*library.stored_relations().values(), _MODULES]
    lines = [".once", *library.type_declarations()]
    with closing(open_current(db, observer)) as connection:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            connection.execute("BEGIN")  # All the files show one moment.
            for relation in relations:
                columns = ", ".join(map(_plain, relation.columns))
                only_ok = "WHERE status = 'ok'" if relation is _MODULES else ""
                rows = connection.execute(f"SELECT {columns} FROM {quote(relation.name)} {only_ok}")
                datalog.write_facts(folder / f"{relation.name}.facts", relation, rows)
                lines += [f".decl {library.signature(relation)}", f".input {relation.name}"]
            (folder / DECLARATIONS).write_text("\n".join(lines) + "\n", "utf-8")
        except OSError as error:
            raise RunFailed(f"{folder}: cannot write there: {error.strerror}") from None
    return len(relations)


def _plain(column: Column) -> str:
    """The format has no way to quote a tab or a line break, so they are spelt out."""
    sql = quote(column.name)
    if column.primitive == "symbol":
        for character, spelling in (("\t", r"\t"), ("\n", r"\n"), ("\r", r"\r")):
            sql = f"replace({sql}, char({ord(character)}), '{spelling}')"
    return sql
