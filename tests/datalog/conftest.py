import shutil

import pytest

from shaderfacts.datalog import ENGINES


@pytest.fixture(params=ENGINES)
def engine(request):
    if request.param == "souffle" and shutil.which("souffle") is None:
        pytest.skip("souffle is not on PATH")
    return request.param


@pytest.fixture(params=["native", "sqlite"])
def full_engine(request):
    """The engines with every limit and hook."""
    return request.param
