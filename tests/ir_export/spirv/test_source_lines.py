"""Results point at the source, whichever way the module says where that is."""

import pytest
from differential.forms import Form, build
from shader_tools import analysed, assemble, assembly

SHADER = """#version 450
layout(binding = 0) buffer Data { int x; } data;
int twice(int given) {
    int result = 0;
    result = 2 * given;
    return result;
}
void main() {
    data.x = 1;
    data.x = twice(3);
}
"""


def dead_writes(folder, files, columns="file, line, function, target"):
    db = analysed(folder, files)
    return db.execute(f"SELECT {columns} FROM dead_writes ORDER BY line, target").fetchall()


@pytest.mark.parametrize("debug", ["-g", "-gV", "-gVS"])
def test_lines_of_a_module(tmp_path, debug):
    data = build(SHADER, "comp", Form(debug=(debug,)))
    assert (b"NonSemantic.Shader.DebugInfo.100" in data) == (debug != "-g")
    assert dead_writes(tmp_path, {"case.spv": data}) == [
        ("shader.comp", 4, "twice", "result"),
        ("shader.comp", 9, "main", "data.x"),
    ]


def test_a_module_without_lines_has_the_same_results(tmp_path):
    assert dead_writes(tmp_path, {"case.spv": build(SHADER, "comp", Form())}) == [
        (None, None, "main", "data.x"),
        (None, None, "twice", "result"),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("case.comp", SHADER),
        ("CASE.COMP.GLSL", SHADER),
        ("windows.comp", "\ufeff" + SHADER.replace("\n", "\r\n")),
    ],
    ids=["plain", "long suffix in capitals", "mark and CRLF"],
)
def test_lines_of_glsl(tmp_path, name, text):
    path = str(tmp_path / name)
    assert dead_writes(tmp_path, {name: text}, "file, line") == [(path, 4), (path, 9)]


def test_lines_of_an_included_file(tmp_path):
    lines = SHADER.splitlines(keepends=True)
    (tmp_path / "twice.h").write_text("".join(lines[2:7]))
    text = "".join([*lines[:2], '#include "twice.h"\n', *lines[7:]])
    assert dead_writes(tmp_path, {"case.comp": text}, "file, line") == [
        (str(tmp_path / "twice.h"), 2),
        (str(tmp_path / "case.comp"), 5),
    ]


def test_assembly_has_its_own_lines(tmp_path):
    text = assembly('; OpStore "in a comment\n\nOpStore %out\n  %c1\nOpStore %out %c2')
    line = text.splitlines().index("OpStore %out") + 1
    assert dead_writes(tmp_path, {"case.spvasm": text}, "line") == [(line,)]


@pytest.mark.parametrize("ending", ["OpNoLine", "OpBranch %next\n%next = OpLabel"])
def test_a_line_marker_holds_until_it_is_ended(tmp_path, ending):
    stores = "OpStore %out %c1\nOpStore %out %c2"
    text = assembly(f"OpLine %file 70 0\n{stores}\n{ending}\n{stores}")
    text = text.replace("OpDecorate", '%file = OpString "a.hlsl"\nOpDecorate', 1)
    found = dead_writes(tmp_path, {"case.spv": assemble(text)}, "file, line")
    assert found == [(None, None), ("a.hlsl", 70), ("a.hlsl", 70)]
