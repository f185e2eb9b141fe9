"""Copies, constants and classes of NIR's instructions."""

import pytest
from nir_text import exported, function, older, rows, shader
from shader_tools import analysed

COPIES = """
    32x4 %1 = @load_frag_coord
    32x2 %2 = mov %1.wy
    32x3 %3 = vec3 %2.y, %1.x, %2.x
"""
MODIFIERS = """
    32x4 %1 = @load_frag_coord
    32 %2 = mov -%1.x
    32 %3 = mov abs(%1.x)
    32 %4 = mov.sat %1.x
    32x2 %5 = vec2 %1.y, -abs(%1.z)
"""
BOOLEANS = """
    32 %1 = ilt32 %901, %904
    32 %2 = load_const (0x3f800000 = 1.000000)
    32 %3 = iand %1, %2
    32 %4 = b2i32 %1
    32 %5 = inot %1
    32 %6 = b32csel %5, %904, %908
    32 %7 = iadd %1, %908
    32 %8 = i2b32 %904
    32 %9 = b32csel %8, %901, %900
    32 %10 = slt %901, %904
"""
DEBUG_NAMES = """
    32x4 %1.x = @load_frag_coord
    32x4 %2 = mov %1.x
    32 %3 = mov %1.x.z
"""
FILES = {
    "copies.nir": shader(COPIES, "FRAGMENT"),
    "modifiers.nir": older(shader(MODIFIERS, "FRAGMENT")),
    "booleans.nir": older(shader(BOOLEANS)),
    "names.nir": shader(DEBUG_NAMES, "FRAGMENT"),
}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return analysed(tmp_path_factory.mktemp("values"), FILES)


def copied_from_frag_coord(db, name):
    sql = """SELECT copy.text, component, source_component FROM modules
        JOIN copy_source ON value BETWEEN modules.id AND last_id
        JOIN listing AS copy ON copy.id = value JOIN listing AS origin ON origin.id = source
        WHERE origin.text LIKE '%load_frag_coord%'"""
    found = {}
    for text, component, source in rows(db, name, sql):
        found.setdefault(text.split()[0], {})[component] = "xyzw"[source]
    return found


def test_swizzles_moves_and_vectors_are_copies(db):
    found = copied_from_frag_coord(db, "copies.nir")
    assert found == {"%2": {0: "w", 1: "y"}, "%3": {0: "y", 1: "x", 2: "w"}}


def test_a_modifier_is_no_copy(db):
    found = copied_from_frag_coord(db, "modifiers.nir")
    assert not found.keys() & {"ssa_2", "ssa_3", "ssa_4"}
    assert found["ssa_5"] == {0: "y"}


def test_a_debug_name_is_no_swizzle(db):
    found = copied_from_frag_coord(db, "names.nir")
    assert found == {"%2": dict(enumerate("xyzw")), "%3": {0: "z"}}


def test_a_wide_true_has_all_its_bits(db):
    sql = """SELECT text, bits FROM modules JOIN constant ON value BETWEEN modules.id AND last_id
        JOIN listing ON listing.id = value"""
    found = {text.split()[0]: bits for text, bits in rows(db, "booleans.nir", sql)}
    assert [found[f"ssa_{number}"] for number in (3, 4, 6, 7, 9)] == [0x3F800000, 1, 8, 7, 1]
    assert "ssa_10" not in found  # NIR's `slt` compares floats.


def meaning(line):
    facts = exported(shader(line)).facts
    (id_,) = [id_ for id_, text in facts["listing"] if text.startswith("%1 = ")]
    effects = [kind for owner, kind in facts.get("effect", ()) if owner == id_]
    return next([*row[2:4], *effects] for row in facts["instruction"] if row[0] == id_)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("32 %1 = idiv %910, %911", "sdiv may_trap"),
        ("32 %1 = iadd.nsw.nuw %910, %911", "iadd pure"),
        ("32 %1 = fmul! %910, %911", "fmul pure"),
        ("32 %1 = ffma_weak %910, %911, %911", "fma pure"),
        ("1 %1 = iand %912, %912", "and pure"),
        ("32 %1 = fddx %910", "fddx derivative"),
        ("32 %1 = @ddy_fine (%910)", "ddy_fine derivative"),
        ("32 %1 = @shuffle (%910, %911)", "nir_shuffle subgroup"),
        ("32 %1 = undefined", "undef undef"),
        (
            "32x4 %1 = (float32)tex %920 (coord), 0 (texture), 0 (sampler), 2D",
            "image_sample_implicit_lod derivative",
        ),
        (
            "32x4 %1 = (float32)txl %920 (coord), %900 (0.000000) (lod), 0 (texture)",
            "image_sample_explicit_lod may_trap",
        ),
        ("32x4 %1 = (int32)txf %910 (coord), 0 (texture), Buf", "image_fetch read texel_read"),
        ("32x2 %1 = (int32)txs , 0 (texture), 2D", "txs may_trap"),
        ("32 %1 = @get_ssbo_size (%900)", "get_ssbo_size may_trap"),
        (
            "32x4 %1 = @image_load (%900, %940, %900, %900) (format=r8)",
            "image_load read texel_read",
        ),
        ("32 %1 = frobnicate %910", "frobnicate effect unknown"),
        ("32 %1 = shl %910, %901", "nir_shl effect unknown"),
    ],
)
def test_meanings(line, expected):
    assert meaning(line) == expected.split()


def test_what_is_not_known_is_counted_by_name():
    body = "32 %1 = frobnicate %910\n32 %2 = frobnicate %1\n@summon (%2) (base=1)"
    assert exported(shader(body)).unknown == {"frobnicate": 2, "summon": 1}


@pytest.mark.parametrize(
    ("declared", "deref", "expected"),
    [
        ("ssbo INTERP_MODE_NONE coherent Data  (~0, 0, 1)", "& (ssbo Data)", "buffer coherent"),
        ("shader_in INTERP_MODE_FLAT  In (VAR0, 0, 0)", "&In (shader_in )", "input flat"),
        (" INTERP_MODE_NONE none mediump vec2 #3", "&#3 (shader_temp mediump vec2)", "private"),
        ("shared INTERP_MODE_NONE none Pair<a, b> a b", "&a b (shared Pair<a, b>)", "workgroup"),
        (
            "image INTERP_MODE_NONE readonly r32_uint highp uimage2D photo (~0, 0, 2)",
            "&photo (image highp uimage2D)",
            "uniform read_only",
        ),
        (
            "centroid invariant shader_out INTERP_MODE_NONE float[1] .clip (C.x, 2, 0) compact",
            "&.clip (shader_out float[1])",
            "output",
        ),
    ],
)
def test_a_deref_finds_its_declaration(declared, deref, expected):
    text = shader(f"32 %1 = deref_var {deref}", declarations=f"decl_var {declared}")
    facts = exported(text).facts
    # The other one stands for the push constants.
    (variable, _, storage, _), _ = facts["variable"]
    marks = [mark for id_, mark in facts.get("marked", ()) if id_ == variable]
    assert [storage, *marks] == expected.split()


def test_gotos_make_an_irregular_function():
    body = "1 %1 = undefined\ngoto b1 if %1 else b2\nblock b2:\ngoto b0"
    text = "shader: MESA_SHADER_KERNEL\n" + function("main", body)
    facts = exported(text).facts
    assert len(facts["edge"]) == 3
    assert [mark for _, mark in facts["marked"]] == ["irregular"]
