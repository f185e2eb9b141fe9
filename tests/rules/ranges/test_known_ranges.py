"""The bounds that the comments in known.comp give, in variables and in SSA form alike."""

import re
import subprocess
from pathlib import Path

import pytest
from module_facts import facts_of
from shader_tools import analysed

from shaderfacts import datalog
from shaderfacts.analyses.library import RULES

SHADER = Path(__file__).with_name("known.comp")
LABELS = {
    number: (int(found[1]), int(found[2])) if found[1] else None
    for number, line in enumerate(SHADER.read_text().splitlines(), 1)
    if (found := re.search(r"// (?:(-?\d+)\.\.(\d+)|any)$", line))
}
STORED = """
    SELECT source_line.line, low, high, zeros, ones FROM modules
    JOIN store ON store BETWEEN modules.id AND last_id
    JOIN name ON name.id = deref AND name.name GLOB '*results_*'
    JOIN source_line ON source_line.id = store
    LEFT JOIN value_ranges AS ranges ON ranges.value = store.value
    LEFT JOIN known_bits ON known_bits.value = store.value
    WHERE modules.module GLOB ?"""


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranges")
    raw, ssa = folder / "raw.spv", folder / "ssa.spv"
    subprocess.run(["glslangValidator", "--quiet", "-V", "-g", SHADER, "-o", raw], check=True)
    subprocess.run(["spirv-opt", "--ssa-rewrite", raw, "-o", ssa], check=True)
    return {module.name: module.read_bytes() for module in (raw, ssa)}


@pytest.fixture(scope="module")
def db(tmp_path_factory, modules):
    return analysed(tmp_path_factory.mktemp("analysed"), modules)


def line_of(text):
    lines = enumerate(SHADER.read_text().splitlines(), 1)
    return next(number for number, line in lines if text in line)


@pytest.mark.parametrize("form", ["raw", "ssa"])
def test_bounds(db, form):
    rows = db.execute(STORED, [f"*/{form}.spv"])
    found = {line: None if low is None else (low, high) for line, low, high, _, _ in rows}
    assert found == LABELS


def test_known_bits(db):
    bits = {line: (zeros, ones) for line, _, _, zeros, ones in db.execute(STORED, ["*/raw.spv"])}
    assert bits[line_of("m & 0xf0u")] == (0xFFFFFF0F, 0)
    assert bits[line_of("<< 2 | 1u")] == (0xFFFFFFF2, 1)
    assert bits[line_of("i += 4")] == (0xFFFFFFF0, 3)
    assert bits[line_of("m >> 28")] == (None, None)


def test_a_guard_tells_of_a_use_in_ssa_form(db):
    rows = db.execute(
        """SELECT unsigned_low, unsigned_high FROM modules
        JOIN guarded_range ON value BETWEEN modules.id AND last_id
        JOIN instruction USING (block) JOIN source_line ON source_line.id = instruction
        WHERE module GLOB '*/ssa.spv' AND line = ? AND op = 'iadd'""",
        [line_of("x + 1u; // 1..10")],
    )
    assert rows.fetchall() == [(0, 9)]


def test_the_view_names_a_counter_and_gives_its_line(db):
    rows = db.execute(
        """SELECT low, high FROM value_ranges
        WHERE module GLOB '*/raw.spv' AND name = 'i' AND line = ?""",
        [line_of("i += 4")],
    )
    assert set(rows) == {(0, 16), (0, 12), (4, 16)}


def test_widening_gives_the_same_rows_on_sqlite(modules):
    program, facts = datalog.cached_program([RULES]), facts_of([modules["ssa.spv"]])
    wanted = ["value_range", "known_bits", "guarded_range"]
    first, second = (datalog.derive(program, wanted, facts, one) for one in (None, "sqlite"))
    assert all(first[name] and set(first[name]) == set(second[name]) for name in wanted)
