"""Takes out of a pipeline's stages the outputs that the next never reads, and their work."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...analyses.batches.limits import Stopped
from ...analyses.batches.pool import Item, Pool
from ...analyses.errors import ShaderfactsError
from ...analyses.pipelines.declared import Declared
from ...analyses.pipelines.linking import Linker
from ...analyses.pipelines.stages import Links, Unit, flaw, stages_of
from ...analyses.sources.flags import Flags
from ...analyses.sources.front_end import Code
from ...analyses.sources.inputs import Input
from ...ir_export.facts import BadInput, module_id, module_of
from ..options import Options
from ..registry import PASSES, Pass
from .pipeline import Outcome, optimize_modules
from .schedule import ALWAYS, Step

_NAME = "unused-outputs"


class Pipelines:
    """Holds back the optimised stages until all are there.

    Each round of edits follows from the stages as they then are, so none relies on another's
    success: writes go, then the inputs that nothing names, then the outputs that meet no input.
    """

    def __init__(self, inputs: list[Input], flags: Flags, *, is_one: bool) -> None:
        """With `is_one`, the inputs are the stages of one more pipeline."""
        self._declared, self._is_one = Declared(inputs, flags), is_one
        self._outcomes: dict[Unit, Outcome] = {}
        self._units: list[Unit] = []

    def has(self, input_: Input) -> bool:
        return self._is_one or self._declared.has(input_)

    def hold(self, input_: Input, outcome: Outcome | None) -> None:
        """With None, the input has failed."""
        unit = Unit(input_, input_.part or "", Code("spirv", outcome.data) if outcome else None)
        self._units.append(unit)
        if outcome:
            self._outcomes[unit] = outcome

    def outcomes(self) -> Iterator[tuple[Input, Outcome]]:
        return ((unit.input, outcome) for unit, outcome in self._outcomes.items())

    def link(self, pool: Pool, options: Options) -> list[str]:
        """Return warnings."""
        links = Links()
        if self._is_one:
            self._add_inputs(links)
        # A host may pair any variants, so each counts as a partner.
        warnings = self._declared.link(self._units, links, pool, matching_variants=False)
        if not links.feeds:
            return warnings
        linker = Linker(links.units, pool, options.engine)
        for earlier, later in linker.derive("unfit_link", links, {}):
            warnings.append(
                f"{linker.unit(earlier).name}: warning: its outputs stay, since they are not known"
                f" to fit the inputs of {linker.unit(later).name}; see `lint`"
            )
        editable = {unit for unit in self._outcomes if unit in linker.interfaces}
        task = partial(_remove, replace(options, rules=()))
        while editable:
            removals = defaultdict(list)
            for (id_,) in linker.derive("unlinked", links, {}):
                removals[linker.unit(id_)].append(id_ - module_of(id_))
            items = [
                Item(unit, (data := self._outcomes[unit].data, ids), len(data))
                for unit, ids in removals.items()
                if unit in editable
            ]
            if not items:
                break
            for unit, result in (each for batch in pool.map(task, items) for each in batch):
                if isinstance(result, Outcome) and result.changes:
                    self._update(unit, result)
                else:
                    editable.remove(unit)
                    warnings.append(f"{unit.name}: warning: not linked: {_cause(result)}")
            linker.refresh(item.tag for item in items)
        return warnings

    def _add_inputs(self, links: Links) -> None:
        stages = stages_of(self._units)
        if not all(unit.code for unit in self._units):
            links.open_ended |= dict.fromkeys(stages)
            return
        others = [unit.name for unit in self._units if not stages_of([unit])]
        if cause := f"{others[0]} is no graphics stage" if others else flaw(stages):
            raise ShaderfactsError(f"--pipeline takes the stages of one pipeline, and {cause}")
        links.add(stages, matching_variants=False)

    def _update(self, unit: Unit, result: Outcome) -> None:
        old = self._outcomes[unit]
        changes = dict(Counter(old.changes) + Counter(result.changes))
        self._outcomes[unit] = old._replace(data=result.data, changes=changes)
        unit.code = Code("spirv", result.data)


def _remove(options: Options, work: list[tuple[bytes, list[int]]]) -> list[Outcome | BadInput]:
    """Each module comes with local ids of its facts."""

    def remove(data: bytes, ids: list[int]) -> Outcome | BadInput:
        own = [module_id(1) + id_ for id_ in ids]
        unlink = Pass(_NAME, (), lambda module, _: module.remove(own), "")
        steps = [Step((one,), ALWAYS) for one in (unlink, PASSES["dead-code"])]
        return optimize_modules([data], options, steps)[0]

    return [remove(*each) for each in work]


def _cause(result: Outcome | BadInput | Stopped | None) -> object:
    if isinstance(result, Outcome):
        return result.warning
    return result.cause if isinstance(result, Stopped) else result
