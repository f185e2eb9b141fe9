"""A newer grammar gives names and forms, so that a module can be rewritten, but no meanings."""

import json
import os
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from spirv_words import UNKNOWN_OPCODE, first, join, module, split

from shaderfacts.ir_export.spirv.binary.grammar import Op

NEW_DECORATION = 0xFFF1
NEWER = {
    "instructions": [
        {
            "opname": "OpTwiceEXT",
            "class": "Arithmetic",
            "opcode": UNKNOWN_OPCODE,
            "operands": [{"kind": "IdResultType"}, {"kind": "IdResult"}, {"kind": "IdRef"}],
        }
    ],
    "operand_kinds": [
        {
            "category": "ValueEnum",
            "kind": "Decoration",
            "enumerants": [
                {
                    "enumerant": "WatchedEXT",
                    "value": NEW_DECORATION,
                    "parameters": [{"kind": "LiteralInteger"}],
                }
            ],
        }
    ],
}


def run(folder, grammar, *arguments):
    command = [Path(sys.executable).with_name("shaderfacts"), *arguments]
    environment = os.environ | {"SHADERFACTS_GRAMMAR": grammar}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )


@pytest.fixture
def folder(tmp_path):
    """With a module that has a new opcode and a new decoration, and an SDK that knows them."""
    data = module(
        "%unused = OpSNegate %int %input\nOpStore %watched %c1\nOpStore %plain %c1",
        decorations="OpDecorate %watched Alignment 12345",
        variables="""%watched = OpVariable %local_int Function
            %plain = OpVariable %local_int Function""",
    )
    header, instructions = split(data)
    first(instructions, Op.SNegate)[0] = 4 << 16 | UNKNOWN_OPCODE
    next(words for words in instructions if words[-1] == 12345)[2] = NEW_DECORATION
    (tmp_path / "new.spv").write_bytes(join(header, instructions))
    (headers := tmp_path / "sdk/include/spirv/unified1").mkdir(parents=True)
    (headers / "spirv.core.grammar.json").write_text(json.dumps(NEWER))
    return tmp_path


def test_the_module_is_rewritten_and_all_that_is_new_stays(folder):
    before = run(folder, "", "optimize", "new.spv", "-o", "same.spv")
    assert "SHADERFACTS_GRAMMAR" in before.stderr
    assert (folder / "same.spv").read_bytes() == (folder / "new.spv").read_bytes()
    assert run(folder, "sdk", "optimize", "new.spv", "-o", "out.spv").returncode == 0
    opcodes = [words[0] & 0xFFFF for words in split((folder / "out.spv").read_bytes())[1]]
    assert (opcodes.count(UNKNOWN_OPCODE), opcodes.count(Op.Store)) == (1, 1)


def test_the_facts_have_the_new_names(folder):
    run(folder, "sdk", "analyze", "new.spv", "--db", "a.db")
    db = sqlite3.connect(folder / "a.db")
    assert db.execute("SELECT class FROM instruction WHERE op = 'twice_ext'").fetchall() == [
        ("effect",)
    ]
    assert db.execute("SELECT name FROM decoration WHERE value = 12345").fetchall() == [
        ("WatchedEXT",)
    ]


@pytest.mark.parametrize(
    ("grammar", "cause"), [("absent", "where there is no"), ("new.spv", "not the grammar")]
)
def test_a_wrong_path_stops_the_command(folder, grammar, cause):
    done = run(folder, grammar, "lint", "new.spv")
    assert done.returncode == 2 and cause in done.stderr and "Traceback" not in done.stderr
