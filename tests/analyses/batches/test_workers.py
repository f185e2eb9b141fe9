"""Limits, lost workers and clusters."""

import os
import re
import resource
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest
from collection import RULE, SOURCE, ask, contents, fill, spirv, write
from distributed import LocalCluster
from misbehaving import obey
from shader_tools import ROOT

from shaderfacts import Observer, Resources, RunFailed, ShaderfactsError, analyze
from shaderfacts.analyses.batches import cluster as cluster_module
from shaderfacts.analyses.batches import in_process, pool
from shaderfacts.analyses.batches.limits import Stopped
from shaderfacts.analyses.batches.pool import SMALL_JOB, Item, Pool
from shaderfacts.ir_export.spirv.tools import assemble
from shaderfacts.rewriter.api import optimize_files
from shaderfacts.rewriter.driver.pipeline import Options


def test_only_the_input_at_fault_is_stopped():
    orders = ["a", "sleep", "b", "hoard", "c", "die", "d", "raise", "print"]
    resources = Resources(jobs=2, seconds=1, mebibytes=200)
    with closing(Pool(resources, SMALL_JOB, Observer())) as workers:
        (batch,) = workers.map(obey, [Item(order, order, 1) for order in orders])
    stopped = {order: result.cause for order, result in batch if isinstance(result, Stopped)}
    assert stopped == {
        "sleep": "passed the time limit of 1 seconds; raise it with --time-limit",
        "hoard": "passed the memory limit of 200 MiB; raise it with --memory-limit",
        "die": f"its worker died ({signal.strsignal(signal.SIGKILL)})",
        "raise": "could not be finished: ValueError: as ordered",
    }
    assert [result for order, result in batch if order not in stopped] == [*"ABCD", "PRINT"]


def test_a_small_job_starts_no_worker(cli, monkeypatch):
    shader = write(Path("a.comp"), SOURCE)
    cli("optimize", shader, "-o", "a.spv")  # So that the rules have been compiled.
    monkeypatch.setattr(in_process, "_SECONDS", 59)
    monkeypatch.setattr("shaderfacts.analyses.batches.local.WorkerProcess", None)
    assert "1 dead write" in cli("analyze", shader).out
    assert "[dead-write]" in cli("lint", shader).out
    assert cli("optimize", shader, "-o", "a.spv").status == 0


@pytest.mark.parametrize(("order", "limit"), [("hoard", "memory"), ("spin", "time")])
@pytest.mark.parametrize("caller", ["plain", "with a timer", "on a thread"])
def test_a_small_job_keeps_to_the_limits_and_spares_its_caller(monkeypatch, order, limit, caller):
    monkeypatch.setattr(in_process, "_SECONDS", 0.1)
    monkeypatch.setattr(in_process, "_MEBIBYTES", 50)

    def state():
        timer = signal.getsignal(signal.SIGALRM), signal.getitimer(signal.ITIMER_REAL)[0] > 0
        return timer, resource.getrlimit(resource.RLIMIT_DATA)

    def run():
        with closing(Pool(Resources(seconds=0.5, mebibytes=200), 0, Observer())) as workers:
            return next(workers.map(obey, [Item(None, order, 1)]))[0][1]

    with ExitStack() as stack:
        if caller == "with a timer":
            stack.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, print))
            stack.callback(signal.alarm, signal.alarm(1000))
        before = state()
        on_thread = stack.enter_context(ThreadPoolExecutor()).submit
        result = on_thread(run).result() if caller == "on a thread" else run()
        assert result.cause.startswith(f"passed the {limit} limit")
        assert state() == before


def test_a_module_past_a_limit_fails_alone_and_is_tried_again_under_another():
    sums = "\n".join(f"%{n + 1} = OpIAdd %int %{n} %{n}" for n in range(100, 100_000))
    large = f"""OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "m"
        %void = OpTypeVoid %signature = OpTypeFunction %void %int = OpTypeInt 32 0
        %100 = OpConstant %int 1 %main = OpFunction %void None %signature %entry = OpLabel
        {sums} OpReturn OpFunctionEnd"""
    write(fill(Path("in"), 2) / "000-large.spv", assemble(large))

    def run(mebibytes):
        summary = analyze("in", "a.db", resources=Resources(jobs=1, mebibytes=mebibytes))
        limit = f"memory limit of {mebibytes} MiB; raise it with --memory-limit"
        assert summary.failures == [f"in/000-large.spv: passed the {limit}"]
        assert ask("a.db", "SELECT count(*) FROM dead_writes") == [(2,)]
        return summary.analysed

    assert [run(70), run(70), run(71)] == [3, 0, 1]


def test_a_compiler_that_hangs_is_ended_with_its_worker(monkeypatch, tmp_path):
    write(Path("in/a.comp"), SOURCE)
    analyze(write(Path("in/b.spv"), spirv()), "a.db")  # So that a busy machine cannot fail it.
    script = f"#!/bin/sh\necho $$ > '{tmp_path}/pid'\nexec sleep 100\n"
    write(tmp_path / "bin/glslangValidator", script).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    summary = analyze("in", "a.db", resources=Resources(jobs=1, seconds=1))
    assert [line[:43] for line in summary.failures] == [
        "in/a.comp: passed the time limit of 1 secon"
    ]
    assert summary.dead_writes == 1
    assert has_ended(int(Path("pid").read_text()))


def has_ended(pid):
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


@pytest.fixture(scope="module")
def cluster():
    """Its workers start before a test changes folder, so the test's paths mean nothing to them."""
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        yield cluster


@pytest.fixture
def mixed(monkeypatch):
    """A collection of several batches, with every kind of input."""
    monkeypatch.setattr(pool, "_MOST_ITEMS", 2)
    monkeypatch.setattr(pool, "SMALL_JOB", 0)
    folder = fill(Path("in"), 16)
    write(folder / "010-bad.spv", spirv()[:-4])
    write(folder / "002-twin.spv", spirv(9))
    write(folder / "005.comp", SOURCE.replace("void main", '#include "main.glsl"\nvoid body'))
    write(folder / "main.glsl", "void body();\nvoid main() { body(); }\n")
    return folder


def test_rows_are_the_same_for_one_job_many_and_a_cluster_that_loses_a_worker(cluster, mixed):
    class Saboteur(Observer):
        victim = next(iter(cluster.workers.values())).pid

        def advance(self, count):
            if self.victim:
                os.kill(self.victim, signal.SIGKILL)
                self.victim = None

    rules = [write(Path("wasted.dl"), RULE)]
    analyze(mixed, "one.db", rules=rules, resources=Resources(jobs=1))
    analyze(mixed, "many.db", rules=rules, resources=Resources(jobs=2))
    on_cluster = Resources(scheduler=cluster.scheduler_address)
    summary = analyze(mixed, "dask.db", rules=rules, resources=on_cluster, observer=Saboteur())
    assert (len(summary.failures), summary.dead_writes) == (1, 18)
    assert contents("one.db") == contents("many.db") == contents("dask.db")
    workers = [psutil.Process(nanny.pid) for nanny in cluster.workers.values() if nanny.pid]
    assert all(has_ended(child.pid) for worker in workers for child in worker.children())


def test_optimised_bytes_are_the_same_for_one_job_many_and_a_cluster(cluster, mixed):
    def run(out, **resources):
        options = Options(passes=("to-ssa", "dead-writes"))
        assert optimize_files([mixed], out, options, resources=Resources(**resources)).modules == 18
        return {path.name: path.read_bytes() for path in Path(out).iterdir()}

    on_cluster = run("dask", scheduler=cluster.scheduler_address)
    assert run("one", jobs=1) == run("many", jobs=2) == on_cluster


def test_the_loss_of_the_last_worker_is_an_error(mixed, monkeypatch):
    class Saboteur(Observer):
        def advance(self, count):
            if doomed.workers:
                doomed.scale(0)
                doomed.sync(doomed._correct_state)

    monkeypatch.setattr(cluster_module, "_REJOIN_SECONDS", 0, raising=False)
    with LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, host="127.0.0.1",
        protocol="tcp://", dashboard_address="127.0.0.1:0",
    ) as doomed:  # fmt: skip
        on_cluster = Resources(scheduler=doomed.scheduler_address)
        with pytest.raises(RunFailed, match="the last worker was lost"):
            analyze(mixed, "a.db", resources=on_cluster, observer=Saboteur())
    assert 0 < ask("a.db", "SELECT count(*) FROM modules")[0][0] < 19


def test_no_advice_installs_a_package_by_our_name(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ShaderfactsError, match=r"pip install '\.\[dask\]'"):
        analyze("a.spv", "a.db", resources=Resources(scheduler="tcp://127.0.0.1:1"))
    root = ROOT
    for page in [root / "README.md", *root.glob("docs/*.md")]:
        assert not re.search(r"pipx? install \W?shaderfacts", page.read_text("utf-8")), page


def test_a_cluster_with_another_release_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(cluster_module, "release_digest", lambda: "another")
    with pytest.raises(ShaderfactsError, match="another release"):
        analyze(
            fill(Path("in"), 1), "a.db", resources=Resources(scheduler=cluster.scheduler_address)
        )


def test_a_scheduler_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(ShaderfactsError, match="cannot reach a Dask scheduler"):
            analyze(fill(Path("in"), 1), "a.db", resources=Resources(scheduler=address))
    assert os.listdir() == ["in"]
