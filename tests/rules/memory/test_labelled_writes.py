"""Shaders whose comments say which stores are dead, and why, and which must stay."""

import re
from pathlib import Path

import pytest
from pointer_cases import POINTER_CASES
from shader_tools import CASES, analysed, assemble

from shaderfacts.ir_export.spirv.tools import validate

LABEL = re.compile(r"expect: (dead|live)-write ?(\w*)")
FILES = sorted([*CASES.iterdir(), *Path(__file__).with_name("cases").iterdir()])
SOURCES = {file.name: file.read_text() for file in FILES}
SOURCES |= {f"{name}.spvasm": text for name, text in POINTER_CASES.items()}
SOURCES = {name: text for name, text in SOURCES.items() if LABEL.search(text)}
WRITES = """
    SELECT line, reason FROM modules
    JOIN (SELECT store AS write FROM store UNION SELECT copy FROM copy_memory)
        ON write BETWEEN modules.id AND last_id
    JOIN source_line ON source_line.id = write
    LEFT JOIN dead_write USING (write)
    WHERE relative_path = ?"""


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return analysed(tmp_path_factory.mktemp("cases"), SOURCES)


@pytest.mark.parametrize("name", SOURCES)
def test_writes_are_as_labelled(db, name):
    errors = db.execute("SELECT error FROM modules WHERE relative_path = ?", [name]).fetchall()
    assert errors == [(None,)]
    writes, wrong = db.execute(WRITES, [name]).fetchall(), []
    for number, line in enumerate(SOURCES[name].splitlines(), 1):
        if label := LABEL.search(line):
            reasons = {reason for at, reason in writes if at == number}
            if label[1] == "live":
                holds = reasons == {None}
            else:
                holds = label[2] in reasons if label[2] else any(reasons)
            wrong += [f"{number}: {line.strip()}: found {reasons}"] * (not holds)
    assert wrong == []


@pytest.mark.parametrize("name", POINTER_CASES)
def test_the_assembly_cases_are_valid(name):
    assert validate(assemble(POINTER_CASES[name])) is None
