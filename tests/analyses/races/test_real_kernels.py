"""Each real kernel is proved free, and has a race once any of its barriers is deleted."""

import pytest
from kernel_text import kernel, linted, verdicts
from real_kernels import KERNELS


def without(text, number):
    parts = text.split("barrier();")
    return "barrier();".join(parts[: number + 1]) + "barrier();".join(parts[number + 1 :])


BROKEN = {
    f"{name}.{number}": without(text, number)
    for name, text in KERNELS.items()
    for number in range(text.count("barrier();"))
}


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    files = {f"{name}.comp": kernel(text) for name, text in (KERNELS | BROKEN).items()}
    return verdicts(linted(tmp_path_factory.mktemp("kernels"), files)[0])


@pytest.mark.parametrize("name", KERNELS)
def test_it_is_proved_free(judged, name):
    assert judged[f"{name}.comp"][0] == "free", judged[f"{name}.comp"]


@pytest.mark.parametrize("name", BROKEN)
def test_a_missing_barrier_is_a_race(judged, name):
    assert judged[f"{name}.comp"][0] == "race", judged[f"{name}.comp"]
