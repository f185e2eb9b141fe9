"""Whenever a run is cut short, what it stored is whole, and the same command finishes the rest."""

import os
import random
import resource
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from collection import COMMAND, RULE, ask, contents, fill, write

from shaderfacts import Resources, analyze
from shaderfacts.analyses import library

MODULES = 80


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("collection")
    write(folder / "wasted.dl", RULE)
    return fill(folder, MODULES)


@pytest.fixture(scope="module")
def clean(folder):
    finish(folder, folder / "clean.db")
    return contents(folder / "clean.db")


def start(folder, db, **options):
    command = [*COMMAND, "analyze", folder, "--db", db, "--rules", folder / "wasted.dl", "-j", "2"]
    scratch = {**os.environ, "TMPDIR": os.getcwd()}
    return subprocess.Popen(command, env=scratch, stderr=subprocess.PIPE, text=True, **options)


def finish(folder, db):
    return analyze(folder, db, rules=[folder / "wasted.dl"], resources=Resources(jobs=1))


def check_whole_then_finish(folder, db, clean):
    assert ask(db, "PRAGMA integrity_check") == [("ok",)]
    done = {id_ >> 42 for (id_,) in ask(db, "SELECT id FROM modules")}
    stored = contents(db)
    for name in library.stored_relations():
        assert stored[name] == {row for row in clean[name] if row[0] >> 42 in done}, name
    assert finish(folder, db).analysed == MODULES - len(done)
    assert contents(db) == clean
    db.unlink()


@pytest.mark.parametrize("seed", range(3))
def test_a_killed_run(folder, clean, seed):
    chance, db = random.Random(seed), folder / f"killed-{seed}.db"
    wanted = chance.randrange(MODULES // 2) if seed else 0
    how = signal.SIGINT if seed == 1 else signal.SIGKILL
    with start(folder, db, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
        while run.poll() is None and not (db.exists() and count_modules(db) >= wanted):
            time.sleep(0.005)
        time.sleep(chance.uniform(0, 0.03))
        workers = []
        with suppress(psutil.NoSuchProcess):
            workers = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(how)
        # The workers hold the other end too, so this returns only when all have gone.
        assert "Traceback" not in run.communicate(timeout=60)[1]
    assert not any(map(is_running, workers))
    check_whole_then_finish(folder, db, clean)


def count_modules(db):
    return ask(db, "SELECT count(*) FROM shaderfacts_inputs")[0][0]


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return bool(process.cmdline())
    return False


def test_a_full_disk(folder, clean):
    db = folder / "full.db"
    room = (folder / "clean.db").stat().st_size * 3 // 4

    def shrink_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    with start(folder, db, preexec_fn=shrink_disk) as run:
        said = run.communicate(timeout=120)[1]
    assert run.returncode == 1
    assert said.endswith("what was finished is kept, so run this again\n")
    assert list(Path().iterdir()) == []
    check_whole_then_finish(folder, db, clean)
