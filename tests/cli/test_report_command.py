import json
from contextlib import chdir
from pathlib import Path

import pytest
from collection import ASSEMBLY, SOURCE, compiled, write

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


@pytest.mark.parametrize(("metric", "status"), [("Memory_Operations", 1), ("loops", 0), ("x", 2)])
def test_fail_on_hurt(cli, dbs, metric, status):
    assert cli("report", *dbs, "--fail-on-hurt", metric).status == status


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
