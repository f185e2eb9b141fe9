"""The text that is quoted and the headers that are compiled are those that the user wrote."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from collection import SOURCE, ask, compiled, write

from shaderfacts import Flags, Resources, analyze
from shaderfacts.analyses.database.store import read_code
from shaderfacts.analyses.sources.front_end import export
from shaderfacts.ir_export.facts import module_id
from shaderfacts.ir_export.spirv import export_spirv, tools
from shaderfacts.ir_export.spirv.compilers.description import Request
from shaderfacts.ir_export.spirv.compilers.driver import compile_shader

ONE_JOB = Resources(jobs=1)
COMMENTS = "// 色を計算\n// Größe prüfen, café\n// Яркость\n"
HEADER = "float f() {\n    float y = 0.0;\n    y = 2.0;\n    return y;\n}\n"


def including(name):
    return f"#version 450\n#include {name}\nout float o;\nvoid main() {{ o = f(); }}\n"


def dead_writes(*arguments, **flags):
    assert analyze(arguments, "a.db", flags=Flags(**flags), resources=ONE_JOB).failures == []
    return ask("a.db", "SELECT file, line FROM dead_writes")


@pytest.mark.parametrize("target", ["vulkan1.0", "vulkan1.1"])
def test_the_text_is_kept_whole_and_in_the_database(target):
    texts = {
        "in/é.frag": including("<größe/色.h>") + COMMENTS * 6000 + "// é",
        "bibliothèque/größe/色.h": COMMENTS + '#include "計.h"\n' + HEADER,
        "bibliothèque/größe/計.h": "// é\nfloat g() { return 1.0; }\n",
    }
    texts["in/é.frag"] = texts["in/é.frag"].replace("f()", "f() + g()")
    for name, text in texts.items():
        write(Path(name), text.replace("\n", "\r\n"))
    found = dead_writes("in", include_dirs=("bibliothèque",), target_env=target)
    assert found == [("bibliothèque/größe/色.h", 6)]
    assert dict(ask("a.db", "SELECT path, text FROM source_file")) == texts
    with closing(sqlite3.connect("a.db")) as db:
        code = read_code(db, *db.execute("SELECT id FROM modules").fetchone())
    assert tools.validate(code.data) is None
    shutil.rmtree("bibliothèque")
    assert {
        path: text for _, path, text in export(code, module_id(1)).facts["source_file"]
    } == texts


def test_a_missing_header_is_called_by_its_name():
    (failure,) = analyze(write(Path("a.frag"), including('"größe.h"')), "a.db").failures
    assert failure.endswith("größe.h")


def test_text_that_a_compiler_has_spoilt_is_not_quoted():
    data = compiled(SOURCE).replace(b"main() {\n", b"main() \xc3\xff")
    ((_, _, text),) = export_spirv(data, module_id(1)).facts["source_file"]
    assert text.splitlines() == SOURCE.splitlines()[:2]


def test_a_format_string_is_not_taken_for_a_file():
    source = (
        b"#version 450\n#extension GL_EXT_debug_printf : enable\n"
        b'#include "h"\nvoid main() { debugPrintfEXT("h"); }\n'
    )
    data = compile_shader(Request(source, "comp", "a.comp", "/in", {"/in/h": ("in/h", b"\n")}))
    assert data.count(b"in/h\0") == 1


@pytest.mark.parametrize(
    ("shader", "name", "include_dirs"),
    [
        ("src/a.frag", '"link/../h.h"', ()),
        ("src/a.frag", r'"link\..\h.h"', ()),
        ("src/a.frag", '"link/up.h"', ()),
        ("src/link/a.frag", '"../h.h"', ()),
        ("other/a.frag", '"h.h"', ("src/link/..",)),
        ("other/a.frag", '"../h.h"', ("src/link",)),
        ("other/a.frag", '"../lib/empty/../h.h"', ()),
    ],
)
def test_an_include_goes_where_the_system_leads_it(shader, name, include_dirs):
    write(Path("lib/deep/up.h"), '#include "../h.h"\n')
    write(Path("src/h.h"), "float f() { return 1.0; }\n")
    os.mkdir("lib/empty")
    os.symlink("../lib/deep", "src/link")
    write(Path(shader), including(name))
    for line in (2, 3):
        write(Path("lib/h.h"), "\n" * (line - 2) + HEADER)
        assert dead_writes(shader, include_dirs=include_dirs) == [("lib/h.h", line)]


def test_a_backslash_parts_folders():
    write(Path("inc/n.h"), HEADER)
    assert dead_writes(write(Path("a.frag"), including(r'"inc\n.h"'))) == [("inc/n.h", 2)]
