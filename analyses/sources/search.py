"""Finds the files that the arguments of a command stand for."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePath

from ...ir_export.facts import BadInput
from ..errors import ShaderfactsError
from ..observer import Observer
from ..project import globs
from ..project.model import Project
from ..project.names import LANGUAGES
from .entry_points import Header, is_whole_shader, looks_like_a_shader, names_its_stage
from .flags import Flags
from .includes import included
from .inputs import KINDS, Argument, Input, as_text, kind_of, stage_of
from .reading import read_content, read_source

_NO_FLAGS = Flags()


def find_inputs(
    arguments: Sequence[Argument], flags: Flags = _NO_FLAGS, observer: Observer | None = None
) -> list[Input]:
    """Each file once, sorted by path. With no arguments, those of the project.

    A search passes over headers and what is excluded. A file that is named is taken as it is,
    unless the flags themselves exclude it.
    """
    found = {
        one.location: one if one.content is None else _in_memory(one, flags)
        for one in arguments
        if isinstance(one, Input)
    }
    named = set(found)
    for argument in as_text(arguments) if arguments else project_folders(flags.project):
        if os.path.isdir(argument or os.curdir) and (argument or not arguments):
            inputs = list(_search(argument, flags, skips_hidden=not arguments))
        elif not any(globs.covers(pattern, _from_here(argument)) for pattern in flags.exclude):
            inputs = [Input(argument, os.path.basename(argument), _kind(argument, flags, True))]
            named.add(inputs[0].location)
        else:
            continue
        for input_ in inputs:
            found.setdefault(input_.location, input_)
    searched = [one for one in found.values() if one.location not in named]
    headers = _headers(searched, flags, observer or Observer())
    return sorted(set(found.values()) - headers, key=lambda input_: input_.path)


def project_folders(project: Project | None) -> list[str]:
    """Its own, and those beside it that its patterns lead to."""
    if not project:
        return []
    starts = {globs.fixed_start(pattern) for table in project.tables for pattern in table.files}
    beside = [os.path.join(project.root, start) for start in starts if start.startswith("..")]
    return [project.root, *sorted(filter(os.path.isdir, map(os.path.normpath, beside)))]


def is_excluded(path: str, project: Project | None) -> bool:
    return bool(project and any(globs.covers(p, project.below(path)) for p in project.exclude))


def no_inputs(arguments: Sequence[Argument], flags: Flags = _NO_FLAGS) -> ShaderfactsError:
    project = flags.project
    if not arguments and not project:
        return ShaderfactsError(
            "name the shaders: files, or folders to search; or put a shaderfacts.toml above them"
        )
    places = ", ".join(as_text(arguments)) or "the arguments"
    if project and not arguments:
        places = f"the folder of {project.file}"
    less = " but those excluded" if flags.exclude or (project and project.exclude) else ""
    return ShaderfactsError(
        f"no shaders in {places}{less}; the known suffixes are {' '.join(KINDS)},"
        " and a file with no entry point is a header"
    )


def _in_memory(input_: Input, flags: Flags) -> Input:
    return input_._replace(kind=_kind(input_.path, flags._replace(project=None), True))


def _kind(path: str, flags: Flags, is_named: bool = False) -> str | None:
    kind = kind_of(path)
    if kind and kind not in LANGUAGES:
        return kind
    own = flags.project.table_for(path) if flags.project else None
    if own and own.command and not flags.language:
        return "command"
    language = (flags.language or "").lower() or (own and own.language) or kind
    # With an unknown suffix, it takes a word about that very file.
    if kind or (own and (own.language or own.stage)) or (is_named and (language or flags.stage)):
        return language or "glsl"
    return None


def _search(top: str, flags: Flags, skips_hidden: bool) -> Iterator[Input]:
    project = flags.project
    if project:  # To name a folder is to ask for it.
        kept = (
            each for each in project.exclude if not globs.covers(each, project.below(top or "."))
        )
        project = project._replace(exclude=tuple(kept))

    def is_wanted(path: str, relative: str) -> bool:
        return not is_excluded(path, project) and not any(
            globs.covers(pattern, spelling)
            for pattern in flags.exclude
            for spelling in (relative, _from_here(path), os.path.abspath(path))
            if spelling != os.path.abspath(path) or os.path.isabs(pattern)
        )

    # Each folder comes with those above it, so that a link back up is not followed for ever.
    waiting: list[tuple[str, frozenset[str]]] = [("", frozenset())]
    while waiting:
        below, above = waiting.pop()
        folder = os.path.join(top, below) or os.curdir
        if (real := os.path.realpath(folder)) in above:
            continue
        try:
            names = os.listdir(folder)
        except OSError:
            yield Input(folder, below, None)  # Reading it will fail too, and say why.
            continue
        for name in names:
            relative = os.path.join(below, name)
            path = os.path.join(top, relative)
            if skips_hidden and (name.startswith(".") or (project and not project.reaches(path))):
                continue
            if os.path.isdir(path):
                if is_wanted(path, relative):
                    waiting.append((relative, above | {real}))
            elif (kind := _kind(path, flags)) and is_wanted(path, relative):
                yield Input(path, relative, kind)


def _from_here(path: str) -> str:
    with suppress(ValueError):
        return os.path.relpath(path)
    return path


def _headers(inputs: list[Input], flags: Flags, observer: Observer) -> set[Input]:
    """With a stage in its suffix, a file is a header only if it is incomplete and is included."""
    headers, incomplete, doubtful, names = set(), [], [], set()
    for input_ in (one for one in inputs if one.kind in LANGUAGES):
        with suppress(BadInput):
            content = read_content(input_)
            names |= {PurePath(name).name for name in included(content, input_.kind == "slang")}
            if not stage_of(input_.path):
                if _lacks_entry(input_, content, flags):
                    headers.add(input_)
                    doubtful += [input_] if looks_like_a_shader(content) else []
            elif not is_whole_shader(content, str(input_.kind)):
                incomplete.append(input_)
    if unused := sorted(one.name for one in doubtful if os.path.basename(one.path) not in names):
        more = f" and {len(unused) - 1:,} more like it" if len(unused) > 1 else ""
        observer.message(
            f"{unused[0]}{more}: warning: passed over, with no known stage or entry point, though"
            " nothing includes it; set `stage` or `entry` in shaderfacts.toml, or exclude it"
        )
    return headers | {one for one in incomplete if os.path.basename(one.path) in names}


def _lacks_entry(input_: Input, content: bytes, flags: Flags) -> bool:
    if input_.kind == "glsl" and not (
        names_its_stage(content) or flags.table_for(input_.path).stage
    ):
        return True
    try:
        read_source(input_, flags)
    except Header:
        return True
    return False
