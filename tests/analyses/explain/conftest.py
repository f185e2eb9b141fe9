from pathlib import Path

import pytest
from shader_tools import CASES

import shaderfacts


@pytest.fixture(scope="session")
def cases_db(tmp_path_factory):
    db = tmp_path_factory.mktemp("explain") / "cases.db"
    own = Path(__file__).with_name("shaders")
    shaderfacts.analyze([CASES, own], db, resources=shaderfacts.Resources(jobs=1))
    return db
