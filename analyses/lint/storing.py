"""`lint --db`: the findings and verdicts, beside the facts of their modules."""

import json
from collections.abc import Mapping, Sequence
from itertools import count

from ..database import schema
from ..database.connection import open_for_writing
from ..database.given import GivenDatabase
from ..database.library_tables import LINT_TABLES
from ..observer import Observer
from ..source_map import Place
from .findings import Examined
from .found import Found


def store(
    db: GivenDatabase, modules: Mapping[str, Examined], found: Sequence[Found], observer: Observer
) -> None:
    """They take the place of what an earlier run stored for these modules."""
    positions = count()
    with open_for_writing(db, observer) as connection, schema.transaction(connection):
        stored = {
            module: (id_, digest)
            for module, id_, digest in connection.execute(
                "SELECT module, id, stored.digest FROM shaderfacts_inputs"
                " JOIN shaderfacts_modules AS stored USING (id)"
            )
        }

        def instruction(module: str, place: Place) -> int | None:
            # A compiler may have been asked for more debug information than `analyze` keeps.
            id_, digest = stored[module]
            return id_ + place.number if digest == modules[module].digest else None

        def add(table: str, module: str, *row: object) -> None:
            marks = ", ?" * len(row)
            values = module, stored[module][0], next(positions), *row
            connection.execute(f"INSERT INTO shaderfacts_{table} VALUES (?, ?, ?{marks})", values)

        for table in LINT_TABLES:
            connection.execute(
                f"DELETE FROM {table} AS old WHERE module IN (SELECT value FROM json_each(?))"
                " OR NOT EXISTS"
                " (SELECT 1 FROM shaderfacts_inputs WHERE module = old.module AND id = old.id)",
                (json.dumps(list(modules)),),
            )
        for each in found:
            if each.module in stored and each.module in modules:
                check, _, place, notes = each.finding
                where = place.file, place.line, place.function, instruction(each.module, place)
                others = json.dumps([{"message": n.message, **n.place.as_json()} for n in notes])
                what = check, each.severity, each.message
                add("findings", each.module, *what, *where, place.instruction, others)
        for module in filter(stored.__contains__, modules):
            for entry, verdict, reason, unchecked, pairs in modules[module].kernels:
                add("kernels", module, entry, verdict, reason, not unchecked)
                for variable, write, other, *judged, witness, _ in pairs:
                    lines = write.file, write.line, other.file, other.line
                    ids = instruction(module, write), instruction(module, other)
                    add("conflicts", module, entry, variable, *judged, *lines, *ids, witness)
