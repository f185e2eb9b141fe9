"""Invariant outputs, signed zeros and underflow."""

import pytest
from rewriter.rewriting import glsl, optimised
from rewriter.valid_programs import optimised_file

NEGATIVE_ZERO = 1 << 31


def test_an_invariant_position_is_computed_alike_in_two_shaders(cli):
    depth, colour = (
        optimised_file(cli, f"invariant_{pass_}.vert") for pass_ in ("depth", "colour")
    )
    for code in (depth, colour):
        (quotient,) = code.all("FDiv")  # The other output's is folded.
        assert [code.defined[id_].args for id_ in quotient.args] == [[0x40A00000], [0x40400000]]
        assert not code.count("FunctionCall")


@pytest.mark.parametrize("passes", [None, "fold", "inline to-ssa fold"])
@pytest.mark.parametrize(
    "body",
    [
        "o = w / 3.0;",
        "block.member = w / 3.0;",
        "float t[2]; t[u.n] = w / 3.0; o = t[0];",
        "set(o, w / 3.0);",
        "o = u.x; if (w / 3.0 > u.y) o = u.y;",
        "float one = 1.0; o = u.x / one;",
    ],
)
def test_nothing_is_folded_on_the_way_to_an_invariant_output(body, passes):
    before = """layout(location = 0) invariant out float o;
    layout(location = 1) out Block { invariant float member; } block;
    void set(out float to, float from) { to = from; }"""
    data = glsl(f"float w = 5.0; {body}", before, "vert")
    assert optimised(optimised(data, "to-ssa").data, passes).count("FDiv") == 1


@pytest.mark.parametrize(
    ("value", "bits"),
    [
        ("min(zero, -zero)", NEGATIVE_ZERO),
        ("min(-zero, zero)", NEGATIVE_ZERO),
        ("max(-zero, zero)", 0),
        ("max(zero, -zero)", 0),
        ("-tiny * zero", NEGATIVE_ZERO),
        ("tiny - tiny", 0),
        # A device may round these to zero, or to a denormal.
        ("-tiny * tiny", None),
        ("tiny / 1e30", None),
        ("float(double(tiny) * 1e-30lf)", None),
    ],
)
def test_zeros_are_folded_with_their_sign_and_underflow_is_not(value, bits):
    code = optimised(glsl(f"float zero = 0.0, tiny = 1e-30; r.x = {value};"))
    assert code.stored_words() == [bits]
