"""Keeps an id from coming to mean something else when a new release derives a module again."""

from ...ir_export.facts import BadInput
from ..batches.pool import Item, Pool
from ..derive import Job
from ..sources.front_end import export
from .store import Store

_Work = tuple[Job, dict[int, str]]


def renumber_changed(store: Store, pool: Pool) -> int:
    """Move each waiting module whose insides are now numbered otherwise; return how many."""

    def item(id_: int) -> Item[int, _Work]:
        code = store.code(id_)
        return Item(id_, (Job(id_, code), store.former_ids(id_)), len(code.data))

    batches = pool.map(_keep_their_ids, map(item, store.waiting()))
    changed = [id_ for batch in batches for id_, keeps in batch if keeps is not True]
    store.renumber(changed)
    return len(changed)


def _keep_their_ids(work: list[_Work]) -> list[bool]:
    return [_keeps_its_ids(job, former) for job, former in work]


def _keeps_its_ids(job: Job, former: dict[int, str]) -> bool:
    """A module that had no rows may have had some before that, which nothing is known of."""
    try:
        facts = export(job.code, job.id).facts
    except BadInput:
        return not former
    meanings = {
        **dict(facts["name"]),
        **{id_: f"{parent}[{index}" for id_, parent, index, _ in facts["deref_index"]},
        **{id_: f"{parent}.{position}" for id_, parent, position, _, _ in facts["deref_member"]},
        **dict(facts["listing"]),
    }
    return bool(former) and former.items() <= meanings.items()
