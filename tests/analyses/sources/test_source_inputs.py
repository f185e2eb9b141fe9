"""GLSL and assembly as people save them, and files that are no shader."""

import os
import random
from pathlib import Path

import pytest
from collection import ASSEMBLY, DEAD_LINE, SOURCE, ask, spirv, write

from shaderfacts import BadInput, Flags, Resources, ShaderfactsError, analyze
from shaderfacts.analyses.sources.front_end import export, split
from shaderfacts.analyses.sources.reading import Source, read_source
from shaderfacts.analyses.sources.search import find_inputs
from shaderfacts.ir_export.facts import MOST_BYTES, module_id

ONE_JOB = Resources(jobs=1)
INCLUDING = """\
#version 450
#include "common/scale.glsl"
layout(location = 0) out float colour;
void main() {
    colour = 0.0;
    colour = scaled(FACTOR);
}
"""
HEADER = "float scaled(float x) {\n    float y = 0.0;\n    y = 2.0 * x;\n    return y;\n}\n"


def from_windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


def test_results_point_at_the_lines_of_the_text_however_it_was_saved():
    files = {
        "plain.comp": SOURCE,
        "deep/er/WINDOWS.Comp.GLSL": from_windows(SOURCE),
        'it\'s "odd" é.comp': SOURCE,
        "plain.spvasm": ASSEMBLY,
        "WINDOWS.SPVASM": from_windows(ASSEMBLY),
    }
    for name, text in {**files, "notes.txt": "passed over", "header.glsl": HEADER}.items():
        write(Path("in", name), text)
    assert analyze("in", "a.db", resources=ONE_JOB).modules == len(files)
    assert set(ask("a.db", "SELECT module, file, line, target FROM dead_writes")) == {
        (f"in/{name}", f"in/{name}", *((DEAD_LINE, "data[0]") if "#" in text else (15, "unused")))
        for name, text in files.items()
    }
    assert set(ask("a.db", "SELECT text FROM source_file")) == {(SOURCE,), (ASSEMBLY,)}


def test_includes_and_macros_are_used_and_watched():
    write(Path("lit.frag"), INCLUDING)
    header = write(Path("library/common/scale.glsl"), from_windows(HEADER))

    def run(factor="2.0"):
        flags = Flags(include_dirs=("library",), defines=(f"FACTOR={factor}",))
        analysed = analyze("lit.frag", "a.db", flags=flags).analysed
        return analysed, set(ask("a.db", "SELECT file, line FROM dead_writes"))

    found = {("lit.frag", 5), (str(header), 2)}
    assert run() == (1, found)
    assert run() == (0, found)
    assert run("3.0") == (1, found)
    write(header, "\n" + HEADER)
    assert run("3.0") == (1, {("lit.frag", 5), (str(header), 3)})
    write(Path("common/scale.glsl"), "float scaled(float x) { return x; }\n")  # Hides the other.
    assert run("3.0") == (1, {("lit.frag", 5)})


@pytest.mark.parametrize(
    "start",
    [
        '/*\n#version 330\n*/\n#version 450\n#include "k.glsl"\n',
        '#version 450 /* It goes\n on. */\n#include "k.glsl"\n',
        "#version 150\n#include <k.glsl>\n",
        '#version 310 es\r#include "k.glsl"\r',
    ],
)
def test_an_include_works_and_moves_no_line(start):
    write(Path("library/k.glsl"), "#define K 1.0")
    text = start + "void main() {\ngl_PointSize = K;\n}\n"
    (file,) = find_inputs([write(Path("a.vert"), text)])
    ((_, code),) = split(read_source(file, Flags(include_dirs=("library",))))
    facts = export(code, module_id(1)).facts
    lines = {id_: line for id_, _, line in facts["source_line"]}
    assert [lines[store[0]] for store in facts["store"]] == [len(start.splitlines()) + 2]


def test_each_bad_file_gets_one_line_and_the_rest_are_done():
    good = spirv()
    bad = {
        "empty.spv": (b"", ": the file is empty"),
        "blank.frag": ("\n", ": the file is empty"),
        "foreign.spv": (b"\x89PNG" + bytes(40), ": not SPIR-V: at byte 0"),
        "cut.spv": (good[:24], ": truncated: the instruction at byte 20 needs 8 bytes, and 4 are"),
        "zero.spv": (good[:20] + bytes(8), ": the instruction at byte 20 has a length of zero"),
        "wide.comp": (SOURCE.encode("utf-16"), ": not text in UTF-8"),
        "wrong.comp": (SOURCE.replace("1.5", "nope"), f":{DEAD_LINE}: 'nope' : undeclared"),
        "lost.frag": (INCLUDING, ":2: '#include' : Could not process include directive"),
        "typo.spvasm": (ASSEMBLY.replace("OpStore", "OpStor"), ":15: Invalid Opcode name"),
        "open.spvasm": (ASSEMBLY.replace("OpFunctionEnd", ""), ":10: OpFunction starts a function"),
        "id.spvasm": (ASSEMBLY.replace("d %one", "d %two"), ":15: OpStore uses %two, which is un"),
        "huge.spv": (b"", f": it has {MOST_BYTES + 1:,} bytes, and the limit is"),
        "stageless.glsl": (SOURCE, ": its stage is not known"),
    }
    for name, (content, _) in bad.items():
        write(Path(name), content)
    os.truncate("huge.spv", MOST_BYTES + 1)
    os.mkfifo("pipe.spv")
    causes = {name: cause for name, (_, cause) in bad.items()}
    causes |= {"pipe.spv": ": it is not a regular file", "gone.spv": ": cannot read it: No such"}

    summary = analyze([*causes, write(Path("good.spv"), good)], "a.db", resources=ONE_JOB)
    errors = dict(ask("a.db", "SELECT module, error FROM modules WHERE status = 'failed'"))
    assert {name: line[: len(name + causes[name])] for name, line in errors.items()} == {
        name: name + cause for name, cause in causes.items()
    }
    assert sorted(summary.failures) == sorted(errors.values())
    assert not any("\n" in line for line in summary.failures)
    assert ask("a.db", "SELECT module FROM dead_writes") == [("good.spv",)]


def test_a_missing_tool_is_named_and_tried_again(monkeypatch):
    names = [write(Path("a.comp"), SOURCE), write(Path("b.spvasm"), ASSEMBLY)]
    names.append(write(Path("c.spv"), spirv()))
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert analyze(names, "a.db", resources=ONE_JOB).failures == [
            "a.comp: needs glslangValidator, which is not on PATH;"
            " install the package glslang-tools",
            "b.spvasm: needs spirv-as, which is not on PATH; install the package spirv-tools",
        ]
    assert analyze(names, "a.db", resources=ONE_JOB).failures == []


def test_damaged_assembly_gives_a_result_or_an_error():
    chance, outcomes = random.Random(1), set()
    for _ in range(60):
        lines = [line.split() for line in ASSEMBLY.splitlines() if line]
        line, words = chance.choice(lines), [*ASSEMBLY.split(), "!0", "!0xffffffff", '"', "\f"]
        line[chance.randrange(len(line))] = chance.choice(words)
        ((_, code),) = split(
            Source("assembly", "a.spvasm", "\n".join(map(" ".join, lines)).encode())
        )
        try:
            outcomes.add(type(code if isinstance(code, BadInput) else export(code, module_id(1))))
        except BadInput:
            outcomes.add(BadInput)
    assert {outcome.__name__ for outcome in outcomes} == {"Export", "BadInput"}


def test_a_search_finds_each_file_once_and_ends_at_a_circle_of_links():
    write(Path("in/sub/a.spv"), b"")
    os.symlink("..", "in/sub/up")
    found = find_inputs(["in", "in/sub", "./in/sub/a.spv"])
    assert [(one.path, one.relative) for one in found] == [("in/sub/a.spv", "sub/a.spv")]


def test_a_name_that_is_not_utf8_is_spelt_out():
    write(Path(os.fsdecode(b"in/caf\xe9.spv")), spirv())
    analyze("in", "a.db")
    assert analyze("in", "a.db", prune=True).pruned == 0
    assert ask("a.db", "SELECT module FROM dead_writes") == [(r"in/caf\xe9.spv",)]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (Flags(), "no shaders in empty"),
        (Flags(defines=("-o",)), "-D takes NAME"),
        (Flags(target_env="metal"), "unknown --target-env `metal`"),
    ],
)
def test_a_wrong_call_makes_no_database(flags, message):
    os.mkdir("empty")
    with pytest.raises(ShaderfactsError, match=message):
        analyze("empty", "a.db", flags=flags)
    assert os.listdir() == ["empty"]
