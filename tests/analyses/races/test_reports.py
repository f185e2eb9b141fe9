"""What the user sees of races: messages, the summary, the database, and the other stages."""

import json
import re

import pytest
from kernel_text import kernel, linted, verdicts, witnesses

import shaderfacts

SKIPPED = kernel("""s[ME] = 1.0;
if (p.n != 7u) barrier();
memoryBarrierShared();
if (ME == 5u) reals[GID] = s[9] + s[10];""")
LANES = kernel("if (subgroupElect()) s[ME / 32u] = 1.0;")
SIZED = kernel("layout(local_size_x_id = 3) in; shared float s; void main() { s = 1.0; }")
STAGE = """#version 460
#extension GL_EXT_mesh_shader : require
layout(local_size_x = 32) in;
%s
shared uint count;
void main() { if (gl_LocalInvocationIndex == 0u) count = 1u; %s %s(count, 1%s); }
"""
MESH = "layout(triangles, max_vertices = 3, max_primitives = 1) out;"
NIR = """shader: MESA_SHADER_COMPUTE
workgroup_size: 64, 1, 1
shared_size: 1024
decl_function main () (entrypoint)

impl main {
block b0:
32 %%0 = @load_local_invocation_index
32 %%1 = load_const (0x00000004)
32 %%2 = ishl %%0, %%1 (0x4)
32x4 %%3 = vec4 %%0, %%0, %%0, %%0
@store_shared (%%3, %%2) (base=0, wrmask=%s, align_mul=16, align_offset=0)
%s
32 %%4 = @load_shared (%%2) (base=24, align_mul=4, align_offset=0)
block b1:
}
"""
BARRIER = (
    "@barrier (execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_semantics=ACQ|REL,"
    " mem_modes=shared)"
)
VARIABLE = "decl_var shared INTERP_MODE_NONE none uint v"
BY_NAME = "32 %8 = deref_var &v (shared uint)\n32 %9 = @load_deref (%8) (access=none)"
FILES = {
    "skipped.comp": SKIPPED,
    "lanes.comp": LANES,
    "sized.comp": SIZED,
    "plain.comp": kernel("void main() { reals[GID] = 1.0; }"),
    "race.task": STAGE % ("", "", "EmitMeshTasksEXT", ", 1"),
    "race.mesh": STAGE % (MESH, "", "SetMeshOutputsEXT", ""),
    "free.mesh": STAGE % (MESH, "barrier();", "SetMeshOutputsEXT", ""),
    "race.nir": NIR % ("xz", ""),
    "free_by_mask.nir": NIR % ("xyw", ""),
    "free_by_barrier.nir": NIR % ("xyzw", BARRIER),
    "undecided_unknown.nir": NIR % ("xyw", "@store_shared_ir3 (%0, %1) (base=0)"),
    "undecided_half_lowered.nir": NIR.replace("decl_f", f"{VARIABLE}\ndecl_f") % ("xyw", BY_NAME),
}


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return linted(tmp_path_factory.mktemp("reports"), FILES)


def test_one_finding_for_a_pair_of_lines_has_the_witness_and_the_cure(run):
    (finding,) = run[1]["skipped.comp"]
    write, read = line_of(SKIPPED, "s[ME]"), line_of(SKIPPED, "s[9]")
    assert (finding["line"], [note["line"] for note in finding["notes"]]) == (write, [read])
    assert finding["message"] == (
        f"invocation 9 writes `s[9]` here while invocation 5 reads it at line {read}, when `p.n` is"
        f" 7; put a barrier() between line {write} and line {read}, outside any branch"
    )


def test_the_database_has_each_pair_and_each_finding(run):
    database, found = run
    pairs = witnesses(database, "skipped.comp")
    assert [[one["index"] for one in pair["invocations"]] for pair in pairs] == [[9, 5], [10, 5]]
    assert [(one["path"], one["bits"]) for one in pairs[0]["inputs"]] == [([0], 7)]
    assert witnesses(database, "lanes.comp")[0]["subgroup_size"] in (4, 8, 16)
    stored = database.execute(
        "SELECT findings.message FROM findings JOIN listing ON listing.id = findings.instruction"
        " WHERE findings.\"check\" = 'shared-race' AND listing.text = findings.text"
    )
    reported = [finding["message"] for each in found.values() for finding in each]
    assert sorted(message for (message,) in stored) == sorted(reported)


def test_explain_gives_the_argument_at_either_line(run):
    write, read = line_of(SKIPPED, "s[ME]"), line_of(SKIPPED, "s[9]")
    for line in (write, read):
        said = shaderfacts.explain(run[0], f"skipped.comp:{line}", format="json")
        (argument,) = (each["message"] for each in said if each["kind"] == "race")
        assert f"reads `s[9]` at line {read}, past the test at line {read}" in argument
        assert f"the barrier at line {write + 1} does not run between these two" in argument
        assert f"the barrier at line {write + 2} makes nobody wait" in argument
        assert "this holds when `p.n` is 7" in argument
    assert "proved not to race" in shaderfacts.explain(run[0], f"skipped.comp:{write}")


def test_task_and_mesh_shaders_and_lowered_nir(run):
    judged = verdicts(run[0])
    assert "plain.comp" not in judged
    for name in filter(re.compile("race|free|undecided").match, FILES):
        assert name.startswith(judged[name][0]), name
    assert "byte " in run[1]["race.nir"][0]["message"]


def test_a_kernel_without_its_size_is_not_checked(cli, tmp_path):
    (tmp_path / "sized.comp").write_text(SIZED)
    lint = "lint", tmp_path, "--select", "shared-race", "--target-env", "vulkan1.2", "-j", "1"
    told = cli(*lint, "--db", tmp_path / "facts.db")
    assert "not checked for races" in told.err and "--specialize 3=N" in told.err
    assert "1 kernel with shared memory: 0 free, 0 racy, 1 undecided (1 not checked)" in told.err
    assert "[shared-race]" in cli(*lint, "--db", tmp_path / "facts.db", "--specialize", "3=2").out
    stored = cli("query", tmp_path / "facts.db", "SELECT verdict FROM kernels", "--format", "json")
    assert json.loads(stored.out) == [{"verdict": "race"}]


def test_a_required_subgroup_size_is_taken(cli, tmp_path):
    (tmp_path / "lanes.comp").write_text(LANES)
    lint = "lint", tmp_path, "--select", "shared-race", "--target-env", "vulkan1.2", "-j", "1"
    assert "give it as --subgroup-size" in cli(*lint).out
    assert "0 racy" in cli(*lint, "--subgroup-size", "32").err
    (config := tmp_path / "shaderfacts.toml").write_text("[lint]\nsubgroup_size = 32\n")
    assert "0 racy" in cli(*lint, "--config", config).err
    config.write_text("[lint]\nsubgroup_size = 48\n")
    assert "`subgroup_size` must be a power of two" in cli(*lint, "--config", config).err
    assert "a power of two from 4 to 128" in cli(*lint, "--subgroup-size", "48").err


def test_the_page_links_the_two_accesses(cli, tmp_path):
    (tmp_path / "a.comp").write_text(SKIPPED)
    cli("show", tmp_path / "a.comp", "-o", tmp_path / "a.html", "--target-env", "vulkan1.2")
    page = (tmp_path / "a.html").read_text("utf-8")
    rows = json.loads(re.search(r'id="model"[^>]*>(.*?)</script>', page, re.DOTALL)[1])["rows"]
    notes = ((at, note) for at, row in enumerate(rows) for note in row.get("notes", ()))
    (write, first), (read, second) = (each for each in notes if each[1]["kind"] == "race")
    assert (first["links"], second["links"]) == ([read], [write])
