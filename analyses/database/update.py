"""Brings the stored modules up to date with their files, and with this release."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ... import datalog
from ...ir_export.facts import BadInput, module_id
from ..batches.limits import Resources, Stopped
from ..batches.pool import Item, Pool
from ..derive import Job
from ..errors import failure_line
from ..observer import Observer
from ..sources.compilers import compiler_versions
from ..sources.flags import Flags
from ..sources.front_end import Code, Compiled, compile_inputs
from ..sources.inputs import Input
from .batch import Derived, derive_batch, stored_results
from .numbering import renumber_changed
from .store import Member, Store, checked_id


class _Step(NamedTuple):
    """A module to store; and, with the last module of a file, that file."""

    job: Job | None = None
    input: Input | None = None
    digest: str | None = None
    #: None if the file is stored as it is.
    members: list[Member] | None = None


_Outcome = tuple[_Step, Derived | Stopped | None]


class Update:
    """Modules are numbered and committed in the order of their files.

    So the rows are the same however the work was shared out, and wherever a run was cut short.
    """

    def __init__(
        self, store: Store, pool: Pool, engine: str | None, resources: Resources, observer: Observer
    ) -> None:
        self._store = store
        self._pool = pool
        self._engine = engine = engine or datalog.default_engine()
        self._observer = observer
        self._at_limit = f"{engine}, {resources.seconds:g} s, {resources.mebibytes} MiB"
        self._recipes = (engine, self._at_limit)
        self._wanted = stored_results(engine)
        if renumbered := renumber_changed(store, pool):
            observer.message(
                f"this release numbers the insides of {renumbered:,} stored modules differently,"
                " so those get new ids"
            )
        self._next_id = store.next_id()
        #: The id of each module that this run derives, by its digest.
        self.derived: dict[str, int] = {}

    def files(self, inputs: list[Input], flags: Flags, finished: Callable[[Input], None]) -> None:
        self._observer.start(len(inputs))
        versions = compiler_versions(inputs, self._pool)

        def is_unchanged(input_: Input, digest: str) -> bool:
            digest += versions.get(input_.kind, "")
            return self._store.is_unchanged(input_, digest, self._recipes)

        compiled = (
            file._replace(digest=file.digest and file.digest + versions.get(file.input.kind, ""))
            for file in compile_inputs(inputs, flags, self._pool, is_unchanged)
        )
        for batch in self._run(item for file in compiled for item in self._items(file)):
            done = [step.input for step, _ in batch if step.input]
            for input_ in done:
                finished(input_)
            self._observer.advance(len(done))

    def left_by_earlier_release(self) -> None:
        if waiting := self._store.waiting():
            self._observer.message(
                f"deriving {len(waiting):,} stored modules again for this release"
            )
            self._observer.start(len(waiting))
            jobs = (Job(id_, self._store.code(id_)) for id_ in waiting)
            for batch in self._run(self._item(_Step(job)) for job in jobs):
                self._observer.advance(len(batch))

    def _items(self, file: Compiled) -> Iterator[Item[_Step, Job]]:
        if file.parts is None:
            yield self._item(_Step(None, file.input))
            return
        members, job = [], None
        for suffix, code in file.parts:
            if job:
                yield self._item(_Step(job))
            if isinstance(code, BadInput):
                # A place in a file that has several modules is still a place in that file.
                member, job = Member(suffix, None, failure_line(file.input.name, str(code))), None
            else:
                id_, is_needed = self._number(code)
                member, job = Member(suffix, id_, None), Job(id_, code) if is_needed else None
            members.append(member)
        yield self._item(_Step(job, file.input, file.digest, members))

    def _item(self, step: _Step) -> Item[_Step, Job]:
        if not step.job:
            return Item(step, None, 0)
        self._wanted.evaluator()  # If it has to be compiled, then once, and under no limit.
        return Item(step, step.job, len(step.job.code.data))

    def _number(self, code: Code) -> tuple[int, bool]:
        """The module's id, and whether it has yet to be derived."""
        digest = code.digest
        if digest in self.derived:
            return self.derived[digest], False
        id_, recipe = self._store.find(digest) or (self._next_id, None)
        if recipe in self._recipes:
            return id_, False
        self._next_id = max(self._next_id, checked_id(id_) + module_id(1))
        self.derived[digest] = id_
        return id_, True

    def _run(self, items: Iterable[Item[_Step, Job]]) -> Iterator[list[_Outcome]]:
        task = partial(derive_batch, self._wanted)
        for batch in self._pool.map(task, items, datalog.engine_named(self._engine).batch_scale):
            changes = [(step, result) for step, result in batch if step.job or step.members]
            for rows, outcomes in _by_rows(changes) if changes else ():
                with self._store.adding(rows):
                    for step, result in outcomes:
                        self._put(step, result)
            yield batch

    def _put(self, step: _Step, result: Derived | Stopped | None) -> None:
        if step.job and isinstance(result, Stopped):
            recipe = self._at_limit if result.at_limit else "interrupted"
            self._store.put_module(step.job, Derived(result.cause), recipe)
        elif step.job and isinstance(result, Derived):
            self._store.put_module(step.job, result, self._engine)
        if step.input and step.members is not None:
            self._store.put_file(step.input, step.digest, step.members)


def _by_rows(batch: list[_Outcome]) -> Iterator[tuple[bytes | None, list[_Outcome]]]:
    """Cut a batch where its rows change, as they do if its modules had to run one by one."""
    current: bytes | None = None
    outcomes: list[_Outcome] = []
    for step, result in batch:
        rows = result.rows if isinstance(result, Derived) else None
        if rows and current and rows is not current:
            yield current, outcomes
            outcomes = []
        current = rows or current
        outcomes.append((step, result))
    yield current, outcomes
