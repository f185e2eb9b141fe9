"""`--specialize`, through the commands' own functions."""

from pathlib import Path

import pytest

import shaderfacts
from shaderfacts import Flags, Resources, ShaderfactsError
from shaderfacts.ir_export.spirv import tools
from shaderfacts.ir_export.spirv.specialize import Specializer
from shaderfacts.rewriter.api import optimize_files
from shaderfacts.rewriter.options import Options

ONE_JOB = Resources(jobs=1)
SUM = """#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint BLOCK = 32;
layout(constant_id = 1) const int ROUNDS = 3;
layout(binding = 0) buffer Data { float data[]; };
shared float scratch[2 * BLOCK];
void main() {
    for (uint i = 0; i < gl_WorkGroupSize.x / 2; i++) scratch[i] = data[i];
    for (int i = 0; i < ROUNDS; i++) data[i] = scratch[i];
}
"""
PLAIN = "#version 450\nvoid main() {}\n"


@pytest.fixture(autouse=True)
def shaders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/plain.comp").write_text(PLAIN)
    Path("in/sum.comp").write_text(SUM)


def analyze(*choices):
    return shaderfacts.analyze("in", "a.db", flags=Flags(specialize=choices), resources=ONE_JOB)


def optimize(*choices):
    flags = Flags(specialize=choices)
    return optimize_files(["in"], "out", Options(), flags=flags, resources=ONE_JOB)


def column(sql):
    return [row[0] for row in shaderfacts.open_database("a.db").execute(sql)]


def test_counts_lengths_and_sizes_follow_and_a_new_value_outdates_a_module():
    counts = "SELECT trip_count FROM loops ORDER BY line"
    assert analyze().analysed == 2
    assert column(counts) == [None, None]
    assert analyze("BLOCK=64").analysed == 1
    assert column(counts) == [32, None]
    assert column("SELECT length FROM variable JOIN type USING (type) WHERE kind = 'array'") == [
        128
    ]
    assert column("SELECT size FROM workgroup_size WHERE size > 1 AND constant = 0") == [64]
    assert analyze("BLOCK=64").analysed == 0
    assert analyze("BLOCK=64", "0=0x10", "ROUNDS=5").analysed == 1
    assert column(counts) == [8, 5]


def test_optimize_leaves_the_other_constants_open():
    assert optimize("BLOCK=8").modules == 2
    data = Path("out/sum.comp.spv").read_bytes()
    assert tools.validate(data) is None
    assert set(Specializer(data).names) == {"ROUNDS", "1"}
    assert not Specializer(shaderfacts.optimize(data, specialize=["ROUNDS=2"])).names
    with pytest.raises(ShaderfactsError, match="`BLOCK`; the names are ROUNDS"):
        shaderfacts.optimize(data, specialize=["BLOCK=2"])


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("BLOK=1", "no module has a specialisation constant `BLOK`; did you mean `BLOCK`"),
        ("7=1", "with the id 7; the ids are 0, 1"),
        ("BLOCK", "takes NAME=VALUE"),
        ("BLOCK=many", "a value is a number, true or false"),
        ("BLOCK=-1", "sum.comp: cannot specialise `BLOCK` to -1: it takes a whole number from 0"),
        ("BLOCK=0", "sum.comp: .* a side of the workgroup is 0"),
        ("BLOCK=0x80000000", "sum.comp: .* an array's length is 0"),
    ],
)
def test_a_mistake_stops_the_command_before_it_writes(choice, message):
    with pytest.raises(ShaderfactsError, match=message):
        optimize(choice)
    assert not Path("out").exists()


def test_a_value_that_fits_another_module_fails_only_the_one():
    Path("in/signed.comp").write_text(SUM.replace("int ROUNDS", "uint ROUNDS"))
    (failure,) = optimize("ROUNDS=-1").failures
    assert "signed.comp: cannot specialise `ROUNDS` to -1" in failure
