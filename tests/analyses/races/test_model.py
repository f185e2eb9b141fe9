"""The memory model, point by point."""

import pytest
from kernel_text import kernel, linted, verdicts
from model_cases import FREE, RACE, UNDECIDED

EXPECTED = {
    **dict.fromkeys(FREE, "free"),
    **dict.fromkeys(RACE, "race"),
    **dict.fromkeys(UNDECIDED, "undecided"),
}


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    files = {f"{name}.comp": kernel(text) for name, text in (FREE | RACE | UNDECIDED).items()}
    database, found = linted(tmp_path_factory.mktemp("model"), files)
    return verdicts(database), found


@pytest.mark.parametrize("name", EXPECTED)
def test_the_verdict(judged, name):
    (verdict, reason), findings = (each[f"{name}.comp"] for each in judged)
    assert verdict == EXPECTED[name], reason
    assert bool(findings) == (verdict == "race")
