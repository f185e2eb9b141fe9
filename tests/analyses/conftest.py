import shutil

import pytest
from collection import fill

import shaderfacts


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def _analysed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysed")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        fill(folder / "shaders", 3)
        shaderfacts.analyze("shaders", "shaders.db")
    return folder


@pytest.fixture
def db(_analysed, tmp_path):
    """The three modules of the folder `shaders`, analysed."""
    shutil.copytree(_analysed, tmp_path, dirs_exist_ok=True)
    return tmp_path / "shaders.db"
