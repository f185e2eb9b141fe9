"""What `explain` costs on the stored corpus, beside analysing the one module alone."""

from collections.abc import Iterator
from pathlib import Path

from corpus import Corpus, ask
from measure import SHADERFACTS, Figure, analyze, cost, ratio

_RUNS = 3
_WITH_LINES = (
    Path(__file__).parent.parent / "tests" / "cases" / "load_is_not_invariant_past_store.comp"
)
_QUERIES = {
    "the proof of a dead write": ("dead_write", "write", "dead_write({}, _, _)"),
    "why a store is not dead": ("store", "store", "dead_write({}, _, _)"),
    "a loop's trip count": ("loop", "loop", "trip_count({}, _)"),
}


def explain(corpus: Corpus) -> Iterator[Figure]:
    """For each question, the worst of a small, the median and the largest module that has it."""
    db = corpus.stored
    for what, (table, column, query) in _QUERIES.items():
        found = ask(
            db,
            f'SELECT path, max("{column}") FROM modules CROSS JOIN {table}'
            f' ON "{column}" BETWEEN id AND last_id GROUP BY module ORDER BY instructions',
        )
        chosen = [found[len(found) // 10], found[len(found) // 2], found[-1]] if found else []
        figures = [_figure(corpus, db, what, Path(path), query.format(id_)) for path, id_ in chosen]
        yield from sorted(figures, key=lambda figure: figure.value)[-1:]

    # A corpus of binaries may have no lines, so a module that has them joins a copy of it.
    module, copy = corpus.scratch / "lines.spv", corpus.scratch / "lines.db"
    cost("glslangValidator", "-V", "-g", _WITH_LINES, "-o", module)
    ask(db, "VACUUM INTO ?", str(copy))
    cost(*SHADERFACTS, "analyze", module, "--db", copy, "-j", "1")
    yield _figure(corpus, copy, "a source line", module, f"{module}:16")


def _figure(corpus: Corpus, db: Path, what: str, module: Path, question: str) -> Figure:
    # The least of a few runs leaves out the first, which compiles the rules.
    ours = min(cost(*SHADERFACTS, "explain", db, question).cpu for _ in range(_RUNS))
    alone = min(analyze(module, corpus.scratch / "alone.db").cpu for _ in range(_RUNS))
    return ratio(f"`explain` of {what}, to analysing its module", ours, alone, at_most=2)
