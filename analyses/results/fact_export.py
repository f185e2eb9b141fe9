"""Writes a database's relations as `.facts` files, for Soufflé or for `run -F`."""

from contextlib import closing
from pathlib import Path

from ... import datalog
from ...datalog.errors import Location
from ...datalog.schema import Column, Relation
from ...datalog.tables import quote
from .. import library
from ..database.library_tables import select
from ..errors import RunFailed, ShaderfactsError
from ..observer import Observer
from ..output_file import write_atomically
from ..sources.inputs import StrPath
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
    files = [folder / f"{relation.name}.facts" for relation in relations]
    lines = [".once", *library.definitions()]
    for relation in relations:
        lines += [f".decl {library.signature(relation)}", f".input {relation.name}"]
    with closing(open_current(db, observer, with_rules=False)) as connection:
        try:
            _refuse_to_replace(folder / DECLARATIONS, files)
            # First, so that a folder which is left half done is known for ours.
            write_atomically(folder / DECLARATIONS, "\n".join([*lines, ""]).encode())
            connection.execute("BEGIN")  # All the files show one moment.
            for relation, file in zip(relations, files, strict=True):
                columns = ", ".join(map(_plain, relation.columns))
                only_ok = "WHERE status = 'ok'" if relation is _MODULES else ""
                rows = select(connection, f"SELECT {columns} FROM {quote(relation.name)} {only_ok}")
                datalog.write_facts(file, relation, rows)
        except OSError as error:
            raise RunFailed(f"{folder}: cannot write there: {error.strerror}") from None
    return len(relations)


def _refuse_to_replace(declarations: Path, files: list[Path]) -> None:
    """A file may be replaced only if the declarations of an earlier export list it."""
    earlier = declarations.read_bytes().splitlines() if declarations.is_file() else []
    foreign = [file for file in files if f".input {file.stem}".encode() not in earlier]
    if earlier[:1] != [b".once"] or earlier[-1] != f".input {_MODULES.name}".encode():
        foreign = [declarations, *files]
    for file in foreign:
        if file.exists():
            raise ShaderfactsError(f"{file}: `export` did not write it, and would replace it")


def _plain(column: Column) -> str:
    """The format has no way to quote a tab or a line break, so they are spelt out."""
    sql = quote(column.name)
    if column.primitive == "symbol":
        for character, spelling in (("\t", r"\t"), ("\n", r"\n"), ("\r", r"\r")):
            sql = f"replace({sql}, char({ord(character)}), '{spelling}')"
    return sql
