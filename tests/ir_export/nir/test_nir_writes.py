"""Dead writes in NIR, in both syntaxes."""

import re

import pytest
from nir_text import older, rows, shader
from shader_tools import analysed
from write_cases import CASES, keep

OLD_REGISTERS = older(
    shader(f"""
    decl_reg vec4 32 r0
    decl_reg vec1 32 r1[4]
    r0.xz = mov %920  // overwritten
    r0.x = fadd %910, %911
    r0.yzw = vec4 %910, %910, %911, %911
    r1[2] = mov r0.y
    32 %1 = mov r1[1 + %910]
    r1[0 + %911] = mov %1  // never_read
    {keep("%1")}""")
)
FILES = {f"{name}.nir": text for name, text in CASES.items()}
FILES |= {f"{name}.old.nir": older(text) for name, text in CASES.items()}
FILES["old_registers.nir"] = OLD_REGISTERS
LABEL = re.compile(r"(?://|/\*) (overwritten|never_read|self_copy)")


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return analysed(tmp_path_factory.mktemp("writes"), FILES)


@pytest.mark.parametrize("name", FILES)
def test_the_labelled_writes_are_dead_and_no_others(db, name):
    lines = enumerate(FILES[name].splitlines(), 1)
    labelled = [(number, found[1]) for number, line in lines if (found := LABEL.search(line))]
    found = rows(db, name, "SELECT line, reason FROM dead_writes JOIN modules USING (module)")
    assert sorted(found) == labelled


@pytest.mark.parametrize(
    ("name", "targets"),
    [
        ("members_and_elements", ["lights[0].range"]),
        ("base_and_offset_add_up", ["shared[12:16]", "shared[8:12]"]),
        ("equal_unknown_offsets", ["ssbo(0)[%1]"]),
        ("old_registers", ["r0", "r1[ssa_911]"]),
    ],
)
def test_targets_have_names(db, name, targets):
    sql = "SELECT target FROM dead_writes JOIN modules USING (module)"
    assert sorted(target for (target,) in rows(db, f"{name}.nir", sql)) == targets
