"""The quick mode, and proof that it notices a wrong rewrite."""

import pytest

from differential.optimizer.campaign import options_for, varied_options
from differential.optimizer.diagnosis import blame, save, shrink
from differential.optimizer.lavapipe import Lavapipe
from differential.optimizer.second_opinion import interpreted
from differential.optimizer.trials import Bench
from differential.shaders import random_shader
from differential.shaders.arena import difference
from shaderfacts.rewriter.driver.pipeline import PASSES, Options
from shaderfacts.rewriter.registry import rewrite

SEEDS = range(12)
MISCOMPILED_BY_MESA_22 = {5}  # Mesa 26 agrees with the interpreter.


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    with Lavapipe(tmp_path_factory.mktemp("lavapipe")) as driver:
        yield Bench(driver)


@pytest.fixture(scope="module")
def subjects(bench):
    return [bench.prepare(random_shader(seed)) for seed in SEEDS]


@pytest.fixture
def broken_passes():
    @rewrite("drops-a-live-write", reads=["live_write", "function"])
    def drop_live_write(module, facts):
        *_, end_of_main = min(facts["function"])
        return module.remove(max(row for row in facts["live_write"] if row[0] <= end_of_main))

    @rewrite("drops-a-load", reads=["load"])
    def drop_load(module, facts):
        return module.remove([load for load, _ in facts["load"]])

    yield
    del PASSES["drops-a-live-write"], PASSES["drops-a-load"]


def faults_by_seed(bench, subjects, options):
    faults = zip(subjects, bench.faults(subjects, options), strict=True)
    return {subject.shader.seed: fault[:2] for subject, fault in faults if fault}


def test_the_pipeline_keeps_behaviour(bench, subjects):
    before = bench.changes.total()
    assert faults_by_seed(bench, subjects, Options()) == {}
    assert bench.changes.total() > before


@pytest.mark.parametrize("name", list(PASSES))
def test_each_pass_alone_keeps_behaviour(bench, subjects, name):
    some = subjects[list(PASSES).index(name) % 4 :: 4]
    assert faults_by_seed(bench, some, varied_options(name, [name])) == {}


@pytest.mark.parametrize("number", range(4))
def test_passes_in_any_order_keep_behaviour(bench, subjects, number):
    assert faults_by_seed(bench, subjects[number::4], options_for(number, "order")) == {}


def test_the_interpreter_agrees_with_lavapipe(subjects):
    differing = set()
    for subject in subjects:
        if difference(subject.expected[:2], interpreted(subject.module, subject.arenas[:2])):
            differing.add(subject.shader.seed)
    assert differing <= MISCOMPILED_BY_MESA_22


def test_a_seed_decides_the_shader():
    assert random_shader(7).source() == random_shader(7).source() != random_shader(8).source()


def test_a_wrong_result_is_caught_blamed_and_shrunk(bench, subjects, broken_passes, tmp_path):
    subjects = sorted(subjects, key=lambda subject: len(subject.source))[:4]
    options = Options(passes=("dead-writes", "drops-a-live-write"))
    pairs = zip(subjects, bench.faults(subjects, options), strict=True)
    caught = [(subject, fault) for subject, fault in pairs if fault and fault.kind == "different"]
    assert len(caught) >= len(subjects) / 2

    subject, fault = min(caught, key=lambda pair: len(pair[0].source))
    options = blame(bench, subject, options, fault)
    assert options.passes == ("drops-a-live-write",)
    smaller, fault = shrink(bench, subject, options, fault, most_cuts=1)
    assert len(smaller.source) < len(subject.source)
    save(tmp_path, smaller, options, fault)
    assert "drops-a-live-write" in (tmp_path / "fault.txt").read_text()
    assert (tmp_path / "before.spv").read_bytes() != (tmp_path / "after.spv").read_bytes()


def test_an_invalid_result_is_caught(bench, subjects, broken_passes):
    (fault,) = bench.faults(subjects[:1], Options(passes=("drops-a-load",)))
    assert fault.kind in ("invalid", "refused")
