"""Runs rules on shaders, and finds the rows that are missing and those that are unexpected."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ...datalog.errors import RuleError, unknown
from ...datalog.schema import Row
from ...ir_export.facts import Facts
from ..analyze import analyze
from ..batches.limits import Resources
from ..database.connection import open_for_reading
from ..errors import ShaderfactsError
from ..lint import FINDING
from ..results.labels import Labels
from ..results.stored import Stored
from ..sources.flags import Flags
from ..sources.inputs import StrPath
from ..user_rules.evaluation import Settings, library_rows, module_by_module, module_ids
from ..user_rules.files import RuleFile
from ..user_rules.loading import UserRules, load_rules
from .comments import Expectation, read_expectations
from .subjects import Subject, has_checks, key_of, matcher, subjects_of

_NOTHING = "nothing"
_MOST_INSTEAD = 3

#: The id of a file and a line in it; None for a row that has none.
_Line = tuple[int, int] | None


class Verdict(NamedTuple):
    modules: int
    expectations: int
    #: One line for each row that is missing or unexpected.
    mismatches: list[str]
    #: One line for each input that failed.
    failures: list[str]


class _Found(NamedTuple):
    subject: Subject
    row: Row
    line: _Line
    matches: bool

    @property
    def key(self) -> tuple[bool, str, Row]:
        return self.subject.is_own, self.subject.relation.name, self.row


def run_tests(
    file: RuleFile,
    inputs: Sequence[StrPath],
    flags: Flags,
    resources: Resources,
    settings: Settings,
) -> Verdict:
    rules = load_rules(file, settings.observer)
    rules.plan_without_database([*rules.program.outputs, *rules.requests], "test")
    with TemporaryDirectory(prefix="shaderfacts-") as folder:
        db = Path(folder, "test.db")
        summary = analyze(inputs, db, flags=flags, resources=resources, observer=settings.observer)
        with closing(open_for_reading(db)) as connection:
            test = _Test(rules, Stored(connection), settings)
            count = sum(map(len, test.expectations.values()))
            if not count and not summary.failures:
                raise ShaderfactsError(
                    "the shaders have no `expect:` comment, so nothing is tested;"
                    " write `// expect: nothing` in one that should give no row"
                )
            mismatches = list(dict.fromkeys(test.mismatches()))
    return Verdict(summary.modules - len(summary.failures), count, mismatches, summary.failures)


class _Test:
    def __init__(self, rules: UserRules, stored: Stored, settings: Settings) -> None:
        self._rules, self._stored, self._settings = rules, stored, settings
        self._labels = Labels(stored, with_ids=False)
        #: By module, each with the id of its file.
        self.expectations = {
            module: [
                (file, expectation)
                for file, _, text in stored.rows("source_file", module)
                for expectation in read_expectations(text)
            ]
            for module in module_ids(stored.connection)
        }
        self._subjects: dict[str, list[Subject]] = {}
        for rank in subjects_of(rules):
            keys = {key_of(subject.name) for subject in rank} - self._subjects.keys()
            self._subjects |= {k: [s for s in rank if key_of(s.name) == k] for k in keys}

    def mismatches(self) -> Iterator[str]:
        rules, connection = self._rules, self._stored.connection
        keys = {key_of(each.name) for found in self.expectations.values() for _, each in found}
        named = [subject for key in keys for subject in self._subjects.get(key, ())]
        own = {subject.relation.name for subject in named if subject.is_own}
        # The outputs of a file of checks or rewrites may be only steps on its way.
        whole = [name for name in rules.program.outputs if name in own or not rules.requests]
        whole = list(dict.fromkeys([*rules.requests, *whole]))
        rules.plan_without_database(own, "test")
        results = dict(module_by_module(rules, {*own, *whole}, connection, self._settings))
        self._add_computed_checks(results)
        ours = sorted({subject.relation.name for subject in named if not subject.is_own})
        given = library_rows(connection, ours, [*results], Settings(self._settings.observer))
        for (module, facts), library_facts in zip(results.items(), given, strict=True):
            found = self._in_module(module, {True: facts, False: library_facts}, whole)
            for line, text in sorted(found, key=lambda each: each[0] or (0, 0)):
                yield f"{self._labels.place(module, line)}: {text}"

    def _add_computed_checks(self, results: dict[int, Facts]) -> None:
        for facts in results.values() if has_checks(self._rules) else ():
            for _, check, _ in facts[FINDING]:
                subject = Subject(self._rules.program.relations[FINDING], True, check)
                self._subjects.setdefault(key_of(check), [subject])

    def _in_module(
        self, module: int, facts: dict[bool, Facts], whole: list[str]
    ) -> Iterator[tuple[_Line, str]]:
        """`facts` has the rules' own rows and the library's. Each of `whole` must be expected."""
        labels, relations = self._labels, self._rules.program.relations
        expected: set[tuple[bool, str, Row]] = set()
        for file, expectation in self.expectations[module]:
            line = file, expectation.line
            try:
                is_negated, near = self._spoken_of(module, line, expectation, facts)
            except RuleError as error:
                raise ShaderfactsError(f"{labels.place(module, line)}: {error.message}") from None
            matched = [each for each in near if each.matches and (each.line or is_negated)]
            # Of the rows that have no line, a comment stands for one.
            spare = [each for each in near if each.matches and each.key not in expected]
            matched = matched or spare[:1]
            expected.update(each.key for each in matched)
            if is_negated:
                yield from ((e.line, f"unexpected {self._shown(e)}") for e in matched)
            elif not matched:
                untold = [e for e in near if not (e.subject.is_own and e.key[1] in whole)]
                instead = (f"; found {self._shown(each)}" for each in untold[:_MOST_INSTEAD])
                yield line, f"missing {expectation.text}{''.join(instead)}"
        for name in whole:
            for row in (row for row in facts[True][name] if (True, name, row) not in expected):
                text = labels.statement(relations[name], row)
                yield labels.line(module, row), f"unexpected {text}"

    def _shown(self, found: _Found) -> str:
        return self._labels.statement(found.subject.relation, found.row)

    def _spoken_of(
        self, module: int, line: _Line, expectation: Expectation, facts: dict[bool, Facts]
    ) -> tuple[bool, list[_Found]]:
        """Whether none may match; and its subject's rows at its place."""
        key = key_of(expectation.name)
        if key not in self._subjects:
            if expectation.text.lower() == _NOTHING and self._gives_something():
                return True, []  # Any row is unexpected as it is.
            raise self._unknown(expectation)
        subjects, source = self._subjects[key], self._stored.source(module)
        is_plain = all(c.primitive != "symbol" for s in subjects for c in s.relation.columns)
        if is_plain and expectation.rest == "unknown" and not expectation.is_negated:
            expectation = expectation._replace(is_negated=True, rest="")
        # A check may have the name of the relation that it reports, and then the text is its own.
        is_check = any(subject.check for subject in subjects)
        near = []
        for subject in subjects:
            told = expectation._replace(rest="") if is_check and not subject.check else expectation
            matches = matcher(subject, told, source)
            near += [
                _Found(subject, row, self._labels.line(module, row), matches(row))
                for row in facts[subject.is_own][subject.relation.name]
                if subject.check in (None, *row[1:2])
            ]
        if not expectation.is_negated:
            return False, [each for each in near if each.line in (line, None)]
        return True, [each for each in near if each.line == line or expectation.is_alone]

    def _gives_something(self) -> bool:
        return bool(self._rules.program.outputs or self._rules.requests)

    def _unknown(self, expectation: Expectation) -> RuleError:
        if not expectation.name:
            return RuleError("`expect:` needs the name of a relation or a check after it")
        if expectation.text.lower() == _NOTHING:
            return RuleError(f"{self._rules.file} has no output, so `{_NOTHING}` cannot fail")
        return unknown("relation or check", expectation.name, [*self._subjects, _NOTHING], None)
