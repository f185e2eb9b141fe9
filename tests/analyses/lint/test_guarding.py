"""What `lint` does for a tree in CI: variants, headers, comments, the baseline and SARIF."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest
from collection import compiled, write
from shader_tools import ROOT

START = "#version 450\nlayout(binding = 0) buffer Data { float o; int data[4]; };\nvoid main() {\n"
OUTSIDE = "for (int i = 0; i < COUNT; i++) data[i] = i;"


def shader(*lines, name="a.comp"):
    """The first of the lines is line 4."""
    return write(Path(name), START + "\n".join(lines) + "\n}\n")


@pytest.fixture
def lint(cli):
    return lambda *arguments: cli("lint", *arguments, "-j", "1")


@pytest.fixture
def places(lint):
    def run(*arguments):
        found = json.loads(lint(*arguments, "--format", "json").out)
        return [f"{each['file']}:{each['line']} {each['check']}" for each in found]

    return run


def test_a_hazard_needs_one_variant_and_a_dead_write_all_that_compile_it(lint):
    shader(
        *("float needed = o;", "float never = o;", "#if COUNT == 5", "float rare = o;"),
        *("o = -needed;", "#endif", OUTSIDE),
    )
    settings = '[[shaders]]\nfiles = "*.comp"\ndefines = { COUNT = [4, 5, 6, "x", "y"] }'
    write(Path("shaderfacts.toml"), settings)
    ran = lint()
    assert re.findall(r"(?m)^a.comp:(\d+): .*?(\(in .*\))? \[", ran.out) == [
        ("10", "(in a.comp[COUNT=5], and 1 more)"),
        ("5", ""),
        ("7", ""),
    ]
    assert "a.comp:10: 'x' : undeclared identifier (in the variant COUNT=x)\n" in ran.err
    assert ran.err.endswith("3 findings in 3 modules: 1 error, 2 warnings; 1 failed to compile\n")


def test_a_header_stands_for_the_shaders_that_include_it(lint, places):
    write(Path("inc/outer.h"), '#include "inner.glsl"\n')
    write(Path("inc/inner.glsl"), "#define V 1.0\n")
    write(Path("inc/idle.glsl"), "#define V 1.0\n")
    shader('#include "../inc/outer.h"', "float x = V;", name="in/a.comp")
    shader("float x = 1.0;", name="in/b.comp")
    assert places("inc/inner.glsl") == places("inc/outer.h") == ["in/a.comp:5 dead-write"]
    idle = lint("inc/idle.glsl")
    assert (idle.status, "no shader includes it" in idle.err) == (0, True)


def test_a_line_that_one_includer_needs_is_no_dead_write(places):
    write(Path("body.h"), "float some = o;\nfloat none = o;\n#ifdef USE\no = -some;\n#endif\n")
    shader('#include "body.h"')
    shader("#define USE", '#include "body.h"', name="b.comp")
    assert places(".") == places("body.h", "--force-exclude") == ["body.h:2 dead-write"]
    assert places("a.comp", "--force-exclude") == []


def test_a_hazard_in_a_header_is_reported_once_whatever_its_witness(places):
    write(Path("fill.h"), "int at = COUNT; data[at] = 0;\n")
    for count in (4, 5):
        shader(f"#define COUNT {count}", '#include "fill.h"', name=f"a{count}.comp")
    assert places("a4.comp", "a5.comp") == ["fill.h:1 index-out-of-bounds"]


def test_variants_with_no_lines_are_held_together_too(lint):
    shader("float needed = o, unset;", "o = unset;", "#if A", "o += needed;", "#endif")
    command = '["glslangValidator", "-V", "{defines}", "{input}", "-o", "{output}"]'
    settings = f'[[shaders]]\nfiles = "*.comp"\ndefines = {{ A = [0, 1] }}\ncommand = {command}'
    ran = lint("--config", write(Path("shaderfacts.toml"), settings))
    assert re.findall(r"(?m)\[([a-z-]+)\]$", ran.out) == ["unwritten-read"]


def test_a_comment_covers_the_lines_of_one_expression(places):
    comment = "// shaderfacts: ignore[dead-write]"
    shader(comment, "#if 1", "float a =", "o * max(o,", "o)", "+ o;", "#endif", "float b = o;")
    assert places("a.comp", "--stale-ignores") == ["a.comp:11 dead-write"]


def test_a_stage_that_is_not_there_is_named(lint):
    shader("o = 1.0;")
    write(Path("shaderfacts.toml"), '[[pipelines]]\nstages = ["a.vert", "a.frag"]')
    assert "in [[pipelines]], there is no a.vert" in lint().err


def test_pragmas_that_disagree_need_a_stage(lint):
    pragmas = "#if A\n#pragma shader_stage(vertex)\n#else\n#pragma shader_stage(compute)\n#endif"
    shader(pragmas, "o = 1.0;", name="a.glsl")
    assert "for vert and comp; choose one with --stage" in lint("a.glsl").err
    assert "0 findings in 1 module" in lint("a.glsl", "--stage", "comp").err


def test_a_binary_beside_its_source_is_passed_over(lint):
    binary = compiled(shader("float x = o;").read_text())
    for name in ("a.comp.spv", "a.spv", "other.spv"):
        write(Path(name), binary)
    found = json.loads(lint(".", "--format", "json").out)
    assert [each["module"] for each in found] == ["./a.comp", "./other.spv"]


def test_the_hook_passes_over_what_is_excluded_or_no_shader(cli):
    hook = (ROOT / ".pre-commit-hooks.yaml").read_text()
    entry, files = (re.search(rf"{key}: (.*)", hook)[1] for key in ("entry", "files"))
    write(Path("shaderfacts.toml"), 'exclude = ["vendor"]')
    names = [shader("float x = o;", name=name) for name in ("a.comp", "vendor/b.comp")]
    names += [write(Path("host.h"), "int main();"), Path("shaderfacts.toml")]
    assert all(re.search(files, str(name)) for name in names)
    summaries = [cli(*shlex.split(entry)[1:], name).err for name in names]
    assert [summary[:9] for summary in summaries] == [
        "1 finding",
        "0 finding",
        "0 finding",
        "1 finding",
    ]


def test_a_comment_silences_its_line_or_the_next(lint, places):
    shader(
        "float a = o;  // shaderfacts: ignore[dead-write]",
        "float b = o;",
        "/* Shaderfacts:ignore[ invariant-work, Dead-Write ] because */",
        "// It is for the debugger.",
        "float c = o;",
        "float d = o;  // shaderfacts: ignore[dead-writ]",
        "#if 0",
        "float e = o;  // shaderfacts: ignore[dead-write]",
        "#endif",
    )
    assert places("a.comp") == ["a.comp:5 dead-write", "a.comp:9 dead-write"]
    ran = lint("a.comp", "--stale-ignores")
    assert re.findall(r"(?m)^a.comp:(.*) \[stale-ignore]", ran.out) == [
        "6: there is no `invariant-work` here to silence; remove the comment",
        "9: unknown check `dead-writ`; did you mean `dead-write`?",
    ]
    assert ran.err == "4 findings in 1 module; 2 silenced\n"
    assert "a.comp:6 stale-ignore" not in places(
        "a.comp", "--stale-ignores", "--select", "dead-write"
    )


def test_only_new_findings_fail_however_the_old_ones_move(lint, places, monkeypatch):
    twice = "o = 1.0;", "o = 2.0;", "data[0] += int(o);"
    shader("float x = o + 1.0;", "data[1] = int(o);", *twice)
    assert lint(".", "--baseline", "b.json").status == 2
    written = lint(".", "--baseline", "b.json", "--update-baseline")
    assert written == (0, "", "b.json: written, with 2 findings\n")
    shader("", "data[1] = int(o);", *twice, "\tfloat x=o+1.0;  // moved")
    os.mkdir("sub")
    monkeypatch.chdir("sub")
    assert lint("..", "--baseline", "../b.json") == (
        0,
        "",
        "0 new findings in 1 module; 2 in the baseline\n",
    )
    monkeypatch.chdir("..")
    shader(*twice, "data[1] = int(o);", *twice)
    assert places("a.comp", "--baseline", "b.json") == ["a.comp:4 dead-write"]
    assert "; 1 mended" in lint("a.comp", "--baseline", "b.json").err


def test_an_update_keeps_what_it_has_not_checked(lint):
    def update(*arguments):
        lint(*arguments, "--update-baseline")
        return [each["file"] for each in json.loads(Path("b.json").read_text())["findings"]]

    write(Path("shaderfacts.toml"), '[lint]\nbaseline = "b.json"')
    names = [str(shader("float x = o;", name=f"{name}.comp")) for name in "abcd"]
    assert update() == update("--select", "invariant-work") == names
    shader(name="a.comp")
    assert update("a.comp") == names[1:]
    shader("syntax error", name="b.comp")
    os.remove("c.comp")
    assert update() == ["b.comp", "d.comp"]


@pytest.mark.parametrize("text", ['{"name": "package"}', "[1]", "<<<<<<< HEAD"])
def test_a_file_that_is_no_baseline_is_not_replaced(lint, text):
    write(Path("b.json"), text)
    ran = lint(shader(), "--baseline", "b.json", "--update-baseline")
    assert (ran.status, Path("b.json").read_text()) == (2, text)
    assert "it is no baseline" in ran.err


def test_sarif_has_what_code_scanning_reads(lint, monkeypatch):
    def run(*before):
        shader(*before, "o = 1.0;", "o = 2.0;", OUTSIDE, name="é #1.comp")
        return json.loads(lint(".", "-DCOUNT=5", "--format", "sarif").out)["runs"][0]

    os.mkdir(".git")
    os.mkdir("my shaders")
    monkeypatch.chdir("my shaders")
    first, moved = run(), run("", "")
    error, warning = first["results"]
    assert (error["level"], warning["level"]) == ("error", "warning")
    place = warning["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "my%20shaders/%C3%A9%20%231.comp"
    steps = [step["location"] for step in warning["codeFlows"][0]["threadFlows"][0]["locations"]]
    assert [step["physicalLocation"]["region"]["startLine"] for step in steps] == [4, 5]
    prints = [
        [each["partialFingerprints"]["primaryLocationLineHash"] for each in one["results"]]
        for one in (first, moved)
    ]
    assert prints[0] == prints[1] and len(set(prints[0])) == 2
    rule = first["tool"]["driver"]["rules"][warning["ruleIndex"]]
    assert rule["fullDescription"]["text"].startswith("A store that nothing can observe")
    assert "## Mended" in rule["help"]["markdown"]


HELPERS = """shared float tile[64];
void wait() { barrier(); }
void put(uint i) { tile[i] = 1.0; }
float get(uint i) { return tile[i]; }
"""


@pytest.mark.parametrize(
    ("check", "body"),
    [
        ("divergent-barrier", "if (me < 9) wait();"),
        ("shared-race", "put(me); o = get(63 - me);"),
        ("shared-race", "put(me / 2);"),
        ("index-out-of-bounds", "o = get(64);"),
    ],
)
def test_a_known_error_in_a_helper_is_new_in_another_shader(lint, check, body):
    def kernel(name):
        start = START.replace("void", 'layout(local_size_x = 64) in;\n#include "helpers.h"\nvoid')
        write(Path(name), f"{start}uint me = gl_LocalInvocationID.x;\n{body}\n}}\n")

    write(Path("helpers.h"), HELPERS)
    kernel("old.comp")
    assert lint(".", "--baseline", "known.json", "--update-baseline").status == 0
    assert lint(".", "--baseline", "known.json").status == 0
    kernel("young.comp")
    ran = lint(".", "--baseline", "known.json", "--select", check, "--format", "json")
    assert [each["module"] for each in json.loads(ran.out)] == ["./young.comp"]


def test_a_comment_at_the_end_of_an_expression_covers_its_start(places):
    shader("float a = o;", "float b = max(o,", "o", "); // shaderfacts: ignore[dead-write]")
    write(Path("b.comp"), Path("a.comp").read_text().replace("max(o,\no\n)", "o +\no"))
    found = places("a.comp", "b.comp", "--stale-ignores")
    assert found == ["a.comp:4 dead-write", "b.comp:4 dead-write"]


def test_lines_are_counted_as_in_an_editor(places):
    shader(
        "#line 100 /* made",
        "elsewhere */ float a = o; // shaderfacts: ignore[dead-write]",
        "float b = o;",
    )
    assert places("a.comp", "--stale-ignores") == ["a.comp:6 dead-write"]
    shader("#line 100", "float b = __LINE__;")
    assert places("a.comp") == ["a.comp:100 dead-write"]


def test_a_comment_does_not_reach_back_past_the_end_of_a_statement(places):
    either = "#if FAST", "o = max(o,", "#else", "o = min(o,", "#endif", "1.0);"
    shader(*either, "float a = o;", "float b = o; // shaderfacts: ignore[dead-write]")
    assert places("a.comp") == ["a.comp:10 dead-write"]
