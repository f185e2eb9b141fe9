"""The library's rules and each file of a user's, ready to prove things about a module."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ... import datalog
from ...datalog import Evaluator, Program, Prover, Query
from ...datalog.check.program import select
from ...datalog.check.strata import dependencies
from ...datalog.errors import Location, unknown
from ...ir_export.facts import Facts
from .. import library
from ..database import freshness, library_tables
from ..observer import Observer
from ..results.stored import Stored
from ..user_rules.evaluation import Settings, module_by_module, own_inputs
from ..user_rules.files import RuleFile, RuleSources, placed, unpacked
from ..user_rules.loading import DEFAULT_LIMITS, REQUESTS, UserRules, load_rules, load_stored_rules


class RuleSet:
    """The library. `prefix` is cut from the paths of its files when they are shown."""

    def __init__(self, stored: Stored, program: Program, prefix: str) -> None:
        self.program = program
        self._stored = stored
        self._prefix = prefix
        self._provers: dict[int | None, list[tuple[set[str], Prover]]] = {}

    def defines(self, relation: str) -> bool:
        return relation in self.program.relations

    def prover(self, relation: str, module: int | None, *, is_narrow: bool = False) -> Prover:
        """For one module, or with None for all. A narrow query gives an id among its arguments."""
        made = self._provers.setdefault(module, [])
        for answered, prover in made:
            if relation in answered:
                return prover
        evaluator = self._evaluator(self._needed(relation, is_narrow))
        facts = self._facts(evaluator, module)
        prover = Prover(self.program, evaluator, facts, limits=DEFAULT_LIMITS)
        made.append(({relation, *evaluator.tables}, prover))
        return prover

    def shown(self, location: Location) -> str:
        return f"{location.file.removeprefix(self._prefix)}:{location.line}"

    def description(self, relation: str) -> str:
        """Its `///` comment, or else the `//` lines above its declaration."""
        declared = self.program.relations[relation]
        if declared.doc:
            return declared.doc
        file, line, _ = declared.location
        above = self.program.sources[file].split("\n")[: line - 1]
        comment: list[str] = []
        while above and above[-1].lstrip().startswith("//"):
            comment.insert(0, above.pop().strip().lstrip("/"))
        return " ".join(comment)

    def close(self) -> None:
        for made in self._provers.values():
            for _, prover in made:
                prover.close()

    def _needed(self, relation: str, is_narrow: bool) -> list[str]:
        """One row of a dense relation, such as `dominates`, is matched without deriving all."""
        program = self.program
        rules = [flat for rule in program.rules[relation] for flat in program.lowered[rule]]
        below = dependencies(rules)
        if relation in program.inlined:
            return below
        declared = program.relations[relation]
        if not is_narrow or declared.is_input or declared.is_output:
            return [relation]
        return [relation] if relation in select(program, below, None).rules else below

    def _evaluator(self, wanted: list[str]) -> Evaluator:
        return datalog.cached_evaluator([library.RULES], wanted)

    def _facts(self, evaluator: Evaluator, module: int | None) -> Facts:
        return self._stored.facts(self._stored.tables.keys() & evaluator.inputs, module)


class UserRuleSet(RuleSet):
    """It takes the library's public relations as given."""

    def __init__(self, stored: Stored, rules: UserRules, prefix: str = "") -> None:
        super().__init__(stored, rules.program, prefix)
        self.rules = rules

    def defines(self, relation: str) -> bool:
        return relation in self.program.relations and not self.rules.is_given(relation)

    def is_request(self, relation: str) -> bool:
        return relation in self.rules.requests

    def first_module_with(self, query: Query) -> int | None:
        connection, settings = self._stored.connection, Settings(Observer())
        for module, facts in module_by_module(self.rules, [query.relation], connection, settings):
            for row in facts[query.relation]:
                if all(given in (None, v) for given, v in zip(query.pattern, row, strict=True)):
                    return module
        return None

    def _evaluator(self, wanted: list[str]) -> Evaluator:
        return datalog.prepare(self.rules.plan(wanted))

    def _facts(self, evaluator: Evaluator, module: int | None) -> Facts:
        ours = filter(self.rules.is_from_library, evaluator.inputs)
        own = own_inputs(self.rules, evaluator, self._stored.connection)
        return self._stored.facts(ours, module) | own


class RuleSets:
    """The given files come first, then those that the database holds, then the library."""

    def __init__(self, stored: Stored, files: Iterable[RuleFile]) -> None:
        self._stored = stored
        self._given = [UserRuleSet(stored, load_rules(file)) for file in files]
        self._loaded: dict[str, RuleSet] = {}

    @cached_property
    def library(self) -> RuleSet:
        return RuleSet(self._stored, library.program(), f"{library.RULES.parent.parent}/")

    def library_name(self, relation: str) -> str:
        """How a question names the library's relation."""
        stored = self._stored_with(relation)
        return library.QUALIFIER * any(rules.defines(relation) for rules in stored) + relation

    def homes_of(self, relation: str) -> list[RuleSet]:
        """Those that define it. Several may derive a request; of other names, the first wins."""
        if relation.startswith(library.QUALIFIER):
            relation = relation.removeprefix(library.QUALIFIER)
            searches: list[Iterable[RuleSet]] = [[self.library]]
        else:
            likely = [*self._given, *self._stored_with(relation), self.library]
            searches = [likely, map(self._load, self._kept)]
        names: list[str] = []
        for candidates in map(list, searches):
            if homes := [rules for rules in candidates if rules.defines(relation)]:
                return homes if relation in REQUESTS else homes[:1]
            names += [name for rules in candidates for name in rules.program.relations]
        raise unknown("relation", relation, names, None)

    def maker_of(self, reader: RuleSet, relation: str) -> RuleSet | None:
        """The rules behind a relation that `reader` names; None for a plain table."""
        if not isinstance(reader, UserRuleSet) or reader.defines(relation):
            return reader
        if reader.rules.is_from_library(relation):
            return self.library
        name = freshness.maker_of(self._stored.connection, relation)
        maker = self._load(name) if name else None
        return maker if maker and maker.defines(relation) else None

    def table_of(self, rules: RuleSet, relation: str) -> str | None:
        """The table that holds what `rules` derive of it."""
        connection = self._stored.connection
        if rules is self.library:
            is_stored = relation in self._stored.tables
            return library_tables.name_of(connection, relation) if is_stored else None
        is_made = rules is self._loaded.get(freshness.maker_of(connection, relation) or "")
        return relation if is_made and rules.program.relations[relation].is_output else None

    def close(self) -> None:
        for rules in (self.library, *self._given, *self._loaded.values()):
            rules.close()

    @cached_property
    def _kept(self) -> dict[str, RuleSources]:
        rows = self._stored.select("SELECT name, sources FROM shaderfacts_rules")
        return {name: json.loads(sources) for name, sources in rows}

    def _stored_with(self, relation: str) -> list[RuleSet]:
        """The stored files that seem to define it, first that whose table it is."""
        declaring = "" if relation in REQUESTS else r"\.decl\s+(\w+\s*,\s*)*"
        pattern = re.compile(rf"{declaring}\b{re.escape(relation)}\b")
        maker = freshness.maker_of(self._stored.connection, relation)
        return [
            self._load(name)
            for name in sorted(self._kept, key=lambda name: name != maker)
            if name == maker or any(map(pattern.search, filter(None, self._kept[name].values())))
        ]

    def _load(self, name: str) -> RuleSet:
        """As they were when they ran, whatever has become of the files."""
        if name not in self._loaded:
            sources = self._kept[name]
            if _are_on_disk(sources):  # Then their checked program is in the cache.
                self._loaded[name] = UserRuleSet(self._stored, load_stored_rules(placed(sources)))
            else:
                with unpacked(sources) as copy:
                    prefix = str(copy).removesuffix(next(iter(sources)))
                    self._loaded[name] = UserRuleSet(self._stored, load_stored_rules(copy), prefix)
        return self._loaded[name]


def _are_on_disk(sources: RuleSources) -> bool:
    with suppress(OSError, UnicodeDecodeError):
        texts = [(Path(path), text) for path, text in sources.items() if text is not None]
        return all(path.read_text("utf-8-sig") == text for path, text in texts)
    return False
