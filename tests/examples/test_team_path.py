"""Follows a new team through docs/ci.md: a first run, a baseline, a race and its fix."""

import doctest
import re
import subprocess

from shader_tools import ROOT


def test_each_step_prints_and_exits_as_the_page_says(tmp_path):
    page = (ROOT / "docs/ci.md").read_text("utf-8")
    path = re.search(r"(?ms)^## A new team's path\n(.*?)^## ", page)[1]
    statuses = []
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", path):
        if language != "console":
            file = tmp_path / block.split()[1]
            file.parent.mkdir(exist_ok=True)
            file.write_text(block)
            continue
        for step in f"\n{block}".split("\n$ ")[1:]:
            command, _, expected = step.partition("\n")
            done = subprocess.run(
                f"{command} 2>&1", shell=True, cwd=tmp_path, stdout=subprocess.PIPE, text=True
            )
            said = re.sub(r"(?m)^\d+ of \d+, .*\n", "", done.stdout)  # Progress, on a slow machine.
            said += f"[exit status {done.returncode}]" if done.returncode else ""
            checker = doctest.OutputChecker()
            assert checker.check_output(expected.strip(), said.strip(), doctest.ELLIPSIS), said
            statuses += [done.returncode] * command.startswith("shaderfacts")
    assert statuses == [1, 0, 0, 1, 0]
