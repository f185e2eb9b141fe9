"""Follows the tutorial: saves its files, runs its commands, and compares what they print."""

import doctest
import re
import shutil
import subprocess

import pytest
from shader_tools import ROOT


@pytest.mark.parametrize("page", ["tutorial.md", "tutorial-ranges.md", "rewrites.md"])
def test_the_tutorial_prints_what_it_says(tmp_path, page):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    tutorial = (ROOT / "docs" / page).read_text()
    commands = 0
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", tutorial, re.MULTILINE | re.DOTALL):
        if language != "console" and not block.startswith("// "):
            continue
        if language != "console":
            name, continued, text = re.match(r"(?s)// ([\w.]+)(, continued)?\n(.*)", block).groups()
            with (tmp_path / name).open("a" if continued else "w") as file:
                file.write(block)
            if (example := ROOT / "examples" / name).exists():
                assert all(part in example.read_text() for part in text.split("\n\n"))
            continue
        for step in f"\n{block}".split("\n$ ")[1:]:
            command, _, expected = step.partition("\n")
            done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
            printed = done.stderr * (page == "rewrites.md") + done.stdout
            matches = doctest.OutputChecker().check_output(
                expected.strip(), printed.strip(), doctest.ELLIPSIS
            )
            assert matches, f"{command}\n{done.stdout}{done.stderr}"
            commands += 1
    assert commands == tutorial.count("\n$ ") > 0
