"""The shipped rules give the same rows on every engine, and by their short cuts as without."""

import shutil
import subprocess
from collections import defaultdict

import pytest
from differential.forms import build
from differential.shaders import random_shader
from shader_tools import CASES

from shaderfacts import datalog
from shaderfacts.analyses.library import RULES
from shaderfacts.datalog.engines.souffle.evaluator import options
from shaderfacts.datalog.files.reading import read_facts
from shaderfacts.datalog.files.writing import write_facts
from shaderfacts.ir_export.facts import module_id
from shaderfacts.ir_export.spirv import export_spirv

needs_souffle = pytest.mark.skipif(not shutil.which("souffle"), reason="souffle is not on PATH")


def facts_of(modules):
    facts = defaultdict(list)
    for number, module in enumerate(modules, 1):
        for name, rows in export_spirv(module, module_id(number)).facts.items():
            facts[name] += rows
    return facts


def compiled(case):
    if case.suffix == ".spvasm":
        command = ["spirv-as", case, "-o", "-"]
    else:
        command = ["glslangValidator", "--quiet", "--target-env", "vulkan1.2", case]
        command += ["-o", "/dev/stdout"]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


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


def test_sparse_liveness_finds_the_writes_that_liveness_at_every_block_does():
    shaders = map(random_shader, range(8))
    facts = facts_of(build(shader.source(), shader.stage, shader.form) for shader in shaders)
    wanted = ["liveness.settled", "liveness.live_after", "all_liveness.live_after"]
    rows = datalog.derive(datalog.cached_program([RULES]), wanted, facts)
    settled, sparse, dense = ({row[-1] for row in rows[name]} for name in wanted)
    calls = {call for call, _ in facts["call"]}
    assert settled and sparse - settled
    assert (settled | sparse) - calls == dense - calls
