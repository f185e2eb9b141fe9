import pytest
from shader_tools import CASES, assemble, assembly

from pressure.support import behaviour, build, compute, local_variables, optimized, peaks, rows_of

OVERLAY = "overlay-arrays"


def fill(name):
    return f"for (int i = 0; i < 4; i++) {name}[i] = f[i + {ord(name) % 8 * 4}];"


def use(name):
    return f"f[{ord(name) % 8 + 40}] += {name}[n & 3];"


def arrays(module):
    return [name for name, size in local_variables(module) if size >= 3 and name != "param"]


def test_the_back_edge_keeps_an_array_to_itself():
    module = build((CASES / "disjoint_and_overlapping_lifetimes.comp").read_text())
    assert arrays(optimized(module, OVERLAY).data) == ["carried", "early"]


WHOLE = "{} = float[4](f[0], f[1], f[n], f[3]);"
CASES_OF_TWO = {
    "one after the other": (f"{fill('a')} {use('a')} {fill('b')} {use('b')}", 1),
    "in two arms": (
        f"if (n > 1) {{ {fill('a')} {use('a')} }} else {{ {fill('b')} {use('b')} }}",
        1,
    ),
    "each stored whole in a loop": (
        f"while (n-- > 0) {{ {WHOLE.format('a')} {use('a')} {WHOLE.format('b')} {use('b')} }}",
        1,
    ),
    "interleaved": (f"{fill('a')} {fill('b')} {use('a')} {use('b')}", 2),
    "a dead write would clobber": (f"{fill('a')} b[n & 3] = 1.0; {use('a')}", 2),
    "a dead whole store would too": (
        f"{WHOLE.format('b')} {use('b')} {fill('a')} {WHOLE.format('b')} {use('a')}",
        2,
    ),
    "an element survives to the next iteration": (
        f"""for (int k = 0; k < 3; k++) {{
            a[k] = f[k]; if (k > 0) f[9] += a[k - 1]; {WHOLE.format("b")} {use("b")}
        }}""",
        2,
    ),
}


@pytest.mark.parametrize("name", CASES_OF_TWO)
def test_two_arrays(name):
    body, expected = CASES_OF_TWO[name]
    module = build(compute(f"float a[4], b[4]; {body}"))
    after = optimized(module, OVERLAY).data
    assert len(arrays(after)) == expected
    assert behaviour(after) == behaviour(module)
    assert peaks(after) == peaks(module)


@pytest.mark.parametrize("second", ["float b[5];", "mediump float b[4];"])
def test_type_and_precision_must_agree(second):
    module = build(compute(f"float a[4]; {second} {CASES_OF_TWO['one after the other'][0]}"))
    assert optimized(module, OVERLAY).data == module


def test_the_shared_array_is_not_live_between_its_tenants():
    between = "v[0] = v[1] * (v[2] + v[3] * v[4]);"
    module = build(
        compute(f"float a[4], b[4]; {fill('a')} {use('a')} {between} {fill('b')} {use('b')}")
    )
    after = optimized(module, OVERLAY).data
    assert arrays(after) == ["a"]
    assert peaks(after) == peaks(module)


def test_an_initializer_is_not_lost():
    module = assemble(
        assembly(
            """
            %index = OpSelect %int %either %c1 %c2
            %of_b = OpAccessChain %local_int %b %index
            %picked = OpLoad %int %of_b
            OpStore %a %ones
            %of_a = OpAccessChain %local_int %a %index
            %other = OpLoad %int %of_a
            %sum = OpIAdd %int %picked %other
            OpStore %out %sum
            """,
            declarations="%ones = OpConstantComposite %Triple %c1 %c1 %c1\n"
            "%threes = OpConstantComposite %Triple %c3 %c3 %c3",
            variables="%a = OpVariable %local_triple Function %ones\n"
            "%b = OpVariable %local_triple Function %threes",
        )
    )
    after = optimized(module, OVERLAY).data
    assert len(rows_of(after)["initializer"]) == 2
    assert behaviour(after) == behaviour(module)


@pytest.mark.parametrize(("qualifier", "left"), [("", 1), ("restrict", 2)])
def test_pointers_do_not_move_into_an_array_of_restricted_ones(qualifier, left):
    declarations = """#extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer R { int x; }; layout(binding = 1) buffer Both { R p, q; };"""
    body = f"""{qualifier} R a[3]; a[0] = p; a[1] = p; n = a[n & 1].x;
    R b[3]; b[0] = p; b[1] = q; b[n & 1].x = 1;"""
    assert len(arrays(optimized(build(compute(body, declarations)), OVERLAY).data)) == left


@pytest.mark.parametrize(
    ("pointer", "access", "left"),
    [("%local_triple", "", 1), ("%twin", "", 2), ("%local_triple", "Volatile", 2)],
)
def test_pointer_types_must_agree_and_no_access_be_volatile(pointer, access, left):
    module = assemble(
        assembly(
            f"""
            OpStore %a %ones
            %first = OpLoad %Triple %a {access}
            OpStore %b %first
            %again = OpCopyObject {pointer} %b
            %second = OpLoad %Triple %again
            %part = OpCompositeExtract %int %second 1
            OpStore %out %part
            """,
            declarations="%ones = OpConstantComposite %Triple %c1 %c1 %c1\n"
            "%twin = OpTypePointer Function %Triple",
            variables=f"%a = OpVariable %local_triple Function\n%b = OpVariable {pointer} Function",
        )
    )
    assert len(arrays(optimized(module, OVERLAY).data)) == left
