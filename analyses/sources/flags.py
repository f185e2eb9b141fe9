"""How inputs are found and compiled: the flags, over the project's file."""

import re
from typing import NamedTuple

from ..errors import ShaderfactsError
from ..project import globs
from ..project.model import Choices, Project, Table
from ..project.names import IDENTIFIER, LANGUAGES, STAGES, SUFFIX_STAGES, unknown
from .choices import parse_choices
from .inputs import StrPath, as_text


class Flags(NamedTuple):
    """How inputs are found, compiled and specialised."""

    include_dirs: tuple[StrPath, ...] = ()
    #: Each is `NAME` or `NAME=VALUE`.
    defines: tuple[str, ...] = ()
    target_env: str | None = None
    #: Each is `NAME=VALUE`, where NAME may be the constant's id. Of two for one id, the last holds.
    specialize: tuple[str, ...] = ()
    language: str | None = None
    stage: str | None = None
    #: Each is `NAME` or `NAME:STAGE`.
    entries: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    #: The other fields override it.
    project: Project | None = None

    def check(self) -> None:
        parse_choices(self.specialize)
        if self.target_env is not None:
            from ...ir_export.spirv.targets import parse_target

            if not parse_target(self.target_env):
                raise ShaderfactsError(
                    f"unknown --target-env `{self.target_env}`;"
                    " write it like vulkan1.2, spirv1.4, vulkan1.1,spirv1.4 or opengl"
                )
        for define in self.defines:
            if not re.match(r"[A-Za-z_]\w*($|[=(])", define):
                raise ShaderfactsError(f"-D takes NAME or NAME=VALUE, not `{define}`")
        if self.language is not None and self.language.lower() not in LANGUAGES:
            raise ShaderfactsError(unknown("--language", self.language, LANGUAGES))
        for pattern in self.exclude:
            try:
                globs.matches(pattern, "")
            except ValueError as error:
                raise ShaderfactsError(f"--exclude {pattern}: {error}") from None
        self.table_for(None)

    def table_for(self, path: str | None) -> Table:
        """All that is set for a file. `defines` and `specialize` still lack those of the flags."""
        table = self.project.table_for(path) if self.project and path else Table()
        given = Table(
            language=self.language and self.language.lower(),
            stage=_stage(self.stage),
            include_dirs=tuple(as_text(self.include_dirs)),
            defines=_undefining(self.defines) if table.defines else (),
            specialize=_undefining(self.specialize) if table.specialize else (),
            target_env=self.target_env,
        )
        entries = tuple(map(_entry, self.entries))
        if given.stage and not entries:  # It picks among the file's entry points.
            entries = tuple(each for each in table.entries if each[1] in (None, given.stage))
        else:
            entries = entries or table.entries
        return table.overridden_by(given)._replace(entries=entries)


def _stage(name: str | None) -> str | None:
    if name is not None and name.lower() not in STAGES:
        raise ShaderfactsError(unknown("stage", name, STAGES, SUFFIX_STAGES))
    return name and STAGES[name.lower()]


def _entry(given: str) -> tuple[str, str | None]:
    name, _, stage = given.partition(":")
    if not IDENTIFIER.fullmatch(name):
        raise ShaderfactsError(f"--entry takes NAME or NAME:STAGE, not `{given}`")
    return name, _stage(stage or None)


def _undefining(given: tuple[str, ...]) -> tuple[tuple[Choices, ...], ...]:
    """A layer that takes away the project's values for these names."""
    return ((tuple((each.partition("=")[0].strip(), (None,)) for each in given),),)
