"""Ranges in NIR, and in the optimiser."""

import subprocess
from pathlib import Path

import pytest
from shader_tools import ROOT

import shaderfacts

NEIGHBOUR = """\
shader: MESA_SHADER_COMPUTE
workgroup_size: 64, 1, 1
shared_size: SIZE
decl_function main () (entrypoint)

impl main {
block b0:
32 %0 = @load_local_invocation_index
32 %1 = load_const (0x00000002)
32 %2 = ishl %0, %1 (0x2)
32 %3 = @load_shared (%2) (base=4, align_mul=4, align_offset=0)
@store_ssbo (%3, %1 (0x2), %2) (wrmask=x, access=none, align_mul=4, align_offset=0)
block b1:
}
"""
COMPARISONS = """\
#version 450
layout(local_size_x = 8, local_size_y_id = 0) in;
layout(std430, binding = 0) buffer Data { uint n; uint o[]; };
void main() {
    uint m = n;
    if (gl_LocalInvocationID.x < 8u) o[0] = 101u; else o[0] = 201u;
    if (m < 4u) { if (m + 1u > 9u) o[1] = 202u; else o[1] = 102u; }
    if (((m << 2) | 1u) == 8u) o[2] = 203u;
    if (gl_LocalInvocationID.y < 1u) o[3] = 103u; else o[3] = 104u;
    if (m + 1u > 0u) o[4] = 105u; else o[4] = 106u;
    if ((m >> n) % n < 0xffffffffu) o[5] = 107u; else o[5] = 108u;
}
"""


def stray_indices(folder, texts):
    for name, text in texts.items():
        (folder / name).write_text(text)
    found = shaderfacts.lint(
        [folder], select="index-out-of-bounds", resources=shaderfacts.Resources(jobs=1)
    )
    return {Path(finding["module"]).name for finding in found}


def test_an_offset_past_lowered_shared_memory(tmp_path):
    texts = {f"{size}.nir": NEIGHBOUR.replace("SIZE", str(size)) for size in (0, 256, 260)}
    assert stray_indices(tmp_path, texts) == {"256.nir"}


@pytest.mark.parametrize("mesa", ["22.3", "26.2"])
def test_an_index_past_an_array_of_nir(tmp_path, mesa):
    text = (ROOT / f"tests/ir_export/nir/dumps/counted.mesa-{mesa}.nir").read_text()
    texts = {"good.nir": text, "bad.nir": text.replace("[40]", "[39]")}
    assert stray_indices(tmp_path, texts) == {"bad.nir"}


def test_only_decided_comparisons_are_folded(cli):
    Path("a.comp").write_text(COMPARISONS)
    assert cli("optimize", "a.comp", "-o", "a.spv", "-j", "1").status == 0
    text = subprocess.run(["spirv-dis", "a.spv"], capture_output=True, text=True, check=True).stdout
    stored = {line.split()[-1] for line in text.splitlines() if "OpStore" in line}
    assert stored == {f"%uint_{number}" for number in range(101, 109)}
