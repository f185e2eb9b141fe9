"""Runs a user's rules on a database that is already there."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ..datalog.engines.watch import Limits, Profile
from ..datalog.tables import one_state
from .database.given import GivenDatabase, path_of
from .derive import check_engine
from .observer import Observer
from .results.labels import Labels
from .results.stored import Stored
from .results.upgrade import opened_whole
from .sources.inputs import StrPath
from .user_rules.evaluation import Settings, module_by_module
from .user_rules.files import RuleFile, rule_file
from .user_rules.loading import DEFAULT_LIMITS, UserRules, load_rules
from .user_rules.tables import RuleTables


def run_rules(
    rules: StrPath | bytes,
    db: GivenDatabase,
    *,
    include_dirs: Iterable[StrPath] = (),
    engine: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    profile: Profile | None = None,
    observer: Observer | None = None,
) -> dict[str, int]:
    """Make a table of each output of `rules`, a file or its text; return their numbers of rows.

    The database keeps the rules, and `analyze` runs them again whenever its modules change.
    Findings and rewrites are counted too, and the observer hears of each.
    """
    settings = Settings(observer or Observer(), engine, limits, profile)
    return run_on_database(rule_file(rules, include_dirs), db, settings, settings.observer.message)


def run_on_database(
    file: RuleFile, db: GivenDatabase, settings: Settings, show: Callable[[str], None]
) -> dict[str, int]:
    check_engine(settings.engine, settings.observer)
    rules = load_rules(file, settings.observer)
    with opened_whole(db, settings.observer) as connection:
        tables = RuleTables(connection, Path(path_of(db)), settings)
        if rules.requests and not rules.program.outputs:
            tables.forget_if_stored(rules)
            tables.refresh([])
        else:
            tables.refresh([rules], force=True)
        sizes = {name: tables.sizes[name] for name in sorted(rules.program.outputs)}
        with one_state(connection):
            return _show_requests(rules, Stored(connection), settings, show) | sizes


def _show_requests(
    rules: UserRules, stored: Stored, settings: Settings, show: Callable[[str], None]
) -> dict[str, int]:
    """What `lint` would report, and what `optimize` would be asked to do."""
    sizes = dict.fromkeys(rules.requests, 0)
    if not sizes:
        return sizes
    labels = Labels(stored, with_ids=False)
    for module, facts in module_by_module(rules, rules.requests, stored.connection, settings):
        for name, rows in facts.items():
            sizes[name] += len(rows)
            for row in rows:
                text = labels.statement(rules.program.relations[name], row)
                show(f"{labels.place(module, labels.line(module, row))}: {text}")
    return sizes


def forget_rules(rules: StrPath, db: StrPath, *, observer: Observer | None = None) -> list[str]:
    """Remove the file's rules and their tables from the database; return the tables' names."""
    observer = observer or Observer()
    with opened_whole(db, observer) as connection:
        tables = RuleTables(connection, Path(db), Settings(observer))
        dropped = tables.forget(Path(rules))
        tables.refresh([])
        return dropped
