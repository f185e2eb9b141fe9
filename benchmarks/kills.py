"""Runs that are killed at random moments, and then finished."""

import random
import signal
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from corpus import Corpus, ask, digests
from measure import SHADERFACTS, Figure, analyze, cost

_KILLS = 50
_MODULES = 60


def kills(corpus: Corpus) -> Iterator[Figure]:
    inputs = corpus.linked("few", corpus.files[:: max(1, len(corpus.files) // _MODULES)])
    db = corpus.scratch / "killed.db"
    seconds = analyze(inputs, db, jobs=2).wall
    clean, total = digests(db), _stored(db)
    command = [*SHADERFACTS, "analyze", str(inputs), "--db", str(db), "-j", "2"]
    chance, killed, part_way, different = random.Random(1), 0, 0, 0
    while killed < _KILLS:
        db.unlink()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
            if killed % 2:
                time.sleep(chance.uniform(0, seconds))
            else:  # Soon after a commit, when the next is likely to be under way.
                wanted = chance.randrange(1, total)
                while run.poll() is None and _stored(db) < wanted:
                    time.sleep(0.005)
                time.sleep(chance.uniform(0, seconds / 20))
            run.kill()
            run.communicate(timeout=60)  # The workers share the pipe, so they must have gone.
        if run.returncode == -signal.SIGKILL:
            killed += 1
            part_way += 0 < _stored(db) < total
        cost(*command)
        different += digests(db) != clean
    basis = f"of {killed}; {part_way} had stored only some modules"
    yield Figure("Killed runs that, finished, differ from a clean one", different, basis, 0)


def _stored(db: Path) -> int:
    return ask(db, "SELECT count(*) FROM modules")[0][0] if db.exists() else 0
