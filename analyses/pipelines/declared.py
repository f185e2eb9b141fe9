"""The pipelines that a project's file declares."""

import os
from collections import defaultdict
from collections.abc import Iterable

from ...ir_export.facts import BadInput
from ..batches.pool import Pool
from ..errors import failure_line
from ..project.model import split_stage
from ..sources.flags import Flags
from ..sources.front_end import compile_inputs
from ..sources.inputs import Input, printable
from ..sources.search import find_inputs
from .stages import Links, Unit, flaw, stages_of, units_of


class Declared:
    """Those that have one of the `inputs` for a stage. A stage is `FILE` or `FILE#ENTRY`."""

    def __init__(self, inputs: Iterable[Input], flags: Flags) -> None:
        project = flags.project
        self._file = project.file if project else ""
        # With --entry, a file may lack the very stage that stands between two others.
        every = project.pipelines if project and not flags.entries else ()
        given = {_real(one) for one in inputs} if every else set()
        self._pipelines = [
            each for each in every if any(split_stage(one)[0] in given for one in each)
        ]
        self._paths = {split_stage(stage)[0]: stage for each in self._pipelines for stage in each}
        self._flags = flags._replace(specialize=(), stage=None, language=None, exclude=())
        self._others = self._paths.keys() - given

    def has(self, input_: Input) -> bool:
        return bool(self._paths) and _real(input_) in self._paths

    def link(
        self, units: list[Unit], links: Links, pool: Pool, *, matching_variants: bool
    ) -> list[str]:
        """Add them to `links`, and return a line for each that is unfit.

        Stages that are not among the `units` are compiled, as the project has them.
        """
        by_path, problems = defaultdict(list), []
        paths = [
            self._paths[path].removesuffix(split_stage(self._paths[path])[1])
            for path in self._others
        ]
        inputs = find_inputs(sorted(paths), self._flags) if paths else []
        for file in compile_inputs(inputs, self._flags, pool, purpose="run") if inputs else ():
            units = units + units_of(file)
            errors = (code for _, code in file.parts or () if isinstance(code, BadInput))
            problems += [failure_line(file.input.name, str(error)) for error in errors]
        for unit in units:
            by_path[_real(unit.input)].append(unit)
        for pipeline in self._pipelines:
            stages, cause, is_broken = [], None, False
            for member in pipeline:
                path, entry = split_stage(member)
                own = [one for one in stages_of(by_path[path]) if entry in ("", f"#{one.entry}")]
                stages += own
                is_broken |= not by_path[path] or not all(unit.code for unit in by_path[path])
                cause = cause or (None if own else f"{printable(member)} is no graphics stage")
            if is_broken or (cause := cause or flaw(stages)):
                links.open_ended |= dict.fromkeys(stages)
            else:
                links.add(stages, matching_variants=matching_variants)
            if cause and not is_broken:
                names = ", ".join(printable(os.path.basename(member)) for member in pipeline)
                problems.append(f"{self._file}: the pipeline of {names}: {cause}")
        return problems


def _real(input_: Input) -> str:
    return os.path.realpath(input_.path) if input_.content is None else input_.location
