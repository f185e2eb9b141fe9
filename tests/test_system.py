"""The commands run without the calls that Windows lacks, and delete no file that is open."""

import gc
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from collection import COMMAND, DEAD_LINE, RULE, SOURCE, contents, fill, write

from shaderfacts import system

HERE = Path(__file__).parent


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(fill(Path("in"), 2) / "a.comp", SOURCE)
    (tmp_path / "tmp").mkdir()

    def run(*command, status=0):
        places = {"PYTHONPATH": str(HERE / "like_windows"), "TMPDIR": str(tmp_path / "tmp")}
        ran = subprocess.run(command, env=os.environ | places, capture_output=True, text=True)
        assert ran.returncode == status and "Traceback" not in ran.stderr, ran.stderr
        assert os.listdir("tmp") == []
        return ran.stdout + ran.stderr

    return run


def test_the_calls_are_gone(run):
    script = """
import os, pytest
with pytest.raises(ImportError): import fcntl
with pytest.raises(AttributeError): os.killpg
with open("a", "w"), pytest.raises(PermissionError): os.unlink("a")
os.unlink("a")
"""
    run(sys.executable, "-c", script)


def test_commands_on_a_database(run, cli):
    rules = write(Path("r.dl"), RULE)
    assert "wasted: 3 rows" in run(*COMMAND, "analyze", "in", "--rules", rules, "-j", "2")
    cli("analyze", "in", "--rules", rules, "--db", "usual.db")
    assert contents("shaders.db") == contents("usual.db")
    assert "overwritten" in run(*COMMAND, "query", "shaders.db", "SELECT * FROM dead_writes")
    assert "overwritten" in run(*COMMAND, "explain", "shaders.db", f"in/a.comp:{DEAD_LINE}")
    assert sorted(os.listdir()) == ["in", "r.dl", "shaders.db", "tmp", "usual.db"]


def test_commands_on_files(run, cli):
    assert "[dead-write]" in run(*COMMAND, "lint", "in", status=1)
    for command in ("optimize", "show"):
        run(*COMMAND, command, "in/a.comp", "-o", write(Path(command), ""))
        cli(command, "in/a.comp", "-o", f"usual-{command}")
        assert Path(command).read_bytes() == Path(f"usual-{command}").read_bytes()


def test_the_time_limit_holds_and_ends_the_tool(run, monkeypatch, tmp_path):
    write(tmp_path / "bin/glslangValidator", "#!/bin/sh\nexec sleep 5 2>&-\n").chmod(0o755)
    write(tmp_path / "bin/taskkill", '#!/bin/sh\necho "$@" >> killed\n').chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    said = run(*COMMAND, "lint", "in/a.comp", "--time-limit", "0.5", status=1)
    assert "in/a.comp: passed the time limit of 0.5 seconds" in said
    assert Path("killed").read_text().startswith("/F /T /PID ")


def test_what_the_alarm_leaves_half_made_says_nothing(monkeypatch):
    class Slow:
        def __init__(self):
            time.sleep(5)
            self.handle = 1

        def __del__(self):
            del self.handle

    monkeypatch.setattr(sys, "unraisablehook", hook := (complaints := []).append)
    with pytest.raises(TimeoutError):
        system.within_budget(Slow, 0.01, 1 << 30)
    gc.collect()
    assert not complaints and sys.unraisablehook is hook
