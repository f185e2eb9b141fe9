"""The library's rules and each file of a user's, ready to prove things about a module."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ... import datalog
from ...datalog import Evaluator, Program, Prover
from ...datalog.check.program import select
from ...datalog.check.strata import dependencies
from ...datalog.errors import Location, unknown
from ...datalog.schema import Row
from .. import library
from ..database import schema
from ..derive import Wanted, derive
from ..errors import ShaderfactsError
from ..lint import FINDING
from ..user_rules.files import RuleSources, unpacked
from ..user_rules.loading import DEFAULT_LIMITS, load_rules
from .stored import Stored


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

    def _facts(self, evaluator: Evaluator, module: int | None) -> dict[str, list[Row]]:
        return self._stored.facts(evaluator, module)


class UserRuleSet(RuleSet):
    """It takes the library's public relations as given."""

    def defines(self, relation: str) -> bool:
        declared = self.program.relations.get(relation)
        if relation in library.public_relations():
            return bool(self.program.rules[relation])
        return declared is not None and not declared.is_input

    def _evaluator(self, wanted: list[str]) -> Evaluator:
        given = [name for name in self.program.relations if not self.defines(name)]
        return datalog.prepare(datalog.compile_plan(self.program, wanted, given))

    def _facts(self, evaluator: Evaluator, module: int | None) -> dict[str, list[Row]]:
        public, tables = library.public_relations(), self._stored.tables
        unstored = [name for name in evaluator.inputs if name in public and name not in tables]
        facts = self._stored.facts(evaluator, module)
        for name in evaluator.inputs:
            if name not in facts and name not in unstored:
                raise ShaderfactsError(f"the rules read the table `{name}`, which is gone")
        if unstored:
            below = Wanted(tuple(unstored), given=tuple(tables))
            (rows,) = derive(below, [(module or 0, self._stored.facts(below.evaluator(), module))])
            facts |= rows
        return facts


class RuleSets:
    """The given files come first, then those that the database holds, then the library."""

    def __init__(self, stored: Stored, files: Iterable[Path]) -> None:
        self._stored = stored
        self.library = RuleSet(stored, library.program(), f"{library.RULES.parent.parent}/")
        self._given = [
            UserRuleSet(stored, load_rules(path, [FINDING]).program, "") for path in files
        ]
        self._loaded: dict[str, RuleSet] = {}

    def home_of(self, relation: str) -> RuleSet:
        for rules in self._candidates(relation):
            if rules.defines(relation):
                return rules
        names = [name for rules in self._candidates("") for name in rules.program.relations]
        raise unknown("relation", relation, names, None)

    def maker_of(self, table: str) -> RuleSet | None:
        """The rules behind a relation that a user's rules take as given."""
        if table in library.public_relations():
            return self.library
        owner = schema.owner_of(self._stored.connection, table) or ""
        name = owner.partition(":")[2]
        return self._load(name) if name in self._kept else None

    def close(self) -> None:
        for rules in (self.library, *self._given, *self._loaded.values()):
            rules.close()

    def _candidates(self, relation: str) -> Iterator[RuleSet]:
        yield from self._given
        if maker := self.maker_of(relation):
            yield maker
        yield from map(self._load, self._kept)
        yield self.library

    @cached_property
    def _kept(self) -> dict[str, RuleSources]:
        rows = self._stored.rows("shaderfacts_rules", None, "name, sources")
        return {name: json.loads(sources) for name, sources in rows}

    def _load(self, name: str) -> RuleSet:
        """As they were when they ran, whatever has become of the files."""
        if name not in self._loaded:
            sources = self._kept[name]
            first = next(iter(sources))
            if _are_on_disk(sources):  # Then their checked program is in the cache.
                program, prefix = load_rules(Path(first)).program, ""
            else:
                with unpacked(sources) as copy:
                    program, prefix = load_rules(copy).program, str(copy).removesuffix(first)
            self._loaded[name] = UserRuleSet(self._stored, program, prefix)
        return self._loaded[name]


def _are_on_disk(sources: RuleSources) -> bool:
    with suppress(OSError, UnicodeDecodeError):
        return all(Path(path).read_text("utf-8-sig") == text for path, text in sources.items())
    return False
