"""The size of what `optimize` writes, beside the peer's. Counted here, not by the product."""

from array import array
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from corpus import Corpus
from measure import SHADERFACTS, Figure, cost

_FUNCTION, _FUNCTION_END = 54, 56
_LINE_MARKERS = (8, 317)
_LOAD_STORE_COPY = (61, 62, 63)
_RELEASE = ("-Os", "--strip-debug", "--strip-nonsemantic", "--compact-ids")


def sizes(corpus: Corpus) -> Iterator[Figure]:
    assert corpus.peer_seconds and corpus.optimisation.succeeded
    accepted = [path for path in corpus.files if corpus.place("peer", path).exists()]
    given, ours, peer = (
        sum((_count(corpus.place(name, path)) for path in accepted), Counter[str]())
        for name in ("inputs", "ours", "peer")
    )
    for what in given:
        basis = f"{ours[what]:,} / {peer[what]:,}, from {given[what]:,}"
        most = 0.82 if what.startswith("Instructions") else 1
        yield Figure(f"{what} after `optimize`, to the peer", ours[what] / peer[what], basis, most)


def stripped(corpus: Corpus) -> Iterator[Figure]:
    folder, out = corpus.scratch / "stripped", corpus.scratch / "stripped.spv"
    cost(*SHADERFACTS, "optimize", corpus.inputs, "-o", folder, "--strip")
    ours = peer = 0
    for path in corpus.files:
        if cost(corpus.peer, *_RELEASE, path, "-o", out, may_fail=True).succeeded:
            ours += corpus.place("stripped", path).stat().st_size
            peer += out.stat().st_size
    what = f"Bytes with `--strip`, to the peer's `{' '.join(_RELEASE)}`"
    yield Figure(what, ours / peer, f"{ours:,} / {peer:,}", 0.95)


def instructions_in(path: Path) -> int:
    return _count(path)["Instructions in functions"]


def _count(path: Path) -> Counter[str]:
    words, counts = array("I", path.read_bytes()), Counter[str]()
    at, in_function = 5, False
    while at < len(words):
        opcode = words[at] & 0xFFFF
        in_function |= opcode == _FUNCTION
        counts["Instructions in functions"] += in_function and opcode not in _LINE_MARKERS
        counts["Loads, stores and copies"] += opcode in _LOAD_STORE_COPY
        in_function &= opcode != _FUNCTION_END
        at += words[at] >> 16
    return counts
