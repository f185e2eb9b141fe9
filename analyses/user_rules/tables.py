"""Keeps users' rules and their results in the database, and keeps the results current."""

import json
import os
import sqlite3
from contextlib import suppress
from pathlib import Path

from ...datalog.errors import DatalogError, RuleError
from ...datalog.tables import quote
from ..database import freshness, owners, schema
from ..errors import ShaderfactsError
from .claims import check_inputs, obstacle, replacing_tables
from .evaluation import Settings, evaluated
from .files import unpacked
from .loading import UserRules, load_rules, load_stored_rules, trust

# Files that read each other's results run in turn, until those settle.
_MOST_TURNS = 20
# Rules that were given as text are known by their outputs, after this.
_TEXT = "<rules for "


class RuleTables:
    """A file of rules is known by its path from the database, so that the two can move together."""

    def __init__(self, connection: sqlite3.Connection, database: Path, settings: Settings) -> None:
        self._connection = connection
        self._folder = database.resolve().parent
        self._settings = settings
        #: The number of rows of each table that was made, or found to be current.
        self.sizes: dict[str, int] = {}
        #: For each file whose tables could not be brought up to date, a line that says why.
        self.failures: dict[str, str] = {}

    def check_names(self, rules: UserRules) -> list[str]:
        """Refuse outputs that are another's. Returns the vanished files whose tables they take."""
        if not rules.program.outputs:
            advice = "no relation has an `.output`, so there is nothing to store"
            raise RuleError(f"{rules.file}: {advice}")
        return self._check_names(self._name_of(rules), rules)

    def refresh(self, given: list[UserRules], force: bool = False) -> None:
        """Run what is new, edited or out of date, each file after those whose results it reads.

        Stored rules that no longer run are reported, and hold up only those that read them.
        """
        new = {self._name_of(rules): rules for rules in given}
        for rules in given:
            trust(rules)
        replaced = {vanished for rules in given for vanished in self.check_names(rules)}
        found = "SELECT name, sources FROM shaderfacts_rules ORDER BY position"
        stored = {name: s for name, s in self._connection.execute(found) if name not in replaced}
        needs = self._needs(stored, new)
        order = _in_order(needs)
        is_circular = any(needs[name] & set(order[at:]) for at, name in enumerate(order))
        due = {name for name, rules in new.items() if force or self._is_new(name, rules, stored)}
        for _ in range(_MOST_TURNS):
            ran = []
            for name in (name for name in order if name not in self.failures):
                if failed := sorted(needs[name] & self.failures.keys()):
                    self._fail(name, f"it reads the results of {failed[0]}", name in new)
                elif name in due or not freshness.is_fresh(self._connection, name):
                    ran.append(name)
                    if name in new:
                        self._run(name, new[name], json.dumps(new[name].sources))
                    else:
                        self._run_stored(name, stored[name])
            due.clear()
            if not (ran and is_circular):
                break
        else:
            for name in ran:
                self._fail(name, "files that read each other's results never settle", name in new)
        for rules in given:
            self._count(rules)

    def _needs(self, stored: dict[str, str], new: dict[str, UserRules]) -> dict[str, set[str]]:
        """For each file, the files whose results it reads."""
        outputs = {out.lower(): name for name in new for out in new[name].program.outputs}
        needs = {}
        for name in (names := [*stored, *(name for name in new if name not in stored)]):
            inputs = _own_inputs(new[name]) if name in new else self._inputs(name, stored[name])
            needs[name] = {
                maker
                for table in freshness.behind(self._connection, inputs)
                if (maker := outputs.get(table) or freshness.maker_of(self._connection, table))
                and maker in names
            }
        return needs

    def _inputs(self, name: str, sources: str) -> list[str]:
        if (known := freshness.last_inputs(self._connection, name)) is not None:
            return list(known)
        with suppress(DatalogError), unpacked(json.loads(sources)) as copy:
            return _own_inputs(load_rules(copy))
        return []

    def _fail(self, name: str, cause: str, is_given: bool = False) -> None:
        if is_given:
            raise RuleError(f"{name}: cannot be brought up to date: {cause}")
        advice = f"so the tables of {name} are out of date; run it again, or --forget it"
        self.failures[name] = f"{cause}; {advice}"
        self._settings.observer.message(f"warning: {self.failures[name]}")

    def forget(self, path: Path) -> list[str]:
        """Drop the file's rules and tables; return the names of those."""
        name = self._name(path)
        tables = list(owners.owned(self._connection, owners.RULES + name))
        with schema.transaction(self._connection):
            if not self._forget(name):
                raise ShaderfactsError(f"{path}: the database has no rules from this file")
        return tables

    def forget_if_stored(self, rules: UserRules) -> None:
        with schema.transaction(self._connection):
            self._forget(self._name_of(rules))

    def _name(self, path: Path) -> str:
        is_text = str(path).startswith(_TEXT)
        return str(path) if is_text else os.path.relpath(path.resolve(), self._folder)

    def _name_of(self, rules: UserRules) -> str:
        if rules.file.text is None:
            return self._name(Path(os.path.abspath(rules.file.path)))
        return f"{_TEXT}{', '.join(sorted(rules.program.outputs))}>"

    def _is_new(self, name: str, rules: UserRules, stored: dict[str, str]) -> bool:
        tables = owners.owned(self._connection, owners.RULES + name)
        is_whole = tables.keys() == set(rules.program.outputs)
        return not is_whole or json.dumps(rules.sources) != stored.get(name)

    def _check_names(self, name: str, rules: UserRules) -> list[str]:
        vanished, seen = [], set()
        for output in sorted(rules.program.outputs):
            holder = obstacle(self._connection, output, owners.RULES + name)
            other = freshness.maker_of(self._connection, output)
            if output.lower() in seen:
                holder = "another output, but for its case, which SQLite ignores"
            elif holder and other and not os.path.exists(self._folder / other):
                holder = None  # It was text, or else it was renamed, most likely.
                vanished.append(other)
            if holder:
                at = rules.program.relations[output].location
                raise RuleError(f"the name `{output}` is taken by {holder}; choose another", at)
            seen.add(output.lower())
        return list(dict.fromkeys(vanished))

    def _run_stored(self, name: str, sources: str) -> None:
        try:
            with unpacked(json.loads(sources)) as copy:
                self._run(name, load_stored_rules(copy), sources, is_stored=True)
        except DatalogError as error:
            self._fail(name, str(error))

    def _run(self, name: str, rules: UserRules, sources: str, is_stored: bool = False) -> None:
        connection = self._connection
        vanished = self._check_names(name, rules)
        owner, plan = owners.RULES + name, rules.plan(rules.program.outputs)
        check_inputs(connection, read := _own_inputs(rules), is_stored)
        inputs = json.dumps(freshness.digests(connection, read))
        with (
            evaluated(rules, plan, connection, self._settings) as results,
            schema.transaction(connection),
        ):
            for other in vanished:
                self._forget(other)
            with replacing_tables(connection, owner, plan.wanted):
                for output in plan.wanted:
                    result = results[output]
                    create = result._replace(name=output).create_table("main")
                    owners.add(connection, owner, output, create)
                    self.sizes[output] = connection.execute(
                        f"INSERT INTO main.{quote(output)} SELECT * FROM temp.{quote(result.name)}"
                    ).rowcount
            connection.execute(
                "INSERT INTO shaderfacts_rules (name, sources, inputs, is_current)"
                " VALUES (?1, ?2, ?3, 1)"
                " ON CONFLICT (name) DO UPDATE SET sources = ?2, inputs = ?3, is_current = 1",
                (name, sources, inputs),
            )

    def _count(self, rules: UserRules) -> None:
        for output in rules.program.outputs:
            count = self._connection.execute(f"SELECT count(*) FROM {quote(output)}")
            (self.sizes[output],) = count.fetchone()

    def _forget(self, name: str) -> bool:
        with replacing_tables(self._connection, owners.RULES + name):
            forget = "DELETE FROM shaderfacts_rules WHERE name = ?"
            return self._connection.execute(forget, (name,)).rowcount > 0


def _own_inputs(rules: UserRules) -> list[str]:
    """The tables and views that it reads, beside the library's relations."""
    inputs = rules.plan(rules.program.outputs).inputs
    return [name for name in inputs if not rules.is_from_library(name)]


def _in_order(needs: dict[str, set[str]]) -> list[str]:
    """Each after those that it needs, and otherwise as given. A circle is cut where it closes."""
    order: list[str] = []
    seen: set[str] = set()

    def visit(name: str) -> None:
        if name not in seen:
            seen.add(name)
            for needed in filter(needs[name].__contains__, needs):
                visit(needed)
            order.append(name)

    for name in needs:
        visit(name)
    return order
