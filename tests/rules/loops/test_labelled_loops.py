"""Shaders whose comments say what holds of their loops, in variables and in SSA form alike."""

import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from loop_forms import FORMS, in_both_forms, rows
from shader_tools import CASES, analysed

import shaderfacts

OWN = {file.name: file.read_text() for file in Path(__file__).with_name("cases").iterdir()}
SHARED = {file.name: file.read_text() for file in CASES.iterdir() if file.suffix != ".spvasm"}
SOURCES = OWN | {name: text for name, text in SHARED.items() if "expect: trip-count" in text}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return in_both_forms(tmp_path_factory.mktemp("loops"), SOURCES)


def labels(name, pattern):
    """The match of `pattern` in each line's expectation, by line."""
    lines = enumerate(SOURCES[name].splitlines(), 1)
    found = {number: re.search(f"expect: .*?{pattern}", line) for number, line in lines}
    found = {number: match for number, match in found.items() if match}
    assert found
    return found


def stored_values(db, name):
    """The value of the last store on each line of the raw form."""
    return dict(
        db.execute(
            """SELECT line, value FROM modules JOIN store ON store BETWEEN modules.id AND last_id
            JOIN source_line ON source_line.id = store WHERE module GLOB ? ORDER BY store""",
            [f"*/raw-{name}.spv"],
        )
    )


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", sorted(n for n in SOURCES if "trip-count" in SOURCES[n]))
def test_trip_counts(db, name, form):
    loops = {row["line"]: row for row in rows(db, "loops", form, name)}
    found, wanted = {}, {}
    for line, label in labels(name, r"(trip-count|at-most|no) (\w+)").items():
        found[line] = (loops[line]["trip_count"], loops[line]["max_trip_count"])
        if label[2] == "unknown":
            wanted[line] = (None, found[line][1])
        else:
            most = None if label[1] == "no" else int(label[2])
            wanted[line] = (most if label[1] == "trip-count" else None, most)
    assert found == wanted


@pytest.mark.parametrize("form", FORMS)
def test_terminators(db, form):
    loops = {row["line"]: row["loop"] for row in rows(db, "loops", form, "terminators.frag")}
    kinds = "SELECT kind FROM terminator WHERE loop = ? ORDER BY block"
    wanted = {line: label[1] for line, label in labels("terminators.frag", "exits (.*)").items()}
    found = {line: " ".join(k for (k,) in db.execute(kinds, [loops[line]])) for line in wanted}
    assert found == wanted


@pytest.mark.parametrize("form", FORMS)
def test_nesting(db, form):
    loops = rows(db, "loops", form, "nested_and_triangular_loops.comp")
    lines = {row["loop"]: row["line"] for row in loops}
    found = [(row["line"], row["depth"], lines.get(row["parent"])) for row in loops]
    assert found == [(9, 1, None), (10, 2, 9), (14, 1, None), (15, 2, 14), (18, 2, 14)]


@pytest.mark.parametrize("form", FORMS)
def test_invariants(db, form):
    name = "invariants.frag"
    # The stored value is the last that its line computes, in either form.
    last_values = """SELECT line, max(instruction), block FROM modules
        JOIN instruction ON instruction BETWEEN modules.id AND last_id
        JOIN source_line ON source_line.id = instruction
        WHERE module GLOB ? AND type != 0 AND op != 'phi' GROUP BY line"""
    listed = {(row["loop"], row["value"]): row for row in rows(db, "invariants", form, name)}
    wanted = {line: label[1] for line, label in labels(name, r"(\w.*)").items()}
    found = {}
    for line, value, block in db.execute(last_values, [f"*/{form}-{name}.spv"]).fetchall():
        around = db.execute("SELECT loop FROM in_loop WHERE block = ? ORDER BY -loop", [block])
        verdicts = [listed.get((loop, value)) for (loop,) in around]
        words = [("invariant", "hoistable")[v["hoistable"]] if v else "varies" for v in verdicts]
        if line in wanted:
            found[line] = " ".join(words)
    assert found == wanted


def test_invariants_have_names_and_include_values_from_outside(db):
    listed = rows(db, "invariants", "raw", "invariants.frag")
    assert {"product", "a", "p.a"} <= {row["name"] for row in listed if row["in_loop"]}
    assert "SCALE" in {row["name"] for row in listed if not row["in_loop"]}


def test_induction_variables(db):
    name = "induction_variables.comp"
    listed, lines = rows(db, "induction_variables", "raw", name), SOURCES[name].splitlines()
    found, wanted = {}, {}
    for line, label in labels(name, r"(not )?induction ?(\w*)(.*)").items():
        variable = re.search(r"(\w+) =", lines[line - 1])[1]
        columns = dict(re.findall(r"(\w+)=(.*?)(?= \w+=|$)", label[3])) | {"kind": label[2]}
        wanted[variable] = [] if label[1] else [columns]
        found[variable] = [
            {column: str(row[column]) for column in columns}
            for row in listed
            if row["name"] == variable and (row["kind"] == "basic" or row["line"] == line)
        ]
    assert found == wanted


def test_a_constant_step_is_a_number_though_the_start_is_a_formula(db):
    listed = rows(db, "induction_variables", "raw", "induction_variables.comp")
    (shifted,) = [row for row in listed if row["name"] == "shifted"]
    assert (shifted["start"], shifted["step"]) == ("2 + first", 1)


def test_a_float_step_keeps_all_its_digits(tmp_path):
    source = """#version 450
        layout(binding = 0) buffer B { float x; };
        void main() { for (float f = 0.0; f < x; f += 1.1) x -= f; }"""
    with closing(analysed(tmp_path, {"a.comp": source})) as db:
        steps = db.execute("SELECT step FROM induction_variables WHERE kind = 'basic'").fetchall()
    assert steps == [(1.100000023841858,)]


def test_induction_variables_are_the_same_in_ssa_form(db):
    def described(form):
        # Names are lost with the variables.
        return sorted(
            repr([row[key] for key in ("kind", "line", "component", "op")])
            + repr([row[key] for key in ("start", "step") if not isinstance(row[key], str)])
            for row in rows(db, "induction_variables", form, "induction_variables.comp")
        )

    assert described("ssa") == described("raw") != []


def test_phis(db):
    name = "phis_and_copies.comp"
    loops = {row["line"]: row["loop"] for row in rows(db, "loops", "raw", name)}
    phis = """SELECT name FROM placed_phi JOIN name ON id = cell
        WHERE block = ? AND phi NOT IN (SELECT value FROM copy_source) ORDER BY name"""
    wanted = {line: label[1] for line, label in labels(name, "phis (.*)").items()}
    assert {n: " ".join(p for (p,) in db.execute(phis, [loops[n]])) for n in wanted} == wanted


def test_copies(db):
    name = "phis_and_copies.comp"
    values = stored_values(db, name)
    variables = {values[8]: "first", values[9]: "second"}
    origin = "SELECT source, source_component FROM copy_source WHERE value = ?"
    found, wanted = {}, {}
    for line, label in labels(name, r"(?:not copy|copy (.*))").items():
        sources = db.execute(origin, [values[line]])
        found[line] = [f"{variables[v]} {at}" for v, at in sources if v in variables]
        wanted[line] = [label[1]] if label[1] else []
    assert found == wanted


@pytest.mark.skipif(not shutil.which("souffle"), reason="souffle is not on PATH")
def test_souffle_derives_the_same(tmp_path):
    files = sorted(Path(__file__).with_name("cases").iterdir())
    tables = ["trip_count", "max_trip_count", "terminator", "invariant", "hoistable"]
    tables += ["induction_variable", "induction_step", "induction_family"]

    def derived(engine):
        path, one_process = tmp_path / f"{engine}.db", shaderfacts.Resources(jobs=1)
        shaderfacts.analyze(files, path, engine=engine, resources=one_process)
        db = shaderfacts.open_database(path)
        return {table: set(db.execute(f"SELECT * FROM {table}")) for table in tables}

    assert derived("souffle") == derived("sqlite")
