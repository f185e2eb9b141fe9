"""The graphics stages of modules, and which of those in one pipeline meet."""

import os
import re
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import NamedTuple

from ...ir_export.spirv.binary.grammar import Op, enumerant_name
from ...ir_export.spirv.binary.layout import decode_string
from ...ir_export.spirv.binary.module import MAGIC
from ...ir_export.spirv.export.globals import STAGES
from ..sources.front_end import Code, Compiled
from ..sources.inputs import Input

_ROUTES = (
    ("vertex", "tess_control", "tess_evaluation", "geometry", "fragment"),
    ("task", "mesh", "fragment"),
)
_BEFORE_ENTRY_POINTS = (Op.Capability, Op.Extension, Op.ExtInstImport, Op.MemoryModel)


@dataclass(eq=False)
class Unit:
    """A module. `code` is None if it failed."""

    input: Input
    suffix: str
    code: Code | None

    @property
    def name(self) -> str:
        return self.input.name + self.suffix


class Stage(NamedTuple):
    unit: Unit
    kind: str
    entry: str

    @property
    def label(self) -> str:
        """Without its folder and variant, so that a message holds wherever it is made."""
        file = os.path.basename(self.unit.input.name)
        is_one_of_many = self.unit.suffix.startswith("#") or len(stages_of([self.unit])) > 1
        return f"{file}#{self.entry}" if is_one_of_many else file


@dataclass
class Links:
    """Ordered sets, so that results repeat."""

    #: The outputs of the first go to the second.
    feeds: dict[tuple[Stage, Stage], None] = field(default_factory=dict)
    #: The first comes before the second in a pipeline.
    precedes: dict[tuple[Stage, Stage], None] = field(default_factory=dict)
    #: These may feed a stage that is not known, too.
    open_ended: dict[Stage, None] = field(default_factory=dict)

    def add(self, stages: list[Stage], *, matching_variants: bool) -> None:
        """One pipeline, of which `flaw` finds none. A stage may come in several variants."""
        kinds = _by_kind(stages)
        for route in _ROUTES:
            present = [kinds[kind] for kind in route if kind in kinds]
            for (first, earlier), (second, later) in combinations(enumerate(present), 2):
                pairs = [p for p in product(earlier, later) if not matching_variants or _agree(*p)]
                self.precedes |= dict.fromkeys(pairs)
                if second == first + 1 and earlier[0].kind != "task":
                    self.feeds |= dict.fromkeys(pairs)
            self.open_ended |= dict.fromkeys(present[-1] if present else ())

    @property
    def units(self) -> list[Unit]:
        return list(dict.fromkeys(stage.unit for pair in self.precedes for stage in pair))


def units_of(file: Compiled) -> list[Unit]:
    return [
        Unit(file.input, suffix, code if isinstance(code, Code) else None)
        for suffix, code in file.parts or ()
    ]


def stages_of(units: Iterable[Unit]) -> list[Stage]:
    return [
        Stage(unit, kind, entry)
        for unit in units
        if unit.code and unit.code.dialect == "spirv"
        for kind, entry in _entry_points(unit.code.data)
        if any(kind in route for route in _ROUTES)
    ]


def flaw(stages: list[Stage]) -> str | None:
    """Why these are not the stages of one pipeline."""
    kinds = _by_kind(stages)
    for kind, found in kinds.items():
        labels = {(stage.unit.input.location, stage.entry): stage.label for stage in found}
        if len(labels) > 1:
            first, second, *_ = labels.values()
            return f"it has two {kind.replace('_', ' ')} stages, {first} and {second}"
    if len(kinds) < 2:
        return "it needs two graphics stages or more"
    if "tess_control" in kinds and "tess_evaluation" not in kinds:
        return "it has a tessellation control stage, and none for evaluation"
    if "task" in kinds and "mesh" not in kinds:
        return "it has a task stage, and no mesh stage"
    return None


def _by_kind(stages: Iterable[Stage]) -> dict[str, list[Stage]]:
    kinds = defaultdict(list)
    for stage in stages:
        kinds[stage.kind].append(stage)
    return kinds


def _agree(first: Stage, second: Stage) -> bool:
    """Two variants go together unless they give one name two values."""
    own, other = (
        dict(re.findall(r"[\[,]!?(\w+)(=[^,\]]*|)", stage.unit.suffix)) for stage in (first, second)
    )
    return all(other.get(name, value) == value for name, value in own.items())


def _entry_points(data: bytes) -> Iterator[tuple[str, str]]:
    """They stand near the start, so the rest need not be read."""
    order, at = "<" if data[:4] == MAGIC.to_bytes(4, "little") else ">", 20
    while at + 4 <= len(data):
        length, op = divmod(struct.unpack_from(f"{order}I", data, at)[0], 1 << 16)
        if op == Op.EntryPoint and length > 3 and at + 4 * length <= len(data):
            _, model, _, *rest = struct.unpack_from(f"{order}{length}I", data, at)
            yield STAGES.get(enumerant_name("ExecutionModel", model), ""), decode_string(rest)
        elif op not in _BEFORE_ENTRY_POINTS or not length:
            return
        at += 4 * length
