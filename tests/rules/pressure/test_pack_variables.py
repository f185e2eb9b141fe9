import pytest
from rewriter.rewriting import Code, glsl, outcome
from shader_tools import assemble, assembly

from pressure.naive import WholeRegisters
from pressure.support import (
    TO_SSA,
    behaviour,
    build,
    compute,
    local_variables,
    optimized,
    peaks,
    random_module,
    rows_of,
)
from shaderfacts.rewriter.passes.packing.merging import Packer

PACK = "pack-variables"
# While it runs, whatever is live around it is at the peak.
BUSY = "v[8] = v[9] * v[10];"
LOADS = {"float": "f[{}]", "vec2": "v[{}].xy", "vec3": "v[{}].xyz", "vec4": "v[{}]"}


def live_together(*types):
    names = "abcdef"[: len(types)]
    loads = [LOADS[type_].format(at) for at, type_ in enumerate(types)]
    starts = [
        f"{t} {name} = 2.0 * {load};" for t, name, load in zip(types, names, loads, strict=True)
    ]
    ends = [f"{load} = {name} + 1.0;" for name, load in zip(names, loads, strict=True)]
    return "\n".join([*starts, BUSY, *ends])


def packed(module):
    after = optimized(module, PACK).data
    assert behaviour(after) == behaviour(module)
    return after


def slots(module):
    return peaks(module)["main"][1]


@pytest.mark.parametrize(
    ("types", "sizes"),
    [
        ("vec3 float", [4]),
        ("vec2 vec2", [4]),
        ("vec2 float", [3]),
        ("float float", [2]),
        ("float vec2 float", [4]),
        ("float float float float", [4]),
        ("float float vec3 vec3", [4, 4]),
    ],
)
def test_what_fits_shares_a_vector(types, sizes):
    module = build(compute(live_together(*types.split())))
    after = packed(module)
    assert local_variables(after) == [(None, size) for size in sizes]
    assert slots(after) == len(sizes) + 2 < slots(module)


@pytest.mark.parametrize(
    "body",
    [
        live_together("vec3", "vec2"),
        live_together("vec4", "float"),
        f"float a = f[0]; int b = n; {BUSY} f[1] = a; n = b + 1;",
        f"uint a = uint(n); int b = n; {BUSY} f[1] = float(a); n = b + 1;",
        f"float a = f[0]; mediump float b = f[1]; {BUSY} f[1] = a; f[0] = b;",
        f"float a = f[0]; vec2 b = v[0].xy; {BUSY} f[1] = a; f[2] = b[n & 1];",
        f"float a = f[0], b; f[3] = modf(f[1], b); {BUSY} f[1] = a; f[2] = b;",
        f"float a = f[0], b = f[1]; f[2] = a * b; {BUSY} v[1] = v[2] * (v[3] + v[4]);",
    ],
    ids=[
        *("too long", "full", "other type", "other sign", "other precision", "indexed"),
        *("address taken", "not at the peak"),
    ],
)
def test_what_must_not_or_need_not_be_packed_is_left(body):
    module = build(compute(body))
    assert optimized(module, PACK).data == module


def test_precision_is_kept():
    after = packed(
        build(
            compute(
                live_together("float", "vec2")
                .replace("float a", "mediump float a")
                .replace("vec2 b", "mediump vec2 b")
            )
        )
    )
    rows = rows_of(after)
    (variable,) = (row[0] for row in rows["variable"] if row[2] == "function")
    assert (variable, "relaxed_precision") in rows["marked"]


def test_doubles_take_two_components_each():
    body = f"double a = f[0], b = f[1], c = f[2]; {BUSY} f[3] = float(a * b * c);"
    after = optimized(build(compute(body)), PACK).data
    assert sorted(size for _, size in local_variables(after)) == [1, 2]


def whole_register_peak(module):
    rows = rows_of(module)
    naive = WholeRegisters(rows)
    return max(naive.after(point)[1] for point, *_ in rows["pressure_at"])


def test_pairing_without_regard_to_lifetimes_would_raise_the_peak():
    body = f"""
        {{0}}; {{1}} = f[0]; f[1] = {{1}} * {{1}};
        float kept = f[4], partner = f[5]; {BUSY} f[6] = kept * partner;
        {{2}} = f[2]; f[3] = {{2}} * {{2}};
    """
    module = build(compute(body.format("float early, late", "early", "late")))
    blind = build(compute(body.format("vec2 both", "both.x", "both.y")))
    ours = packed(module)
    assert local_variables(ours) == [("early", 1), ("late", 1), (None, 2)]
    assert [whole_register_peak(one) for one in (blind, module, ours)] == [5, 4, 3]


def test_a_vector_is_not_carried_round_a_loop_into_its_peak():
    body = f"""
        while (n-- > 0) {{
            float a = f[0], b = f[1]; {BUSY} f[2] = a * b;
            v[0] = v[1] * v[2] + v[3] * (v[4] + v[5]);
        }}
    """
    module = build(compute(body))
    assert optimized(module, PACK).data == module


def test_phis_that_swap_are_packed():
    body = f"""
        float a = f[0], b = f[1], c = f[2];
        for (int i = 0; i < n; i++) {{ float t = a; a = b; b = t; c += a; {BUSY} }}
        f[3] = a; f[4] = b; f[5] = c;
    """
    module = build(compute(body), *TO_SSA)
    assert not local_variables(module)
    after = packed(module)
    assert len(rows_of(after)["phi_input"]) <= len(rows_of(module)["phi_input"]) - 4
    assert slots(after) < slots(module)


def test_a_phi_that_is_needed_after_its_next_value_is_made():
    body = f"""
        float a = f[0], b = f[1], c = f[2], old;
        do {{ old = a; a += b; {BUSY} }} while (n-- > 0);
        f[3] = old; f[4] = c;
    """
    module = build(compute(body), *TO_SSA)
    assert slots(packed(module)) < slots(module)


@pytest.mark.parametrize("lowering", [(), TO_SSA], ids=["variables", "phis"])
@pytest.mark.parametrize(
    "loop",
    [
        "for (; i < n; i++) {{ {} }}",
        "do {{ {} }} while (++i < n);",
        "for (; uint(i) * 2u < 70u; i++) {{ {} }}",
        "for (; float(i) < 35.0; i++) {{ {} }}",
    ],
)
def test_a_loop_counter_stays_a_scalar(loop, lowering):
    module = build(compute(f"int i = 0, kept = n * 3; {loop.format(BUSY)} n = kept;"), *lowering)
    assert optimized(module, PACK).data == module


def test_initializers_and_copied_pointers():
    module = assemble(
        assembly(
            """
            %again = OpCopyObject %local_int %b
            %square = OpIMul %int %input %input
            %first = OpLoad %int %a
            %second = OpLoad %int %again
            %sum = OpIAdd %int %square %first
            %product = OpIMul %int %sum %second
            OpStore %out %product
            """,
            variables="%a = OpVariable %local_int Function %c2\n"
            "%b = OpVariable %local_int Function %c3",
        )
    )
    assert local_variables(packed(module)) == [(None, 2)]


def test_initializers_are_written_alike_with_debug_information():
    body = """float p = {}, q = {}, s = {}; float t = p;
    if (u.x > 0.0) { p = u.v.y; q = u.v.z; s = u.v.w; } r.v = vec4(p, q, s, t) * u.v;"""
    before = "#extension GL_EXT_null_initializer : require"
    plain, debug = (outcome(glsl(body, before, flags=f), PACK) for f in ((), ("-gVS",)))
    assert plain.changes and Code(plain.data).ops == Code(debug.data).ops


def test_target_vec4_packs_last_and_the_default_does_not():
    body = f"float a = f[0], b = f[1], dead = f[2]; while (n-- > 0) {{ {BUSY} }} f[3] = a * b;"
    module = build(compute(body))
    scalar, vec4 = optimized(module), optimized(module, target="vec4")
    assert PACK not in scalar.changes
    assert local_variables(vec4.data) == [(None, 2)]
    assert slots(vec4.data) == slots(scalar.data) - 1
    assert behaviour(vec4.data) == behaviour(module)


def test_an_edit_that_does_not_pay_is_taken_back(monkeypatch):
    pack = Packer.pack
    # With only its first vector made, `main` keeps its second peak.
    monkeypatch.setattr(Packer, "pack", lambda self, into, packs: pack(self, into, packs[:1]))
    two_peaks = f"{{ {live_together('float', 'float')} }}" * 2
    other = f"float other() {{ {live_together('float', 'float')} return 1.0; }}"
    module = build(compute(f"{two_peaks} f[9] = other();", other))
    assert local_variables(packed(module)) == [("a", 1), ("a", 1), ("b", 1), ("b", 1), (None, 2)]


def test_random_shaders_keep_their_behaviour_and_lose_slots():
    saved = 0
    for seed in range(12):
        module = random_module(seed)
        before, after = peaks(module), peaks(packed(module))
        assert all(after[name][at] <= peak[at] for name, peak in before.items() for at in (0, 1))
        saved += before["main"][1] - after["main"][1]
    assert saved > 0
