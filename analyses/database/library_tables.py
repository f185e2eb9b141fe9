"""The library's tables and views. While a user has the name of one, ours stands aside."""

import re
import sqlite3
from collections.abc import Collection, Iterable, Sequence

from ...datalog.tables import Table, quote
from .. import library
from . import owners

#: Goes before the name of what stands aside.
ASIDE = "shaderfacts_library_"
_LOOKED_UP = ("listing", "name", "implied_value")
#: The tables that foreign keys lead to. Each has one row for an id, which is its whole key.
_DESCRIBING = {"listing": "id", "deref": "deref", "source_file": "file"}
_REFERENCES = {
    **dict.fromkeys(("Type", "Function", "Block", "Loop"), "listing (id)"),
    **dict.fromkeys(("Instruction", "Value", "Variable"), "listing (id)"),
    "Deref": "deref (deref)",
    "File": "source_file (file)",
    "Module": "shaderfacts_modules (id)",
}
#: What `lint --db` stores, by the module's name and id. Like derived rows, it goes with a release.
LINT_TABLES = {
    "shaderfacts_findings": """check_id TEXT, severity TEXT, message TEXT, file TEXT, line INTEGER,
        function TEXT, instruction INTEGER, text TEXT, notes TEXT""",
    "shaderfacts_kernels": "entry_point TEXT, verdict TEXT, reason TEXT, is_checked INTEGER",
    "shaderfacts_conflicts": """entry_point TEXT, variable TEXT, verdict TEXT, reason TEXT,
        file TEXT, line INTEGER, other_file TEXT, other_line INTEGER, instruction INTEGER,
        other_instruction INTEGER, witness TEXT""",
}


def set_aside(connection: sqlite3.Connection) -> dict[str, str]:
    """The names that we have given up, each with the one that is used in its place."""
    found = connection.execute(f"SELECT name FROM shaderfacts_objects WHERE name LIKE '{ASIDE}%'")
    return {name.removeprefix(ASIDE): name for (name,) in found}


def name_of(connection: sqlite3.Connection, name: str) -> str:
    return set_aside(connection).get(name, name)


def select(
    connection: sqlite3.Connection, query: str, parameters: Sequence[object] = ()
) -> sqlite3.Cursor:
    """Run a query in which the library's names mean the library's tables and views."""
    return connection.execute(_redirected(query, set_aside(connection)), parameters)


def install(connection: sqlite3.Connection, tables: Iterable[Table]) -> None:
    for table in tables:
        name = _free_name(connection, table.name, ())
        owners.add(connection, owners.LIBRARY, name, _definition(table, name))
    for name, columns in LINT_TABLES.items():
        # With no primary key, it is not taken for a relation.
        columns = f"module TEXT, id INTEGER, position INTEGER, {columns}, UNIQUE (module, position)"
        create = f"CREATE TABLE main.{name} ({columns})"
        owners.add(connection, owners.LIBRARY, name, create)
    _install_views(connection, ())
    # Fixed statistics, so that a join with `instructions` looks ids up, however it is written.
    connection.execute("ANALYZE sqlite_master")
    for name in _LOOKED_UP:
        insert = "INSERT INTO sqlite_stat1 VALUES (?1, iif(?2, NULL, ?1), '1000000000 1')"
        connection.execute(insert, (name_of(connection, name), name in _DESCRIBING))


def _definition(table: Table, name: str) -> str:
    """With foreign keys, for browsers to follow. 0 and some values have no row to lead to."""
    key, columns = _DESCRIBING.get(table.name), []
    for column, sql_type in zip(table.relation.columns, table.types, strict=True):
        target = None if column.name == key else _REFERENCES.get(column.type)
        columns.append(f"{quote(column.name)} {sql_type}" + f" REFERENCES {target}" * bool(target))
    start = f"CREATE TABLE main.{quote(name)} ({', '.join(columns)}, PRIMARY KEY"
    return f"{start} ({quote(key)}))" if key else f"{start} ({table.column_list})) WITHOUT ROWID"


def missing(connection: sqlite3.Connection) -> set[str]:
    """The kinds of object, `table` and `view`, of which the user has dropped or replaced some."""
    found = connection.execute(
        "SELECT iif(sql GLOB 'CREATE VIEW*', 'view', 'table') FROM shaderfacts_objects"
        " WHERE owner = ? AND sql NOT IN (SELECT sql FROM main.sqlite_master WHERE sql NOT NULL)",
        (owners.LIBRARY,),
    )
    return {kind for (kind,) in found}


def is_settled(connection: sqlite3.Connection) -> bool:
    """Whether all are there, and each has its own name unless the user has that."""
    given_up = set_aside(connection)
    return not missing(connection) and all(owners.is_taken(connection, n) for n in given_up)


def settle(connection: sqlite3.Connection, claimed: Collection[str] = ()) -> None:
    """Give up the `claimed` names, which are in lower case, and take back any that are free."""
    if not claimed and is_settled(connection):
        return
    for present, kind in owners.owned(connection, owners.LIBRARY).items():
        name = present.removeprefix(ASIDE)
        if kind == "table" and (name in claimed or not owners.is_taken(connection, name)):
            _rename(connection, present, _free_name(connection, name, claimed))
    with owners.replacing(connection, owners.LIBRARY, sparing="table"):
        _install_views(connection, claimed)


def _free_name(connection: sqlite3.Connection, name: str, claimed: Collection[str]) -> str:
    return ASIDE + name if name in claimed or owners.is_taken(connection, name) else name


def _rename(connection: sqlite3.Connection, old: str, new: str) -> None:
    connection.execute("DELETE FROM shaderfacts_objects WHERE name = ?", (old,))
    # Otherwise SQLite would rewrite the user's views, and stop at any that is broken.
    connection.execute("PRAGMA legacy_alter_table = ON")
    try:
        rename = f"ALTER TABLE main.{quote(old)} RENAME TO {quote(new)}"
        owners.add(connection, owners.LIBRARY, new, rename)
    finally:
        connection.execute("PRAGMA legacy_alter_table = OFF")
    connection.execute(
        "UPDATE sqlite_stat1 SET tbl = ?2, idx = iif(idx = ?1, ?2, idx) WHERE tbl = ?1", (old, new)
    )


def _install_views(connection: sqlite3.Connection, claimed: Collection[str]) -> None:
    paths = sorted(library.VIEWS.glob("*.sql"))
    names = {path.stem: _free_name(connection, path.stem, claimed) for path in paths}
    moved = set_aside(connection) | {name: used for name, used in names.items() if used != name}
    for path in paths:
        name, query = names[path.stem], path.read_text("utf-8").partition("\n")[2]
        create = f"CREATE VIEW {name} AS\n{_redirected(query, moved)}"
        owners.add(connection, owners.LIBRARY, name, create)


def _redirected(query: str, moved: dict[str, str]) -> str:
    aliases = [
        f"{quote(name)} AS NOT MATERIALIZED (SELECT * FROM {used})"
        for name, used in moved.items()
        if re.search(rf"\b{name}\b", query)
    ]
    return f"WITH {', '.join(aliases)}\nSELECT * FROM (\n{query}\n)" if aliases else query
