"""Exactly the barriers marked `// idle` are reported."""

import pytest
from kernel_text import kernel, linted

CASES = {
    "first_and_last": """barrier(); // idle
        s[ME] = reals[GID];
        barrier();
        reals[GID] = s[ME ^ 1u];
        barrier(); // idle""",
    "one_of_two": """s[ME] = 1.0;
        barrier(); // idle
        barrier();
        reals[GID] = s[ME ^ 1u];""",
    "other_halves": """s[ME] = 1.0;
        barrier(); // idle
        s[64u + (ME ^ 1u)] = 2.0;""",
    "round_the_loop": """for (uint i = 0u; i < p.n; i++) {
            s[ME] = 1.0;
            barrier();
            reals[GID] += s[ME ^ 1u];
            barrier();
        }""",
    "two_buffers": """for (uint i = 0u; i < p.n; i++) {
            s[(i & 1u) * 64u + ME] = 1.0;
            barrier();
            reals[GID] += s[(i & 1u) * 64u + (ME ^ 1u)];
            barrier(); // idle
        }""",
    "buffer": "reals[GID] = 1.0;\nbarrier();\nwords[GID] = uint(reals[GID ^ 1u]);",
    "two_bindings": "reals[GID] = 1.0;\nmemoryBarrierBuffer();\nbarrier();\ns[ME] = words[GID];",
    "image": """layout(binding = 2, r32f) uniform image1D image;
        void main() {
            imageStore(image, int(GID), vec4(1.0));
            barrier();
            reals[GID] = imageLoad(image, int(GID ^ 1u)).x;
        }""",
    "subgroup": """s[ME] = 1.0;
        subgroupBarrier();
        float other = s[ME ^ 1u];
        barrier();
        s[ME ^ 8u] = other;
        subgroupBarrier(); // idle""",
    "needed_by_one_caller": """shared float s[64];
        float pass(uint from) { s[ME] = 1.0;
            barrier();
            return s[from]; }
        void main() { float own = pass(ME); if (p.n > 0u) { s[ME] = own + pass(0u); } }""",
    "unknown_index": "s[ME] = 1.0;\nbarrier();\nreals[GID] = s[words[GID]];",
    "size_not_given": """layout(local_size_x_id = 0) in; shared float s[64];
        void main() { s[ME] = 1.0;
            barrier(); reals[GID] = s[0]; }""",
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    files = {f"{name}.comp": kernel(text) for name, text in CASES.items()}
    return linted(tmp_path_factory.mktemp("barriers"), files, "redundant-barrier")[1]


@pytest.mark.parametrize("name", CASES)
def test_the_idle_barriers(found, name):
    lines = enumerate(kernel(CASES[name]).splitlines(), 1)
    expected = [number for number, line in lines if "// idle" in line]
    assert [finding["line"] for finding in found[f"{name}.comp"]] == expected
