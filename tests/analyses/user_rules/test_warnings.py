"""Likely slips get a place and a suggestion, and the rules still run."""

from pathlib import Path

import pytest
from shader_tools import ROOT

import shaderfacts

HEAD = ".decl r(value: Value)\n.output r\n"


def run(cli, db, rule):
    Path("mine.dl").write_text(HEAD + rule)
    return cli("run", "mine.dl", "--db", db)


@pytest.mark.parametrize(
    ("rule", "warning"),
    [
        (
            "r(value) :- load(value, deref), deref_member(derf, _, _, _, _), name(deref, _).",
            "3:46: warning: `derf` is used only once; did you mean `deref`?",
        ),
        (
            "r(v) :- load(v, place).",
            "3:17: warning: `place` is used only once; write `_` or `_place` if any value will do",
        ),
        (
            "r(v) :- instruction(v, block, _, _, type), in_loop(type, _), block != 0.",
            "3:52: warning: `type` is a `Type` in `instruction`, but column `block` of `in_loop`"
            " takes a `Block`; did you mean `block`?",
        ),
        (
            'r(v) :- instruction(v, _, "fmull", _, _).',
            '3:27: warning: no `op` of `instruction` is "fmull"; did you mean "fmul"?',
        ),
        (
            'r(v) :- variable(v, _, storage, _), storage = "Workgroup".',
            '3:47: warning: no `storage` of `variable` is "Workgroup"; did you mean "workgroup"?',
        ),
        (
            'r(v) :- barrier(v, _, "workgrup").',
            '3:23: warning: no `memory` of `barrier` is "workgrup"; did you mean "workgroup"?',
        ),
        (
            'r(v) :- divergent_instruction(v, "qaud").',
            '3:34: warning: no `within` of `divergent_instruction` is "qaud"; did you mean "quad"?',
        ),
        (
            'r(v) :- builtin(v, "FragCord").',
            '3:20: warning: no `name` of `builtin` is "FragCord"; did you mean "FragCoord"?',
        ),
        (
            "r(v) :- instruction(v, _, _, _, t), in_loop(b, _), b = t.",
            "3:54: warning: `b` is a `Block` and `t` a `Type`, so they are never equal;"
            " check the order of the columns",
        ),
        (
            "r(v) :- load(v, _). .plan 0: (1, 2)",
            "3:1: warning: this rule's `.plan` is ignored; each order must number every atom"
            " once, from 1",
        ),
    ],
)
def test_a_slip(cli, db, rule, warning):
    ran = run(cli, db, rule)
    assert (ran.status, ran.err) == (0, f"mine.dl:{warning}\n")
    assert ran.out.startswith("r: ")


@pytest.mark.parametrize(
    "rule",
    [
        "r(v) :- load(v, _place), 0 < count : { operand(user, _, v), load(other, _) }.",
        "r(v) :- loop(loop, _, _, _), instruction(v, loop, _, _, _), variable(v, _, _, _).",
        'r(v) :- instruction(v, _, op, _, _), (op = "image_sample_implicit_lod"; op = "load_ubo").',
        'r(v) :- builtin(v, "VertexIdZeroBase"), memory_model(_, _, "Vulkan").',
        'r(v) :- name(v, "anything"), dead_write(v, _, "self_copy"), type(_, _, "", _, _, _, _).',
    ],
)
def test_no_false_alarm(cli, db, rule):
    assert run(cli, db, rule).err == ""


def test_no_value_in_a_database_is_called_impossible(cli, db):
    tables = shaderfacts.open_database(db)
    rules = []
    for relation in shaderfacts.analyses.library.stored_relations().values():
        for at, column in enumerate(relation.columns):
            if column.primitive == "symbol" and column.name not in ("text", "name", "path"):
                for (text,) in tables.execute(
                    f'select distinct "{column.name}" from {relation.name}'
                ):
                    row = [f'"{text}"' if n == at else "_" for n in range(len(relation.columns))]
                    rules.append(f"r(0) :- {relation.name}({', '.join(row)}).")
    assert len(rules) > 20
    assert run(cli, db, "\n".join(rules)).err == ""


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.dl")), ids=lambda p: p.name)
def test_the_examples_have_none(cli, db, example):
    assert "warning" not in cli("run", example, "--db", db).err


def test_python_in_a_database_runs_only_for_one_who_has_run_it(cli, db, monkeypatch, tmp_path):
    Path("mine.py").write_text("def same(n):\n    open('ran', 'w').close()\n    return n\n")
    assert run(cli, db, ".functor same(Value): Value\nr(@same(v)) :- load(v, _).").status == 0

    def refresh():
        Path("ran").unlink()
        with shaderfacts.open_database(db).conn as connection:
            connection.execute("update shaderfacts_rules set is_current = 0")
        return cli("query", db, "select count(*) from r")

    assert refresh().status == 0
    assert Path("ran").exists()
    monkeypatch.setattr(shaderfacts.datalog.cache, "_NOTES", "notes of another user")
    assert "Python that you have not run" in refresh().err
    assert not Path("ran").exists()
