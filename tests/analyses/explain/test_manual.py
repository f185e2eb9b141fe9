"""The examples of docs/explain.md and docs/lint.md print what those pages say."""

import doctest
import re
import shlex
from pathlib import Path

from shader_tools import ROOT

DOCS = ROOT / "docs"


def test_the_examples(cli):
    text = (DOCS / "explain.md").read_text() + (DOCS / "lint.md").read_text()
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    Path("glow.comp").write_text(dict(blocks)["glsl"])
    Path("open.dl").write_text(dict(blocks)["datalog"])
    cli("analyze", "glow.comp")
    session = "".join(block for language, block in blocks if language == "console")
    steps = session.split("$ shaderfacts ")[1:]
    assert len(steps) == text.count("\n$ ")
    for step in steps:
        command, _, expected = step.partition("\n")
        printed = cli(*shlex.split(command)).out
        assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), printed
