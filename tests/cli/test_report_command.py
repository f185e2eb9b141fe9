import json
import subprocess
from contextlib import chdir
from pathlib import Path

import pytest
from collection import ASSEMBLY, SOURCE, compiled, write
from shader_tools import ROOT

from shaderfacts import analyze
from shaderfacts.ir_export.spirv.tools import assemble

STORE = "OpStore %unused %one\n"


def with_stores(count):
    """It has five instructions besides."""
    return assemble(ASSEMBLY.replace(STORE, STORE * count))


@pytest.fixture(scope="module")
def dbs(tmp_path_factory):
    pairs = {"same": (2, 2), "sub/helped": (5, 1), "hurt": (4, 6), "most `hurt`": (1, 2)}
    with chdir(folder := tmp_path_factory.mktemp("report")):
        for name, (before, after) in pairs.items():
            write(Path(f"old/{name}.spv"), with_stores(before))
            write(Path(f"new/{name}.spv"), with_stores(after))
        write(Path("old/text.spvasm"), ASSEMBLY)
        write(Path("new/text.spvasm.spv"), with_stores(1))
        for path in ("old/gone.spv", "new/added.spv", "old/broken.spv"):
            write(Path(path), with_stores(1))
        write(Path("new/broken.spv"), b"")
        analyze("old", "old.db")
        analyze(folder / "new", "new.db")
    return folder / "old.db", folder / "new.db"


def test_json_has_every_figure(cli, dbs):
    report = json.loads(cli("report", *dbs, "--format", "json").out)
    assert report["metrics"]["memory-operations"] == {
        "total": {"before": 13, "after": 12, "percent": pytest.approx(-100 / 13)},
        "affected": {"before": 10, "after": 9, "percent": -10},
        "helped": 1,
        "hurt": 2,
        "worst_hurt": [
            {"module": "most `hurt`.spv", "before": 1, "after": 2, "percent": 100},
            {"module": "hurt.spv", "before": 4, "after": 6, "percent": 50},
        ],
    }
    assert report["metrics"]["instructions"]["total"]["before"] == 13 + 5 * 5
    unpaired = [report[key] for key in ("paired", "only_before", "only_after", "failed")]
    assert unpaired == [5, ["gone.spv"], ["added.spv"], ["broken.spv"]]


def test_text_and_markdown(cli, dbs):
    text = cli("report", *dbs).out
    assert "total memory operations: 13 -> 12 (-7.69%)\n" in text
    assert "only before: 1\n  gone.spv\n" in text
    markdown = cli("report", *dbs, "--format", "markdown").out
    assert "| memory-operations | 13 -> 12 (-7.69%) | 10 -> 9 (-10.00%) | 1 | 2 |\n" in markdown
    assert "- `` most `hurt`.spv ``: 1 -> 2 (+100.00%)\n" in markdown


def one_module_on_each_side(after):
    for side, code in (("old", with_stores(1)), ("new", after)):
        write(Path(side, "other.spv"), with_stores(1))
        write(Path(side, "sub/main.spv"), code)
        analyze(side, f"{side}.db")


def guarded(cli, metric):
    return cli("report", "old.db", "new.db", "--fail-on-hurt", metric).status


def test_fail_on_hurt(cli):
    one_module_on_each_side(with_stores(2))
    assert [guarded(cli, metric) for metric in ("Memory_Operations", "loops", "x")] == [1, 0, 2]


def test_a_module_that_now_fails_is_hurt(cli):
    one_module_on_each_side(b"")
    assert guarded(cli, "loops") == 1
    assert cli("report", "new.db", "old.db", "--fail-on-hurt", "loops").status == 0


@pytest.mark.parametrize("given", ["new/sub/main.spv", "new/sub"])
def test_a_file_that_is_analysed_again_keeps_its_partner(cli, given):
    one_module_on_each_side(with_stores(1))
    write(Path("new/sub/main.spv"), with_stores(2))
    analyze(given, "new.db")
    assert guarded(cli, "instructions") == 1


def test_a_name_that_is_in_two_folders_on_one_side_only(cli):
    for path in ("old/a/main.spv", "old/b/main.spv", "new/a/main.spv"):
        write(Path(path), with_stores(1))
    analyze(["old/a", "old/b"], "old.db")
    analyze("new/a", "new.db")
    report = json.loads(cli("report", "old.db", "new.db", "--format", "json").out)
    assert (report["paired"], report["only_before"]) == (1, ["b/main.spv"])


def test_one_name_in_two_folders_and_no_name_in_common(cli, dbs):
    for side, code in (("old", with_stores(1)), ("new", compiled(SOURCE))):
        write(Path(side, "a/main.spv"), with_stores(1))
        write(Path(side, "b/main.spv"), code)
        analyze([f"{side}/a", f"{side}/b"], f"{side}.db")
    metrics = json.loads(cli("report", "old.db", "new.db", "--format", "json").out)["metrics"]
    for name in ("loops", "peak-components", "peak-vec4-slots"):
        assert [worst["module"] for worst in metrics[name]["worst_hurt"]] == ["b/main.spv"]
    assert "only after: 2\n" in cli("report", dbs[0], "new.db").out
    assert cli("report", dbs[0], "new.db", "--fail-on-hurt", "loops").status == 2


def test_findings_that_are_new_or_mended_but_not_those_that_moved(cli):
    start = "#version 450\nlayout(binding = 0) buffer B { float o; };\nvoid main() {\n"
    moved, silenced = "float moved = o;\n", "float quiet = o; // shaderfacts: ignore[dead-write]\n"
    write(Path("old/a.comp"), f"{start}{moved}float mended = o;\n}}\n")
    write(Path("new/a.comp"), f"{start}float fresh = o;\n\n{moved}{silenced}}}\n")
    write(Path("new/added.comp"), f"{start}float added = o;\n}}\n")
    for side in ("old", "new"):
        analyze(side, f"{side}.db")
    findings = json.loads(cli("report", "old.db", "new.db", "--format", "json").out)["findings"]
    places = {kind: [(f["file"], f["line"]) for f in found] for kind, found in findings.items()}
    assert places == {
        "new": [("new/a.comp", 4), ("new/added.comp", 4)],
        "mended": [("old/a.comp", 5)],
    }
    line = "old/a.comp:5: the value stored to `mended` is never read [dead-write]"
    assert f"mended findings: 1\n  {line}\n" in cli("report", "old.db", "new.db").out
    assert "findings" not in cli("report", "old.db", "new.db", "--no-findings").out


def test_a_stale_binary_beside_its_source_brings_no_finding(cli):
    start = "#version 450\nlayout(binding = 0) buffer B { float o; };\nvoid main() {\n"
    for side, gap in (("old", ""), ("new", "\n\n")):
        source = write(Path(side, "a.comp"), f"{start}float moved = o;\n}}\n")
        command = ["glslangValidator", "--quiet", "-g", "-V", source, "-o", f"{source}.spv"]
        subprocess.run(command, check=True)
        write(Path(source), f"{start}{gap}float moved = o;\n}}\n")
        analyze(side, f"{side}.db")
    findings = json.loads(cli("report", "old.db", "new.db", "--format", "json").out)["findings"]
    assert findings == {"new": [], "mended": []}


def test_the_change_by_opcode_between_two_nir_dumps(cli):
    dump = (ROOT / "tests/ir_export/nir/dumps/counted.mesa-26.2.nir").read_text()
    for side, text in (("old", dump), ("new", dump.replace("= iadd", "= ixor", 1))):
        analyze(write(Path(side, "a.nir"), text), f"{side}.db")
    opcodes = json.loads(cli("report", "old.db", "new.db", "--format", "json").out)["opcodes"]
    assert {op: c["after"] - c["before"] for op, c in opcodes.items()} == {"iadd": -1, "ixor": 1}
    assert "  ixor: 0 -> 1 (from none)\n" in cli("report", "old.db", "new.db").out
