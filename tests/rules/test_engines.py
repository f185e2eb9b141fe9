"""The shipped rules give the same rows on every engine."""

import shutil
import subprocess

import pytest
from module_facts import compiled, facts_of
from shader_tools import CASES

from shaderfacts import datalog
from shaderfacts.analyses.library import RULES
from shaderfacts.datalog.engines.souffle.evaluator import options
from shaderfacts.datalog.files.reading import read_facts
from shaderfacts.datalog.files.writing import write_facts

needs_souffle = pytest.mark.skipif(not shutil.which("souffle"), reason="souffle is not on PATH")


def stored_rows(facts, engine):
    program = datalog.cached_program([RULES])
    derived = datalog.derive(program, program.outputs, facts, engine)
    return {name: set(rows) for name, rows in derived.items()}


@needs_souffle
def test_souffle_runs_the_files_unchanged(tmp_path):
    facts = facts_of(map(compiled, sorted(CASES.iterdir())))
    relations = datalog.cached_program([RULES]).relations
    for name, relation in relations.items():
        if relation.is_input:
            write_facts(tmp_path / f"{name}.facts", relation, facts[name], {})
    command = ["souffle", *options(needs_checking=True), "-F", tmp_path, "-D", tmp_path, RULES]
    subprocess.run(command, check=True)
    expected = stored_rows(facts, "sqlite")
    assert expected["dead_write"] and expected["loop"]
    for name, rows in expected.items():
        assert set(read_facts(tmp_path / f"{name}.csv", relations[name], {})) == rows, name


@needs_souffle
def test_the_souffle_engine_agrees():
    facts = facts_of(map(compiled, sorted(CASES.iterdir())))
    assert stored_rows(facts, "souffle") == stored_rows(facts, "sqlite")


def test_pydatalog_agrees_on_a_small_module():
    facts = facts_of([compiled(CASES / "both_branches_overwrite_element.comp")])
    expected = stored_rows(facts, "sqlite")
    assert expected["dead_write"]
    assert stored_rows(facts, "pydatalog") == expected
