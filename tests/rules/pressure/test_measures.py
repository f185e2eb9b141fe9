"""Peaks that are small enough to count by eye."""

import sqlite3
import subprocess
from contextlib import closing

import pytest
from shader_tools import ROOT, analysed

import shaderfacts
from pressure.support import TO_SSA, build, compute, derived, peaks, rows_of
from shaderfacts.ir_export.facts import module_id
from shaderfacts.ir_export.nir.export.code import export_nir
from shaderfacts.ir_export.nir.read.log import split_log
from shaderfacts.ir_export.spirv.tools import assemble

# A body, with its peak of components and of vec4 slots.
CASES = {
    "nothing": ("", 0, 0),
    "constants are free": ("v[0] = vec4(1, 2, 3, 4);", 0, 0),
    "a result takes over from its operands": ("f[0] = f[1] * f[2] + f[3];", 2, 2),
    "a load is not counted again": ("vec4 a = v[0]; v[1] = a * a + a;", 8, 2),
    "nor are swizzles": ("vec4 a = v[0]; f[0] = dot(a.xy, a.wz);", 4, 1),
    "each holder is rounded up": ("vec3 a = v[0].xyz; float b = f[0]; v[1].xyz = a * b;", 4, 2),
    "a matrix is rounded up as a whole": ("mat3 m = mat3(f[0]); f[1] = determinant(m);", 9, 3),
    "doubles take two": ("dvec3 d = dvec3(v[0].xyz); f[1] = float(length(d));", 6, 2),
    "dead components are free": ("vec4 a = v[0]; f[0] = a.x + dot(v[1], v[2]);", 9, 3),
    "a variable that is never read is free": ("vec4 a = v[0]; f[0] = dot(v[1], v[2]);", 8, 2),
    "lifetimes that follow each other": ("vec4 a = v[0]; v[1] = a; vec4 b = v[2]; v[3] = b;", 4, 1),
    "one arm does not pay for the other": (
        "vec4 a = v[0]; if (n > 0) f[0] = dot(v[1], v[2]); else v[3] = a;",
        8,
        2,
    ),
    "nor does an early return": (
        "vec4 a = v[0]; if (n > 0) { f[0] = dot(v[1], v[2]); return; } v[3] = a;",
        8,
        2,
    ),
    "the back edge keeps a value": (
        "vec4 a = v[0]; while (n > 0) { v[1] = a; f[0] = dot(v[2], v[3]); }",
        12,
        3,
    ),
    "an accumulator is counted once": (
        "vec4 sum = v[0]; while (n > 0) sum = sin(sum); v[1] = sum;",
        5,
        2,
    ),
    "an array is live from its first write": (
        "v[0] = v[1] * v[2]; float a[20]; a[n] = 1.0; a[0] = 2.0; f[0] = a[3];",
        20,
        5,
    ),
}


@pytest.mark.parametrize("lowering", [(), TO_SSA], ids=["variables", "phis"])
@pytest.mark.parametrize("name", CASES)
def test_known_peaks(name, lowering):
    body, *expected = CASES[name]
    assert peaks(build(compute(body), *lowering))["main"] == tuple(expected)


def test_a_component_is_computed_into_its_vector():
    body = "vec2 a; a.x = f[0]; a.y = sin(f[1]); f[2] = length(a);"
    assert peaks(build(compute(body)))["main"] == (2, 2)  # The load of f[1] is not stored.
    assert peaks(build(compute(body.replace("sin", ""))))["main"] == (2, 1)


def test_an_old_value_counts_once_its_variable_is_overwritten():
    assert peaks(build(compute("vec4 a = v[0]; v[1] = a + (a = v[2]);")))["main"] == (8, 2)


def test_each_function_has_its_own_peak():
    source = compute("f[0] = both(v[0], 2.0);", "float both(vec4 a, float b) { return a.x * b; }")
    assert peaks(build(source)) == {"main": (5, 2), "both": (2, 2)}


def test_a_loop_has_its_own_peak():
    body = "float a = dot(v[0], v[1]); while (n > 0) f[0] += 1.0; f[1] = a;"
    rows = rows_of(build(compute(body)))
    assert [row[1:] for row in rows["loop_pressure"]] == [(2, 2)]
    assert rows["peak_pressure"][0][1:3] == (8, 2)


def test_a_cycle_that_is_no_loop():
    module = assemble("""
        OpCapability Kernel
        OpCapability Addresses
        OpCapability Linkage
        OpMemoryModel Physical32 OpenCL
        OpName %f "f"
        %bool = OpTypeBool
        %float = OpTypeFloat 32
        %vec4 = OpTypeVector %float 4
        %type = OpTypeFunction %float %bool %vec4
        %f = OpFunction %float None %type
        %flag = OpFunctionParameter %bool
        %vector = OpFunctionParameter %vec4
        %entry = OpLabel
        OpBranchConditional %flag %one %two
        %one = OpLabel
        %dot = OpDot %float %vector %vector
        OpBranchConditional %flag %two %end
        %two = OpLabel
        %negated = OpFNegate %vec4 %vector
        %unused = OpDot %float %negated %negated
        OpBranch %one
        %end = OpLabel
        OpReturnValue %dot
        OpFunctionEnd
    """)
    assert peaks(module)["f"] == (9, 3)


def test_the_views_name_the_place_and_what_is_live(tmp_path):
    source = compute("vec3 normal = v[0].xyz;\nfloat gloss = f[0];\nv[1].xyz = normal * gloss;")
    (tmp_path / "lit.comp").write_text(source)
    shaderfacts.analyze([tmp_path / "lit.comp"], tmp_path / "lit.db")
    with closing(sqlite3.connect(tmp_path / "lit.db")) as db:
        peak = "SELECT function, peak_components, peak_vec4_slots, line FROM register_pressure"
        assert db.execute(peak).fetchall() == [("main", 4, 2, 6)]
        live = "SELECT name, components FROM live_at_peak WHERE measure = 'vec4_slots'"
        assert sorted(db.execute(live)) == [("gloss", 1), ("normal", 3)]


@pytest.mark.parametrize("version", ["22.3", "26.2"])
def test_nir(version):
    """A table of 40, the sum, a weight, two counters and an address."""
    path = ROOT / "tests" / "ir_export" / "nir" / "dumps" / f"counted.mesa-{version}.nir"
    (dump,) = split_log(path.read_bytes())
    rows = derived(export_nir(dump, module_id(1), path.name).facts)
    live = [size for _, measure, _, size in rows["peak_holder"] if measure == "components"]
    assert sorted(live) == [1, 1, 1, 4, 4, 40]


@pytest.mark.parametrize("passes", [[], ["--ssa-rewrite"]])
def test_uniform_values_are_told_from_others(tmp_path, passes):
    (tmp_path / "a.comp").write_text(
        """#version 450
        layout(local_size_x = 64) in;
        layout(push_constant) uniform Settings { vec4 low, high; };
        layout(binding = 0) buffer Data { vec4 v[]; };
        void main() {
            float own = float(gl_LocalInvocationID.x);
            v[0].x = dot(low, high) + own;
            vec3 spread = vec3(gl_LocalInvocationID.xxx) + 1.0;
            v[1].x = length(spread);
        }"""
    )
    subprocess.run(["glslangValidator", "--quiet", "-V", "a.comp"], cwd=tmp_path, check=True)
    module = subprocess.check_output(["spirv-opt", *passes, "comp.spv", "-o", "-"], cwd=tmp_path)
    with closing(analysed(tmp_path, {"a.spv": module})) as db:
        columns = "peak_components, uniform_components, peak_varying_components"
        assert db.execute(f"SELECT {columns} FROM register_pressure").fetchall() == [(9, 8, 3)]
        live = "SELECT components, uniform_components FROM live_at_peak WHERE measure GLOB 'c*'"
        assert sorted(db.execute(live)) == [(1, 0), (4, 4), (4, 4)]
