"""Writes a database's relations as `.facts` files, for Soufflé or for `run -F`."""

import re
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from ...datalog.engines.watch import Limits
from ...datalog.errors import LimitExceeded, Location, unknown
from ...datalog.files.writing import write_stream
from ...datalog.schema import Column, Relation, Row
from ...ir_export.facts import Facts
from .. import library
from ..database.library_tables import select
from ..errors import RunFailed, ShaderfactsError
from ..observer import Observer
from ..output_file import write_atomically
from ..sources.inputs import StrPath
from ..user_rules import scope
from ..user_rules.evaluation import Settings, library_rows, module_ids
from .upgrade import open_current

DECLARATIONS = "shaderfacts.dl"
_MODULES = Relation(
    "modules",
    (Column("module", "symbol", "symbol"), Column("id", "Module", "number")),
    "",
    Location(DECLARATIONS, 0, 0),
)
_SPELLERS: dict[str, Callable[[str], str]] = {
    "symbol": lambda text: text.replace("\t", r"\t").replace("\n", r"\n").replace("\r", r"\r"),
    # It is JSON, which has them spelt so already: one more backslash keeps them that way.
    "record": lambda text: re.sub(r"\\(.)", lambda m: "\\" * (m[1] in "tnr") + m[0], text),
}


def export_facts(
    db: StrPath, folder: Path, without: Collection[str], most_rows: int, observer: Observer
) -> int:
    """A file for each public relation, and one of rules that declares them; returns how many."""
    public = library.public_relations()
    known = [*public, *library.formulas(), *scope.types_in(library.declarations())]
    for name in sorted(set(without).difference(known)):
        raise unknown("relation or type", name, known, None)
    relations = {**public, _MODULES.name: _MODULES}
    paths = {name: folder / f"{name}.facts" for name in relations if name not in without}
    lines = [".once", *library.definitions()]
    for relation in relations.values():
        lines += [f".decl {library.signature(relation)}", f".input {relation.name}"]

    def declare() -> None:
        left_out = {*without, *relations.keys() - paths.keys()}
        text = scope.without("\n".join([*lines, ""]), left_out, without)
        write_atomically(folder / DECLARATIONS, text.encode())

    with closing(open_current(db, observer, with_rules=False)) as connection, ExitStack() as stack:
        try:
            earlier = _earlier_export(folder, paths.values())
            for name in [name for name in paths if name not in earlier and paths[name].exists()]:
                observer.message(f"{paths.pop(name)}: it is yours, so our `{name}` is left out")
            for name in earlier & relations.keys() - paths.keys():
                (folder / f"{name}.facts").unlink(missing_ok=True)
            declare()  # First, so that a folder which is left half done is known for ours.
            files = {
                name: stack.enter_context(path.open("w", encoding="utf-8", newline=""))
                for name, path in paths.items()
            }
            connection.execute("BEGIN")  # All the files show one moment.
            settings = Settings(observer, limits=Limits(rows=most_rows))
            for name, rows in _shares(connection, [*paths], settings):
                if rows is not None:
                    write_stream(files[name], relations[name], _plain(relations[name], rows), {})
                else:
                    files[name].close()
                    paths.pop(name).unlink()
                    declare()
            stack.close()
        except OSError as error:
            raise RunFailed(f"{folder}: cannot write there: {error.strerror}") from None
    return len(paths)


def exported_declarations(folder: Path) -> str | None:
    """The text that `export` wrote there, if it did."""
    path = folder / DECLARATIONS
    text = path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""
    is_ours = text.startswith(".once\n") and text.endswith(f".input {_MODULES.name}\n")
    return text if is_ours else None


def _earlier_export(folder: Path, paths: Collection[Path]) -> set[str]:
    """The relations whose files may be replaced. With no earlier export, none may be in the way."""
    if text := exported_declarations(folder):
        return {line.split()[1] for line in text.splitlines() if line.startswith(".input ")}
    for path in filter(Path.exists, [folder / DECLARATIONS, *paths]):
        raise ShaderfactsError(f"{path}: `export` did not write it, and would replace it")
    return set()


def _shares(
    connection: sqlite3.Connection, names: list[str], settings: Settings
) -> Iterator[tuple[str, list[Row] | None]]:
    """Each relation's rows, a module at a time; None where it turns out to have too many."""

    def rows_of(wanted: list[str], module: int) -> Facts:
        return next(library_rows(connection, wanted, [module], settings))

    named = select(connection, "SELECT module, id FROM modules WHERE status = 'ok'").fetchall()
    if _MODULES.name in names:
        names.remove(_MODULES.name)
        yield _MODULES.name, named
    settings.observer.start(len(modules := module_ids(connection)))
    for module in modules:
        try:
            yield from rows_of(names, module).items()
        except LimitExceeded:
            for name in [*names]:
                try:
                    yield name, rows_of([name], module)[name]
                except LimitExceeded:
                    where = min(path for path, id_ in named if id_ == module)
                    settings.observer.message(
                        f"warning: `{name}` is left out, since it takes over"
                        f" {settings.limits.rows:,} rows in {where}; --max-rows allows more"
                    )
                    names.remove(name)
                    yield name, None
        settings.observer.advance(1)


def _plain(relation: Relation, rows: list[Row]) -> Iterable[Row]:
    """The format has no way to quote a tab or a line break, so they are spelt out."""
    changes = [_SPELLERS.get(column.primitive) for column in relation.columns]
    if not any(changes):
        return rows
    return (tuple(f(v) if f else v for f, v in zip(changes, row, strict=True)) for row in rows)
