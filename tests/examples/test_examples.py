"""Each example, on shaders whose answers are known."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from rewriter.rewriting import Code, glsl
from shader_tools import ROOT

import shaderfacts

EXAMPLES = ROOT / "examples"
SHADERS = Path(__file__).parent.resolve() / "shaders"


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    path = tmp_path_factory.mktemp("examples") / "shaders.db"
    assert not shaderfacts.analyze([SHADERS, EXAMPLES / "blur.comp"], path).failures
    return path


def select(database, sql, *parameters):
    with closing(shaderfacts.open_database(database)) as db:
        return sorted(db.execute(sql, parameters))


def test_divergent_samples(cli):
    ran = cli("test", EXAMPLES / "divergent_samples.dl", SHADERS, "-j", 1)
    assert ran.status == 0, ran.out + ran.err


def test_divergent_samples_on_exported_facts(cli, database):
    rules = EXAMPLES / "divergent_samples.dl"
    cli("export", database, "-o", "facts")
    assert cli("run", rules, "-F", "facts").status == 0
    exported = Path("divergent_sample.csv").read_text().split()
    assert shaderfacts.run_rules(rules, database) == {"divergent_sample": len(exported)}
    assert select(database, "select * from divergent_sample") == [(int(n),) for n in exported] != []


def test_unused_bindings(database):
    shaderfacts.run_rules(EXAMPLES / "unused_bindings.dl", database)
    sql = """
        select module, descriptor_set, binding
        from unused_binding join instructions on id = variable
    """
    module = str(SHADERS / "resources.comp")
    assert select(database, sql) == [(module, 1, 0), (module, 1, 1)]


def test_dynamic_arrays(database):
    shaderfacts.run_rules(EXAMPLES / "dynamic_arrays.dl", database)
    sql = "select name, length, words from dynamic_array join instructions on id = array"
    assert select(database, sql) == [("history", 3, 12), ("table", 4, 4), ("weights", 4, 4)]


def test_calls_in_loops(database):
    subprocess.run([sys.executable, EXAMPLES / "calls_in_loops.py", database], check=True)
    sql = """
        select name, (select line from loops where loops.loop = runs_in_loop.loop)
        from runs_in_loop join name on id = function
    """
    assert select(database, sql) == [("leaf", 11), ("middle", 11)]


def test_the_blur_has_what_the_demo_shows(database):
    def of_blur(columns, view):
        return select(database, f"select {columns} from {view} where module like '%blur.comp'")

    assert of_blur("line, target, reason", "dead_writes") == [(13, "colour", "overwritten")]
    assert of_blur("line, trip_count", "loops") == [(16, 9)]
    assert (18,) in of_blur("coalesce(line, 0)", "invariants")
    assert ("tap", "basic") in of_blur("coalesce(name, ''), kind", "induction_variables")


def test_peephole(tmp_path):
    before = tmp_path / "before.spv"
    subprocess.run(["glslangValidator", "-V", SHADERS / "peephole.comp", "-o", before], check=True)
    after = tmp_path / "after.spv"
    after.write_bytes(
        shaderfacts.optimize(before.read_bytes(), rules=[EXAMPLES / "peephole.dl"], validate=True)
    )
    shaderfacts.analyze(after, tmp_path / "after.db")
    sql = """
        select store, target.name, op, source.name from store
        join name as target on target.id = store.deref
        join instruction on instruction = store.value
        left join load on load = store.value left join name as source on source.id = load.deref
    """
    assert [row[1:] for row in select(tmp_path / "after.db", sql)] == [
        ("vectors[0]", "fmul", None),
        ("vectors[1]", "pow", None),
        ("floats[0]", "fmul", None),
        ("floats[1]", "pow", None),
        ("integers[0]", "load", "integers[1]"),
        ("integers[1]", "load", "integers[0]"),
        ("integers[2]", "isub", None),
    ]


def test_the_readme_opens_with_what_lint_prints():
    command, printed = (ROOT / "README.md").read_text().split("$ ")[1].split("\n", 1)
    done = subprocess.run(command.split(), cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == printed.split("```")[0]


def test_reciprocal():
    data = glsl("r.x = u.x / 4.0; r.v = u.v / 8.0; r.y = u.x / u.y;")
    code = Code(shaderfacts.optimize(data, rules=EXAMPLES / "reciprocal.dl", prove=True))
    assert (code.count("FMul"), code.count("FDiv")) == (2, 1)
