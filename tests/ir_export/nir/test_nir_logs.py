"""Logs as people paste them, and every command on them."""

import json

import pytest
from collection import ask, write
from nir_text import DUMPS, exported, shader
from write_cases import CASES

from shaderfacts import BadInput

OLD = (DUMPS / "counted.mesa-22.3.nir").read_text()
NEW = (DUMPS / "sample.mesa-26.2.nir").read_text()


def each_line(template):
    return lambda text: "".join(
        template.format(line=line, number=number) for number, line in enumerate(text.splitlines())
    )


VARIANTS = {
    "indented": each_line("    {line}\n"),
    "quoted": each_line("> {line}\n"),
    "quoted twice": each_line(">>{line}\n"),
    "CRLF": each_line("{line}\r\n"),
    "logged": each_line("12:00:{number:4} MESA: info: {line}\n"),
    "BOM": lambda text: "\ufeff" + text,
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "traced": lambda text: f"<arg><string><![CDATA[{text}]]></string></arg>",
}


@pytest.mark.parametrize("text", [OLD, NEW], ids=["22.3", "26.2"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_pasted_dump_gives_the_same_facts(variant, text):
    clean, pasted = exported(text).facts, exported(VARIANTS[variant](text)).facts
    del clean["source_file"], pasted["source_file"]
    assert pasted == clean


def test_blank_lines_only_move_the_lines():
    clean, spaced = exported(OLD).facts, exported(OLD.replace("\n", "\n\n")).facts
    assert spaced["instruction"] == clean["instruction"]
    assert [row[2] for row in spaced["source_line"]] == [
        2 * row[2] - 1 for row in clean["source_line"]
    ]


def test_a_log_gives_a_module_for_each_shader_and_a_cut_spares_the_others(cli, tmp_path):
    cut = "\n".join(OLD.splitlines()[:40])
    write(tmp_path / "log.nir", f"nir_opt_dce\n{NEW}It hangs here:\n{cut}\n{OLD}Thanks!\n")
    before = NEW.count("\n") + 2
    ran = cli("analyze", "log.nir", "--db", "facts.db", "-j", "1")
    assert ran.status == 1
    assert f"log.nir:{before + 40}: the dump is cut off inside" in ran.err
    db = tmp_path / "facts.db"
    assert ask(db, "SELECT module, status, stage FROM modules ORDER BY module") == [
        ("log.nir#1", "ok", "fragment"),
        ("log.nir#2", "failed", None),
        ("log.nir#3", "ok", "fragment"),
    ]
    assert ask(db, "SELECT module, file, line FROM loops WHERE trip_count = 40") == [
        ("log.nir#3", "log.nir", before + 40 + 28)
    ]


def test_a_dump_that_is_cut_anywhere_is_refused():
    lines = NEW.rstrip().splitlines()
    for count in range(1, len(lines)):
        kept = "\n".join(lines[:count]).rstrip()
        with pytest.raises(BadInput, match=f"^line {kept.count(chr(10)) + 1}: .*cut off"):
            exported(kept)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no NIR shader in it"),
        (shader("32 %1 = iadd %2, %901"), "line 16: %2 is not defined"),
        (shader("32 %900 = undefined"), "line 16: %900 is defined a second time"),
        (shader("32 %1 = mov %920.z"), "line 16: %920 has no such component"),
        (shader("32 %1 = iadd %1, %901"), "line 16: it uses %1 where its definition does not"),
        (shader("break"), "line 16: it is in no loop"),
        (shader("32 %1 = @load_deref (%910)"), "line 16: %910 is no deref"),
        (shader("@store_ssbo (%910)"), "line 16: its sources or indices do not fit"),
        (shader("loop {\n32 %1 = phi b0: %900\n}"), "line 18: the phi does not name each"),
        (shader("GPU hang detected"), "line 16: this is not NIR: 'GPU hang detected'"),
        (shader("call lost"), "cut off before the function `lost`"),
        (shader("loop {\n" * 1025), "nest deeper than the limit of 1024"),
        (shader("@" + "x" * 5000), "line 16: it is longer than the limit"),
    ],
    ids=lambda value: value[-30:],
)
def test_errors_name_the_line_and_the_cause(text, message):
    with pytest.raises(BadInput, match=message):
        exported(text)


def test_the_summary_counts_unknown_opcodes(cli, tmp_path):
    write(tmp_path / "new.NIR", shader("@summon (%910)\n@summon (%911)"))
    ran = cli("analyze", ".", "--db", "facts.db", "-j", "1")
    assert ran.status == 0
    assert "summon" in ran.out + ran.err
    ((unknown,),) = ask(tmp_path / "facts.db", "SELECT unknown FROM modules")
    assert json.loads(unknown) == {"summon": 2}


@pytest.fixture
def log(cli, tmp_path):
    write(tmp_path / "log.nir", NEW + OLD)
    return "log.nir"


def test_query_run_and_explain(cli, log, tmp_path):
    assert cli("analyze", log, "--db", "facts.db", "-j", "1").status == 0
    found = cli("query", "facts.db", "SELECT line FROM dead_writes ORDER BY 1", "--format", "csv")
    assert found.out.split() == ["line", "32", "116"]
    rule = '.decl sine(line: number)\n.output sine\nsine(line) :- instruction(id, _, "sin", _, _),'
    write(tmp_path / "sine.dl", f"{rule} source_line(id, _, line).\n")
    assert cli("run", "sine.dl", "--db", "facts.db").status == 0
    assert ask(tmp_path / "facts.db", "SELECT line FROM sine") == [(NEW.count("\n") + 49,)]
    explained = cli("explain", "facts.db", f"log.nir:{NEW.count(chr(10)) + 59}")
    assert "trip count of 5" in explained.out
    assert "if ssa_24 {" in explained.out


def test_lint(cli, tmp_path):
    write(tmp_path / "log.nir", OLD + CASES["both_branches_overwrite"])
    ran = cli("lint", "log.nir")
    assert ran.status == 1
    assert f"log.nir:{OLD.count(chr(10)) + 17}: the value stored to `colour` is" in ran.out
    assert "@store_deref (%1, %940)" in ran.out


def test_show(cli, log, tmp_path):
    assert cli("show", f"{log}#2", "-o", "page.html").status == 0
    page = (tmp_path / "page.html").read_text()
    assert "b32csel" in page
    assert "demote_if" not in page


def test_optimize_says_why_it_refuses(cli, log, tmp_path):
    ran = cli("optimize", log, "-o", "out.spv")
    assert ran.status == 1
    assert "Mesa cannot read its printed form back" in ran.err
    assert not (tmp_path / "out.spv").exists()
