"""The checks that span the stages of a pipeline. They run when all its modules are compiled."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..batches.pool import Pool
from ..pipelines.declared import Declared
from ..pipelines.guessing import Guesser
from ..pipelines.linking import Linker
from ..pipelines.stages import Links, Stage, Unit, stages_of, units_of
from ..sources.flags import Flags
from ..sources.front_end import Compiled
from ..sources.inputs import Input
from . import fed_indices
from .checks import Choice
from .findings import Examined, Finding, Note
from .module_text import ModuleText

_CHECKS = ("stage-mismatch", "unused-output")


class StageChecks:
    def __init__(self, inputs: list[Input], flags: Flags, choice: Choice) -> None:
        inputs = inputs if any(map(choice.has, (*_CHECKS, fed_indices.CHECK))) else []
        self._inputs = set(inputs)
        self._declared = Declared(inputs, flags)
        self._guesser = Guesser([one for one in inputs if not self._declared.has(one)])
        self._declared_units: list[Unit] = []
        #: The inputs that may have a partner.
        self.waiting: set[Input] = set()
        self._paired: set[str] = set()
        self._feeds: dict[tuple[Input, str], list[tuple[Stage, Stage]]] = defaultdict(list)
        self._engine: str | None = None
        self._findings: dict[tuple[Input, str], list[Finding]] = defaultdict(list)
        self._texts: dict[tuple[Input, str], dict[str, str]] = defaultdict(dict)

    def noting(self, files: Iterable[Compiled]) -> Iterator[Compiled]:
        for file in files:
            if self._declared.has(file.input):
                self._declared_units += units_of(file)
                self.waiting.add(file.input)
            elif self._inputs and self._guesser.note(units_of(file)):
                self.waiting.add(file.input)
            yield file

    def run(self, pool: Pool, engine: str | None) -> list[str]:
        """Return a line for each declared pipeline that is unfit."""
        links = Links()
        strays = self._guesser.link(links)
        guessed = list(links.precedes)
        problems = self._declared.link(self._declared_units, links, pool, matching_variants=True)
        if not links.precedes:
            return problems
        linker = Linker([*links.units, *(stray.unit for stray, _ in strays)], pool, engine)
        self._paired = {os.path.realpath(unit.input.path) for unit in links.units}
        stages = stages_of(linker.interfaces)
        self._engine = engine
        unknown = {later for earlier, later in links.feeds if earlier.unit not in linker.interfaces}
        for earlier, later in links.feeds:
            if later not in unknown:
                self._feeds[later.unit.input, later.unit.suffix].append((earlier, later))
        given: dict[str, Iterable[tuple[Stage | str, ...]]] = {
            "lint.stage_label": [(stage, stage.label) for stage in stages],
            "lint.guessed": guessed,
            "lint.may_feed": strays,
            "lint.unnumbered": [
                (stage, what)
                for stage in stages
                for what in linker.interfaces[stage.unit].unnumbered
            ],
        }
        rows = linker.derive("lint.stage_finding", links, given)
        for at, check, message, partner, other, note in rows:
            unit = owner = linker.unit(at)
            # A change to one stage can break the next, which need not be among the inputs.
            if unit.input not in self._inputs and check == "stage-mismatch":
                owner = linker.unit(partner)
            notes = (Note(note, linker.place(other)),) if other else ()
            key = owner.input, owner.suffix
            self._findings[key].append(Finding(check, message, linker.place(at), notes))
            self._texts[key] |= linker.interfaces[unit].texts
        return problems

    def passed_over(self, shader: str, check: str) -> bool:
        """Whether the check needs a partner for the shader, and this run had none."""
        return check in _CHECKS and os.path.realpath(shader) not in self._paired

    def added_to(self, examined: Examined, input_: Input, suffix: str) -> Examined:
        texts = self._texts[input_, suffix]
        lines = {path: set[int]() for path in texts} | examined.text.lines
        feeds = self._feeds[input_, suffix]
        own = fed_indices.without_fed_indices(examined.findings, feeds, self._engine)
        return examined._replace(
            findings=own + self._findings[input_, suffix],
            text=ModuleText(lines, texts | examined.text.texts),
        )
