"""Keeps users' rules and their results in the database, and keeps the results current."""

import json
import os
import sqlite3
from pathlib import Path

from ..datalog.errors import DatalogError, RuleError
from ..datalog.plan import quote
from . import library
from .database import schema
from .errors import ShaderfactsError
from .rule_files import unpacked
from .user_rules import Settings, UserRules, evaluated, load_rules

_OWNER = "rules:"


class RuleTables:
    """A file of rules is known by its path from the database, so that the two can move together."""

    def __init__(self, connection: sqlite3.Connection, database: Path, settings: Settings) -> None:
        self._connection = connection
        self._folder = database.resolve().parent
        self._settings = settings
        #: The number of rows of each table that was made, or found to be current.
        self.sizes: dict[str, int] = {}

    def check_names(self, rules: UserRules) -> list[str]:
        """Refuse outputs that are another's. Returns the vanished files whose tables they take."""
        return self._check_names(self._name_of(rules), rules)

    def refresh(self, given: list[UserRules], force: bool = False) -> None:
        """Run what is new, edited or out of date: stored rules in their order, then new ones.

        Stored rules that no longer run are reported, and hold up nothing else.
        """
        new = {self._name_of(rules): rules for rules in given}
        replaced = {vanished for rules in given for vanished in self.check_names(rules)}
        stored = "SELECT name, sources, is_current FROM shaderfacts_rules ORDER BY position"
        for name, sources, is_current in self._connection.execute(stored).fetchall():
            if rules := new.pop(name, None):
                is_same = is_current and json.dumps(rules.sources) == sources
                if is_same and self._still_holds(rules) and not force:
                    self._count(rules)
                else:
                    self._run(name, rules, json.dumps(rules.sources))
            elif not is_current and name not in replaced:
                self._run_stored(name, sources)
        for name, rules in new.items():
            self._run(name, rules, json.dumps(rules.sources))

    def forget(self, path: Path) -> list[str]:
        """Drop the file's rules and tables; return the names of those."""
        name = self._name(path)
        tables = list(schema.owned(self._connection, _OWNER + name))
        with schema.transaction(self._connection):
            if not self._forget(name):
                raise ShaderfactsError(f"{path}: the database has no rules from this file")
        return tables

    def _name(self, path: Path) -> str:
        return os.path.relpath(path.resolve(), self._folder)

    def _name_of(self, rules: UserRules) -> str:
        return self._name(Path(next(iter(rules.sources))))

    def _still_holds(self, rules: UserRules) -> bool:
        present = schema.owned(self._connection, _OWNER + self._name_of(rules))
        # A table that is not ours may have changed without our knowing.
        reads_other_tables = not library.public_relations().keys() >= set(rules.plan.inputs)
        return present.keys() == set(rules.plan.wanted) and not reads_other_tables

    def _check_names(self, name: str, rules: UserRules) -> list[str]:
        vanished, seen = [], set()
        for output in rules.plan.wanted:
            owner = schema.owner_of(self._connection, output)
            other = owner.removeprefix(_OWNER) if owner and owner.startswith(_OWNER) else None
            if output.lower() in seen:
                whose = "another output, but for its case, which SQLite ignores"
            elif other == name or not schema.is_taken(self._connection, output):
                whose = None
            elif other and not (self._folder / other).exists():  # It was renamed, most likely.
                whose = None
                vanished.append(other)
            elif other:
                whose = f"a result of {other}"
            else:
                whose = "one of ours" if owner == schema.LIBRARY else "a table or view of yours"
            if whose:
                at = rules.program.relations[output].location
                raise RuleError(f"the name `{output}` is taken by {whose}; choose another", at)
            seen.add(output.lower())
        return list(dict.fromkeys(vanished))

    def _run_stored(self, name: str, sources: str) -> None:
        try:
            with unpacked(json.loads(sources)) as copy:
                self._run(name, load_rules(copy), sources)
        except DatalogError as error:
            advice = f"so the tables of {name} are out of date; run it again, or --forget it"
            self._settings.observer.message(f"warning: {error}; {advice}")

    def _run(self, name: str, rules: UserRules, sources: str) -> None:
        connection = self._connection
        vanished = self._check_names(name, rules)
        with evaluated(rules, connection, self._settings), schema.transaction(connection):
            for other in vanished:
                self._forget(other)
            with schema.replacing(connection, _OWNER + name):
                for output in rules.plan.wanted:
                    result = rules.plan.tables[output]
                    table = schema.table_of(result.relation)._replace(columns=result.columns)
                    schema.add(connection, _OWNER + name, output, table.create_table("main"))
                    self.sizes[output] = connection.execute(
                        f"INSERT INTO main.{quote(output)} SELECT * FROM temp.{quote(result.name)}"
                    ).rowcount
            connection.execute(
                "INSERT INTO shaderfacts_rules (name, sources, is_current) VALUES (?, ?, 1)"
                " ON CONFLICT (name) DO UPDATE SET sources = excluded.sources, is_current = 1",
                (name, sources),
            )

    def _count(self, rules: UserRules) -> None:
        for output in rules.plan.wanted:
            count = self._connection.execute(f"SELECT count(*) FROM {quote(output)}")
            (self.sizes[output],) = count.fetchone()

    def _forget(self, name: str) -> bool:
        with schema.replacing(self._connection, _OWNER + name):
            forget = "DELETE FROM shaderfacts_rules WHERE name = ?"
            return self._connection.execute(forget, (name,)).rowcount > 0
