"""What `show` refuses, and that it agrees with the database."""

import json
import re
from pathlib import Path

from collection import ask, write
from shader_tools import ROOT

BLUR = ROOT / "examples" / "blur.comp"


def test_a_bad_shader_leaves_the_old_page(show, tmp_path):
    shader, page = tmp_path / "bad.spv", tmp_path / "page.html"
    shader.write_bytes(b"not a shader, but of some length")
    page.write_text("old")
    done = show(shader, "-o", page)
    assert done.status == 1
    assert done.err.startswith(f"{shader}: ") and done.err.count("\n") == 1
    assert page.read_text() == "old"


def test_a_folder_is_refused(show, tmp_path):
    done = show(BLUR.parent, "-o", tmp_path / "page.html")
    assert (done.status, "it is a folder" in done.err) == (2, True)


def test_the_page_replaces_neither_its_input_nor_another_source(show, tmp_path):
    shader = tmp_path / "blur.comp"
    shader.write_text(BLUR.read_text())
    assert show(shader, "-o", shader).status == 2
    assert show(BLUR, "-o", shader).status == 2
    assert shader.read_text() == BLUR.read_text()


def test_a_page_that_cannot_be_written_is_named(show, tmp_path):
    done = show(BLUR, "-o", tmp_path)
    assert (done.status, done.err) == (
        1,
        f"{tmp_path}: cannot write there: Is a directory\n",
    )


def test_induction_variables_read_as_in_their_view(show, cli):
    shader = write(
        Path("a.comp"),
        """#version 450
        layout(std430, binding = 0) buffer Data { ivec2 size; float data[]; };
        void main() {
            ivec2 n = size;
            int stride = n.x * n.y;
            for (int i = stride; i < 99; i += stride) { int j = 3 * i + n.y; data[j] = 1.0; }
            for (float x = 0.5; x < 9.0; x += 0.1) data[0] += x;
        }""",
    )
    show(shader, "-o", "a.html")
    cli("analyze", shader, "--db", "a.db")
    texts = re.findall(r'"text":("[^"]* induction variable[^"]*")', Path("a.html").read_text())
    pattern = r"(\w+) is a \w+ induction variable.*?: it starts at (.*) and steps by (.*)\. Its"
    shown = {found.groups() for text in texts if (found := re.match(pattern, json.loads(text)))}
    query = """SELECT name, CAST(start AS TEXT), CAST(step AS TEXT) FROM induction_variables
        WHERE name NOT NULL"""
    assert shown == {tuple(map(str, row)) for row in ask("a.db", query)}
    assert {name for name, _, _ in shown} == {"i", "j", "x"}
