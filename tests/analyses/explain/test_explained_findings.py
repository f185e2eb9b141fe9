"""Why a value varies, and the proof of each kind of finding."""

import json
import re
from pathlib import Path

import pytest

SHADER = Path(__file__).with_name("shaders") / "varying.comp"


def test_a_line_says_why_its_value_varies(cli, cases_db):
    for line, text in enumerate(SHADER.read_text().splitlines(), 1):
        if said := re.search(r"// says: (.*)", text):
            ran = cli("explain", cases_db, f"varying.comp:{line}", "--format", "json")
            messages = [statement["message"] for statement in json.loads(ran.out)]
            assert any(said[1] in message for message in messages), messages


@pytest.mark.parametrize(
    ("check", "premise", "has_verdict"),
    [
        ("divergent-barrier", "lint.culprit", False),
        ("index-out-of-bounds", "lint.suspect", True),
        ("shared-race", "races.conflict", True),
    ],
)
def test_a_finding_is_proved(cli, cases_db, check, premise, has_verdict):
    question = f'finding(_, "{check}", _)'
    ran = cli("explain", cases_db, question, "--module", "varying.comp", "--format", "json")
    answer = json.loads(ran.out)
    root = answer["steps"][answer["roots"][0]]
    premises = [answer["steps"][number] for number in root["premises"]]
    assert answer["holds"] and root["arguments"][1] == check
    assert premises[0]["relation"] == premise and premises[0]["premises"]
    assert (premises[-1]["kind"] == "solver") == has_verdict


def test_the_module_with_the_finding_is_sought(cli, cases_db):
    ran = cli("explain", cases_db, 'finding(_, "divergent-barrier", _)', "--depth", 1)
    assert "varying.comp" in ran.out.splitlines()[0]
    absent = cli("explain", cases_db, 'finding(_, "missing-nonuniform", _)', "--depth", 1)
    assert "no row matches" in absent.out
