"""Cuts a stream of inputs into batches, and gives their results back in order."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Generic, NamedTuple, Protocol, TypeVar

from ..observer import Observer
from .in_process import InProcess
from .limits import Resources, Stopped

Tag = TypeVar("Tag")
Work = TypeVar("Work")
Result = TypeVar("Result")

# Some 12,000 instructions. Smaller batches pay more for each statement, larger ones in memory.
_MOST_WEIGHT = 250_000
_LEAST_WEIGHT = 50_000
_MOST_ITEMS = 256
#: A job that weighs less starts no worker.
SMALL_JOB = 100_000
_BATCHES_PER_WORKER = 8


class Item(NamedTuple, Generic[Tag, Work]):
    #: Stays here, and comes back beside the result.
    tag: Tag
    #: Goes to a worker. With None, the item only keeps its place in the order.
    work: Work | None
    #: What it costs, in bytes of SPIR-V.
    weight: int


class _Workers(Protocol):
    width: int

    def submit(self, request: bytes) -> Callable[[], object]: ...

    def close(self) -> None: ...


class Pool:
    """Close it to end its workers. `total_weight`, roughly, lets small runs use all of them."""

    def __init__(self, resources: Resources, total_weight: int, observer: Observer) -> None:
        self._workers: _Workers
        if resources.scheduler:
            from .cluster import Cluster

            self._workers = Cluster(resources, observer)
        elif total_weight < SMALL_JOB:
            self._workers = InProcess(resources)
        else:
            from .local import LocalWorkers

            self._workers = LocalWorkers(resources, most=1 + total_weight // _LEAST_WEIGHT)
        width = self._workers.width
        share = total_weight // (width * _BATCHES_PER_WORKER) if width > 1 else _MOST_WEIGHT
        self._weight = max(_LEAST_WEIGHT, min(share, _MOST_WEIGHT))

    def map(
        self,
        task: Callable[[list[Work]], Sequence[Result]],
        items: Iterable[Item[Tag, Work]],
        scale: int = 1,
    ) -> Iterator[list[tuple[Tag, Result | Stopped | None]]]:
        """Yield batches of tags with results. `task` gives a result for each piece of work.

        Only a few batches are under way at a time, so memory does not grow with the input.
        They are `scale` times their usual size, for a task that is slow to start.
        """
        under_way: deque[tuple[list[Item[Tag, Work]], Callable[[], list[Result | Stopped]]]]
        under_way = deque()

        def finish_oldest() -> list[tuple[Tag, Result | Stopped | None]]:
            batch, wait = under_way.popleft()
            results = iter(wait())
            return [(item.tag, None if item.work is None else next(results)) for item in batch]

        for batch in self._batches(items, scale):
            work = [item.work for item in batch if item.work is not None]
            under_way.append((batch, self._start(task, work) if work else list))
            if len(under_way) > 2 * self._workers.width:
                yield finish_oldest()
        while under_way:
            yield finish_oldest()

    def close(self) -> None:
        self._workers.close()

    def _batches(
        self, items: Iterable[Item[Tag, Work]], scale: int
    ) -> Iterator[list[Item[Tag, Work]]]:
        batch: list[Item[Tag, Work]] = []
        weight, most_weight, most_items = 0, self._weight * scale, _MOST_ITEMS * scale
        for item in items:
            if batch and (weight + item.weight > most_weight or len(batch) >= most_items):
                yield batch
                batch, weight = [], 0
            batch.append(item)
            weight += item.weight
        if batch:
            yield batch

    def _start(
        self, task: Callable[[list[Work]], Sequence[Result]], work: list[Work]
    ) -> Callable[[], list[Result | Stopped]]:
        wait = self._workers.submit(pickle.dumps(partial(task, work)))

        def results() -> list[Result | Stopped]:
            answer = wait()
            if isinstance(answer, Exception):
                raise answer
            if not isinstance(answer, Stopped):
                assert isinstance(answer, Sequence)
                return list(answer)
            if len(work) == 1:
                return [answer]
            # A batch has the limits of one input. Alone, only the culprit fails.
            singles = [self._start(task, [one]) for one in work]
            return [single()[0] for single in singles]

        return results
