import os
import shutil

import pytest

from shaderfacts.datalog import ENGINES
from shaderfacts.datalog.engines import native

# `make sanitize` builds a kernel of its own.
if folder := os.environ.get("KERNEL_FOLDER"):
    native.__path__.insert(0, folder)


@pytest.fixture(params=ENGINES)
def engine(request):
    if request.param == "souffle" and shutil.which("souffle") is None:
        pytest.skip("souffle is not on PATH")
    return request.param


@pytest.fixture(params=["native", "sqlite"])
def full_engine(request):
    """The engines with every limit and hook."""
    return request.param
