import gc
import os
import sys
from typing import NamedTuple

import pytest

from shaderfacts.cli.main import main

# Otherwise each of the many processes that the tests start would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# As the command does. By default, most of the time of a test in this process goes to collecting.
gc.set_threshold(200_000)


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["shaderfacts", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        return Ran(exit_.value.code or 0, *capsys.readouterr())

    yield run
    gc.unfreeze()
