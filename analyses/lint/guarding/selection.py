"""Which shaders `lint` checks for its arguments."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ....ir_export.facts import BadInput
from ...observer import Observer
from ...project import FILE_NAME, globs
from ...project.finding import repository
from ...project.model import Project, split_stage
from ...project.names import LANGUAGES, STAGES
from ...sources.entry_points import Header, is_whole_shader
from ...sources.flags import Flags
from ...sources.inputs import COMPILED, Argument, Input, as_text, stage_of
from ...sources.reading import read_content, read_source
from ...sources.search import find_inputs, is_excluded, no_inputs

_HEADER_SUFFIXES = (".h", ".hpp", ".inc", ".inl", ".hlsli", ".fxh", ".glslh", ".glsli", ".slangh")


def means_project(arguments: Sequence[Argument]) -> bool:
    """A change to the project's file may bear on any of its shaders."""
    return not arguments or FILE_NAME in map(os.path.basename, as_text(arguments))


def select_inputs(
    arguments: Sequence[Argument], flags: Flags, force_exclude: bool, observer: Observer
) -> list[Input]:
    """With `force_exclude`, a named file is passed over unless a search would come to it."""
    if means_project(arguments) and flags.project:
        arguments = []
    files = find_inputs(arguments, flags, observer)
    if not files and not (force_exclude and arguments):
        raise no_inputs(arguments, flags)
    if flags.project and not arguments:
        _tell_of_idle_patterns(flags.project, files, observer)
    _tell_of_idle_entries(files, flags, not arguments, observer)
    named = set(as_text(arguments))
    doubtful = [one for one in files if one.path in named and _may_be_header(one, flags)]
    includers = _includers(doubtful, flags)
    for one in doubtful:
        if includers[one] or _is_header(one, flags) or (force_exclude and not stage_of(one.path)):
            files.remove(one)
            if not includers[one] and not force_exclude:
                observer.message(
                    f"{one.name}: it has no entry point, and no shader includes it;"
                    " if it is one, use --entry and --stage"
                )
    if force_exclude:
        files = [one for one in files if not is_excluded(one.path, flags.project)]
    distinct = {one.location: one for some in (*includers.values(), files) for one in some}
    return _less_compiled(sorted(distinct.values(), key=lambda one: one.path))


def _tell_of_idle_patterns(project: Project, files: list[Input], observer: Observer) -> None:
    paths = [project.below(one.path) for one in files]
    for pattern in (pattern for table in project.tables for pattern in table.files):
        if not any(globs.matches(pattern, path) for path in paths):
            observer.message(f"{project.file}: warning: `{pattern}` matches no shader")
    for stage in (stage for pipeline in project.pipelines for stage in pipeline):
        if not os.path.exists(split_stage(stage)[0]):
            observer.message(f"{project.file}: warning: in [[pipelines]], there is no {stage}")


def _tell_of_idle_entries(
    files: list[Input], flags: Flags, is_whole: bool, observer: Observer
) -> None:
    """A file gets only the entry points that it defines, so a misspelt one would go unnoticed."""
    tables = flags.project.tables if flags.project and is_whole else ()
    given = flags.table_for(None).entries or [each for table in tables for each in table.entries]
    idle = {name for name, _ in given}
    for one in files:
        if idle and one.kind in COMPILED:
            try:
                idle -= {
                    build.entry.name for build in read_source(one, flags).builds if build.entry
                }
            except BadInput:  # Its failure will be told.
                return
    for name in sorted(idle):
        observer.message(f"warning: no shader has the entry point `{name}`")


def _may_be_header(input_: Input, flags: Flags) -> bool:
    with suppress(BadInput):
        if input_.kind is None:
            return b"\0" not in read_content(input_)
        if input_.kind in LANGUAGES and not is_whole_shader(read_content(input_), input_.kind):
            return not flags.table_for(input_.path).entries or _is_header(input_, flags)
    return False


def _is_header(input_: Input, flags: Flags) -> bool:
    """For certain, though no shader may include it."""
    if input_.path.lower().endswith(_HEADER_SUFFIXES) and input_.kind is None:
        return True
    try:
        read_source(input_, flags)
    except Header:
        return not flags.entries and not stage_of(input_.path)
    except BadInput:
        pass
    return False


def _includers(headers: list[Input], flags: Flags) -> dict[Input, list[Input]]:
    found: dict[Input, list[Input]] = {header: [] for header in headers}
    by_path = {os.path.realpath(header.path): header for header in headers}
    for project in {flags.project or _around(header) for header in headers}:
        for shader in find_inputs([], flags._replace(project=project)):
            with suppress(BadInput):
                paths = read_source(shader, flags).headers if shader.kind in COMPILED else ()
                for path in {os.path.realpath(path) for path, _ in paths} & by_path.keys():
                    found[by_path[path]].append(shader)
    return found


def _around(header: Input) -> Project:
    """Where to look with no project's file: its repository, the working folder, or its own."""
    folder = Path(header.path).parent.resolve()
    top = repository(folder) or (Path.cwd() if folder.is_relative_to(Path.cwd()) else folder)
    file = str(top / FILE_NAME)
    return Project(file if os.path.isabs(header.path) else os.path.relpath(file), None)


def _less_compiled(files: list[Input]) -> list[Input]:
    """Less each `.spv` that is named after a source beside it, whose findings it would repeat."""
    sources = [one.location for one in files if one.kind in (*COMPILED, "assembly")]
    names = {*sources, *(os.path.splitext(source)[0] for source in sources)}
    # One file of HLSL or Slang may give `a.vert.spv` and `a.frag.spv`.
    stems = {os.path.splitext(one.location)[0] for one in files if one.kind in ("hlsl", "slang")}

    def is_compiled(input_: Input) -> bool:
        name = os.path.splitext(input_.location)[0]
        stem, suffix = os.path.splitext(name)
        folder, file = os.path.split(name)
        optimized = os.path.join(folder, file.partition("#")[0].partition("[")[0])
        return bool({name, optimized} & names) or (stem in stems and suffix[1:].lower() in STAGES)

    return [one for one in files if one.kind != "spirv" or not is_compiled(one)]
