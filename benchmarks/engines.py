"""The shipped rules on each engine: their time alone, and whether the engines agree."""

import filecmp
import gc
import shutil
from collections.abc import Iterator
from itertools import islice
from time import process_time

import measure
from corpus import Corpus, digests
from measure import SHADERFACTS, Figure, cost, ratio

from shaderfacts import datalog
from shaderfacts.analyses.database.batch import stored_results
from shaderfacts.analyses.sources.front_end import Code, export
from shaderfacts.ir_export.facts import module_id

#: `sqlite` is at its best with about so many modules in a run.
_TOGETHER = 32


def rules(corpus: Corpus) -> Iterator[Figure]:
    """Less the time that each engine takes to load the same facts and derive nothing."""
    evaluators = {name: stored_results(name).evaluator() for name in ("native", "sqlite")}
    inputs, nothing = evaluators["native"].inputs, stored_results("native")
    loaders = {
        name: datalog.cached_evaluator([nothing.rules], inputs, None, name) for name in evaluators
    }
    seconds = dict.fromkeys(evaluators, 0.0)
    files = enumerate(corpus.files, 1)
    gc.disable()
    while batch := list(islice(files, _TOGETHER)):
        apart = [export(Code("spirv", path.read_bytes()), module_id(n)).facts for n, path in batch]
        joined = {name: [row for one in apart for row in one.get(name, ())] for name in inputs}
        for name, runs in (("native", apart), ("sqlite", [joined])):
            for evaluator, sign in ((evaluators[name], 1), (loaders[name], -1)):
                started = process_time()
                for facts in runs:
                    evaluator.run(facts)
                seconds[name] += sign * (process_time() - started)
        gc.collect()
    gc.enable()
    yield ratio(
        "The shipped rules alone, `sqlite` to `native`", *reversed(seconds.values()), at_least=10
    )


def agreement(corpus: Corpus) -> Iterator[Figure]:
    """On all modules, `unrolled/` included."""

    def tables(engine: str) -> dict[str, bytes]:
        db = corpus.scratch / "engine.db"
        measure.analyze(corpus.folder, db, "--engine", engine, "--time-limit", "3600", jobs=2)
        # That table records the engine.
        return digests(db) | {"shaderfacts_modules": b""}

    ours = tables("native")
    for engine in ("sqlite", "souffle") if shutil.which("souffle") else ("sqlite",):
        other = [name for name, digest in tables(engine).items() if digest != ours[name]]
        yield Figure(
            f"Tables in which `{engine}` differs from `native`", len(other), " ".join(other), 0
        )
    folders = [corpus.scratch / engine for engine in ("native", "sqlite")]
    for folder in folders:
        cost(*SHADERFACTS, "optimize", corpus.folder, "-o", folder, "--engine", folder.name)
    names = [path.relative_to(corpus.folder) for path in corpus.folder.rglob("*.spv")]
    same, _, _ = filecmp.cmpfiles(*folders, names, shallow=False)
    what = "Optimised modules in which `sqlite` differs"
    yield Figure(what, len(names) - len(same), f"of {len(names):,}", 0)
