"""Derives each module's interface alone, and then rows across all of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from ...ir_export.facts import BadInput, Facts, module_id, module_of
from ..batches.pool import Item, Pool
from ..derive import Job, Wanted, derive, derive_jobs
from ..source_map import Place, SourceMap
from .guessing import unnumbered
from .stages import Links, Stage, Unit

#: The relations of ports.dl that links.dl and the checks read.
_SHOWN = (
    *("port", "port_slot", "port_read", "port_write", "port_stays", "unnamed_by_code"),
    *("unknown_slots", "used_binding", "uniform_member", "is_for_opengl"),
)
_LINKS = ("next_stage", "later_stage", "open_ended")


class Interface(NamedTuple):
    rows: Facts
    #: The id of each entry point, by its stage and name.
    entries: dict[tuple[str, str], int]
    #: Of the ids at which something may be reported.
    places: dict[int, Place]
    #: The source, by path.
    texts: dict[str, str]
    unnumbered: set[str]


class Linker:
    """Its modules have distinct ids, which stay when their code changes."""

    def __init__(self, units: Iterable[Unit], pool: Pool, engine: str | None) -> None:
        self._pool, self._engine = pool, engine
        self.ids = {unit: module_id(number) for number, unit in enumerate(dict.fromkeys(units), 1)}
        self._units = {id_: unit for unit, id_ in self.ids.items()}
        #: One that cannot be analysed has none.
        self.interfaces: dict[Unit, Interface] = {}
        self.refresh(self.ids)

    def refresh(self, units: Iterable[Unit]) -> None:
        wanted = Wanted(_SHOWN, self._engine)
        scale = wanted.evaluator().batch_scale  # This compiles it here, and not in each worker.
        items = (
            Item(unit, (Job(self.ids[unit], unit.code), unit.input.kind), len(unit.code.data))
            for unit in units
            if unit.code
        )
        for batch in self._pool.map(partial(_interfaces, wanted), items, scale):
            for unit, result in batch:
                self.interfaces.pop(unit, None)
                if isinstance(result, Interface):
                    self.interfaces[unit] = result

    def unit(self, id_: int) -> Unit:
        return self._units[module_of(id_)]

    def place(self, id_: int) -> Place:
        return self.interfaces[self.unit(id_)].places[id_]

    def derive(
        self, relation: str, links: Links, more: Mapping[str, Iterable[tuple[Stage | str, ...]]]
    ) -> list[tuple[Any, ...]]:
        """The rows of `relation`. `more` has other rows to give, with stages for their ids."""
        unknown = [(stage,) for stage, later in links.feeds if self._value(later) is None]
        ends = [*zip(links.open_ended), *unknown]
        given = dict(zip(_LINKS, (links.feeds, links.precedes, ends), strict=True)) | dict(more)
        facts: Facts = defaultdict(list)
        for name, rows in given.items():
            numbered = (tuple(map(self._value, row)) for row in rows)
            facts[name] = [row for row in numbered if None not in row]
        for interface in self.interfaces.values():
            for name, own in interface.rows.items():
                facts[name] += own
        wanted = Wanted((relation,), self._engine, (*_SHOWN, *given))
        return next(derive(wanted, [(0, facts)]))[relation]

    def _value(self, field: Stage | str) -> int | str | None:
        if isinstance(field, str):
            return field
        interface = self.interfaces.get(field.unit)
        return interface.entries.get((field.kind, field.entry)) if interface else None


def _interfaces(wanted: Wanted, work: list[tuple[Job, str | None]]) -> list[Interface | BadInput]:
    results = derive_jobs(wanted, [job for job, _ in work])
    return [
        result if isinstance(result, BadInput) else _interface(result.facts, language)
        for result, (_, language) in zip(results, work, strict=True)
    ]


def _interface(facts: Facts, language: str | None) -> Interface:
    source = SourceMap(lambda relation: facts.get(relation, ()))
    anchors = {row[-1] for name in ("port", "used_binding") for row in facts[name]}
    texts = {path: text for _, path, text in facts["source_file"]}
    return Interface(
        {name: facts[name] for name in _SHOWN},
        {(stage, name): entry for entry, stage, name in facts["entry_point"]},
        {at: source.place(at) for at in anchors},
        texts,
        unnumbered(language, texts.values(), (name for _, name in facts["name"])),
    )
