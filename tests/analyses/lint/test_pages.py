"""Each check has a page in docs/checks/, whose faulty example it reports, and mended one not."""

import json
import re
import shlex
from pathlib import Path

import pytest
from shader_tools import ROOT

import shaderfacts
from shaderfacts.analyses.lint.checks import describe

PAGES = {path.stem: path.read_text("utf-8") for path in sorted(ROOT.glob("docs/checks/*.md"))}


def section(check, title):
    return re.search(rf"(?ms)^## {title}\n(.*?)(?=^## |\Z)", PAGES[check])[1]


def files(text):
    """The code blocks that start with a file's name, in a comment."""
    blocks = re.findall(r"(?ms)^```\w+\n((?://|#|;) ([\w.-]+\.\w+)\n.*?)^```", text)
    return {name: block for block, name in blocks}


def command(check):
    """The arguments that the page gives, and what it says that they print."""
    found = re.search(
        r"(?ms)^```console\n\$ shaderfacts (.*?)\n(.*?)^```", section(check, "Faulty")
    )
    return (shlex.split(found[1]), found[2]) if found else (None, None)


def stands_alone(check):
    """Its shaders need no flags and no project file, so many pages can share one run."""
    return not command(check)[0] and "shaderfacts.toml" not in files(PAGES[check])


def write_examples(check, folder):
    faulty, mended = (files(section(check, title)) for title in ("Faulty", "Mended"))
    assert mended
    for form, texts in {"faulty": faulty, "mended": faulty | mended}.items():
        (folder / form).mkdir(parents=True)
        for name, text in texts.items():
            (folder / form / name).write_text(text, "utf-8")


@pytest.fixture(scope="module")
def shared_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    checks = list(filter(stands_alone, PAGES))
    for check in checks:
        write_examples(check, folder / check)
    found = shaderfacts.lint(folder, select=checks, resources=shaderfacts.Resources(jobs=1))
    assert [finding["message"] for finding in found if finding["check"] == "bad-input"] == []
    return lambda check, form: [
        finding for finding in found if Path(finding["module"]).parts[-3:-1] == (check, form)
    ]


@pytest.fixture
def own_run(cli, tmp_path, monkeypatch):
    def run(check, form):
        write_examples(check, tmp_path / form)
        monkeypatch.chdir(tmp_path / form / form)
        arguments, printed = command(check)
        if arguments and form == "faulty":
            assert cli(*arguments, "-j", "1").out == printed
        ran = cli(*arguments or ["lint", ".", "--select", check], "--format", "json", "-j", "1")
        found = json.loads(ran.out)
        assert found or ran.status == 0, ran.err
        return found

    return run


def test_the_checks_the_pages_and_the_index_agree():
    index = (ROOT / "docs/lint.md").read_text("utf-8")
    listed = re.findall(r"(?m)^\| \[`([\w-]+)`\]\(checks/\1\.md\)", index)
    assert sorted(describe([])) == sorted(PAGES) == sorted(listed)


@pytest.mark.parametrize("check", PAGES)
def test_the_faulty_example_is_reported_and_the_mended_one_is_not(check, shared_run, own_run):
    run = shared_run if stands_alone(check) else own_run

    def reported(form):
        own = (finding for finding in run(check, form) if finding["check"] == check)
        return {(Path(finding["file"]).name, finding["line"]) for finding in own}

    expected = {
        (name, number)
        for name, text in files(section(check, "Faulty")).items()
        for number, line in enumerate(text.splitlines(), 1)
        if f"expect: {check}" in line
    }
    assert expected
    assert reported("faulty") == expected
    assert reported("mended") == set()
