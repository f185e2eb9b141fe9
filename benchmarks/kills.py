"""Runs that are killed at random moments, and then finished."""

import random
import signal
import subprocess
import time
from collections.abc import Iterator

from corpus import Corpus, ask, digests
from measure import SHADERFACTS, Figure, analyze, cost

_KILLS = 50
_MODULES = 60


def kills(corpus: Corpus) -> Iterator[Figure]:
    inputs = corpus.linked("few", corpus.files[:: max(1, len(corpus.files) // _MODULES)])
    db = corpus.scratch / "killed.db"
    seconds = analyze(inputs, db, jobs=2).wall
    clean = digests(db)
    command = [*SHADERFACTS, "analyze", str(inputs), "--db", str(db), "-j", "2"]
    chance, killed, part_way, different = random.Random(1), 0, 0, 0
    while killed < _KILLS:
        db.unlink()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
            time.sleep(chance.uniform(0, seconds))
            run.kill()
            run.communicate(timeout=60)  # The workers share the pipe, so they must have gone.
        if run.returncode == -signal.SIGKILL:
            killed += 1
            part_way += db.exists() and bool(ask(db, "SELECT 1 FROM modules"))
        cost(*command)
        different += digests(db) != clean
    basis = f"of {killed}; {part_way} had stored some modules"
    yield Figure("Killed runs that, finished, differ from a clean one", different, basis, 0)
