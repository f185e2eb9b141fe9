"""Trip counts from NIR."""

import pytest
from nir_text import DUMPS, older, rows, shader
from shader_tools import analysed

TOP_TEST = """
    1 %3 = ige %1, %908
    if %3 {
        break
    } else {
    }"""
#: A loop, its trip count and its greatest one.
LOOPS = {
    "continues": (
        f"""loop {{
        32 %1 = phi b0: %900, b5: %2, b7: %2 {TOP_TEST}
        32 %2 = iadd %1, %901
        if %912 {{
            continue
        }} else {{
        }}
        }}""",
        (8, 8),
    ),
    "continues_without_a_step": (
        f"""loop {{
        32 %1 = phi b0: %900, b5: %1, b7: %2 {TOP_TEST}
        if %912 {{
            continue
        }} else {{
        }}
        32 %2 = iadd %1, %901
        }}""",
        (None, None),
    ),
    "continue_construct": (
        f"""loop {{
        32 %1 = phi b0: %900, b5: %2 {TOP_TEST}
        continue
        }} continue {{
        32 %2 = iadd %1, %904
        }}""",
        (2, 2),
    ),
    "starts_at_a_constant_that_is_repeated": (
        f"""if %912 {{
        32 %5 = load_const (0x00000002)
        }} else {{
        32 %6 = load_const (0x00000002)
        }}
        32 %7 = phi b1: %5, b2: %6
        loop {{
        32 %1 = phi b3: %7, b7: %2 {TOP_TEST}
        32 %2 = iadd %1, %901
        }}""",
        (6, 6),
    ),
    "may_terminate": (
        f"""loop {{
        32 %1 = phi b0: %900, b4: %2 {TOP_TEST}
        @terminate_if (%912)
        32 %2 = iadd %1, %901
        }}""",
        (None, 8),
    ),
    "counter_in_a_register": (
        f"""32 %5 = @decl_reg (num_components=1, num_array_elems=0, bit_size=32, divergent=0)
        @store_reg (%900, %5) (base=0, wrmask=x, legacy_fsat=0)
        loop {{
        32 %1 = @load_reg (%5) (base=0, legacy_fabs=0, legacy_fneg=0) {TOP_TEST}
        32 %2 = iadd %1, %901
        @store_reg (%2, %5) (base=0, wrmask=x, legacy_fsat=0)
        }}""",
        (8, 8),
    ),
    "counter_with_an_initializer": (
        f"""decl_var  INTERP_MODE_NONE none int i = {{ 0x00000005 }}
        loop {{
        32 %5 = deref_var &i (function_temp int)
        32 %1 = @load_deref (%5) (access=none) {TOP_TEST}
        32 %2 = iadd %1, %901
        @store_deref (%5, %2) (wrmask=x, access=none)
        }}""",
        (3, 3),
    ),
    "counter_in_a_component": (
        """32x2 %5 = load_const (0x00000007, 0x00000002) = (0.000000, 0.000000)
        loop {
        32x2 %1 = phi b0: %5, b4: %4
        1 %3 = ige %1.y, %908
        if %3 {
            break
        } else {
        }
        32 %2 = iadd %1.y, %901
        32x2 %4 = vec2 %910, %2
        }""",
        (6, 6),
    ),
    "float_counter_and_wide_booleans": (
        """32 %5 = load_const (0x3e800000 = 0.250000)
        32 %6 = load_const (0x3f800000 = 1.000000)
        loop {
        32 %1 = phi b0: %900, b4: %2
        32 %3 = flt32 %1, %6
        32 %4 = inot %3
        if %4 {
            break
        } else {
        }
        32 %7 = iand %3, %6
        @store_ssbo (%7, %900, %900) (wrmask=x, access=none)
        32 %2 = fadd %1, %5
        }""",
        (4, 4),
    ),
}
FILES = {f"{name}.nir": shader(body, "FRAGMENT") for name, (body, _) in LOOPS.items()}
FILES |= {name.replace(".nir", ".old.nir"): older(text) for name, text in FILES.items()}
FILES |= {file.name: file.read_text() for file in DUMPS.iterdir() if "teamwork" not in file.name}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return analysed(tmp_path_factory.mktemp("loops"), FILES)


def loops(db, name, columns):
    return rows(db, name, f"SELECT {columns} FROM loops JOIN modules USING (module)")


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("counted.frag", (10, 11, 12)),
        ("counted.mesa-22.3.nir", (28, 59, 83)),
        ("counted.mesa-26.2.nir", (31, 56, 62)),
    ],
)
def test_both_dumps_count_as_their_source_does(db, name, lines):
    expected = list(zip(lines, (1, 1, 2), (40, 5, 3), strict=True))
    assert sorted(loops(db, name, "line, depth, trip_count")) == expected


@pytest.mark.parametrize("name", ["sample.mesa-22.3.nir", "sample.mesa-26.2.nir"])
def test_a_uniform_bound_gives_no_count(db, name):
    assert loops(db, name, "trip_count") == [(None,), (None,)]


@pytest.mark.parametrize("suffix", [".nir", ".old.nir"])
@pytest.mark.parametrize("name", LOOPS)
def test_trip_counts(db, name, suffix):
    assert loops(db, name + suffix, "trip_count, max_trip_count") == [LOOPS[name][1]]


def test_a_load_from_a_uniform_buffer_varies_with_its_offset(db):
    sql = "SELECT text FROM invariants JOIN modules USING (module) WHERE text LIKE '%load_ubo%'"
    assert {text.split()[0] for (text,) in rows(db, "sample.mesa-22.3.nir", sql)} == {"ssa_9"}


def test_a_store_before_a_spin_loop_is_live(tmp_path):
    body = """@store_shared (%901, %904 (0x4)) (base=0, wrmask=x)
    loop {
    32 %1 = @load_shared (%900 (0x0)) (base=0)
    32 %2 = @load_shared (%904 (0x4)) (base=0)
    1 %3 = ine %1, %900
    if %3 {
        break
    } else {
    }
    }
    @store_shared (%908, %904 (0x4)) (base=0, wrmask=x)"""
    db = analysed(tmp_path, {"spin.nir": shader(body)})
    query = """SELECT (SELECT count(*) FROM loops), (SELECT count(*) FROM dead_writes),
               (SELECT count(*) FROM invariants WHERE in_loop AND op = 'load')"""
    assert db.execute(query).fetchall() == [(1, 0, 0)]
