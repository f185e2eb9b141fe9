"""Reads a project's file, and says what is wrong with one."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NoReturn

from ...ir_export.facts import BadInput
from ...ir_export.spirv.targets import parse_target
from ..errors import ShaderfactsError
from ..solver import SUBGROUP_SIZES
from . import globs
from .model import Choices, LintSettings, Project, Table, variants
from .names import IDENTIFIER, LANGUAGES, STAGES, SUFFIX_STAGES, unknown

_MOST_BYTES = 1 << 20
_KEYS = {
    "": ("exclude", "shaders", "pipelines", "lint"),
    "[[shaders]]": (
        *("files", "language", "stage", "entry", "include_dirs", "defines", "specialize"),
        *("target_env", "compiler", "command"),
    ),
    "[[pipelines]]": ("stages",),
    "[lint]": ("select", "ignore", "baseline", "stale_ignores", "subgroup_size"),
}
_COMPILERS = ("dxc", "glslang", "slangc")
_PLACEHOLDERS = ("input", "output", "stage", "entry", "defines", "include_dirs")
_MACRO = re.compile(r"[A-Za-z_]\w*(\([\w, ]*\))?")
_CONSTANT = re.compile(r"[\w.]+")


def parse_project(project: Project) -> Project:
    """Fill in a project that has only its file's name."""
    top = _Section(project, "", "", _load(project))
    lint = _Section(project, "[lint]", "[lint]", top.values.get("lint", {}))
    return project._replace(
        exclude=top.patterns("exclude"),
        tables=tuple(map(_table, top.sections("shaders"))),
        pipelines=tuple(map(_pipeline, top.sections("pipelines"))),
        lint=_lint(lint),
    )


def _load(project: Project) -> dict[str, Any]:
    file = project.file
    try:
        if not project.reaches(file):
            raise ValueError("it is a link out of the checkout; to trust it, name it with --config")
        if os.stat(file).st_size > _MOST_BYTES or not os.path.isfile(file):
            raise ValueError(f"it must be a regular file of at most {_MOST_BYTES:,} bytes")
        return tomllib.loads(Path(file).read_text("utf-8-sig"))
    except OSError as error:
        raise ShaderfactsError(f"{file}: cannot read it: {error.strerror}") from None
    except UnicodeError:
        raise ShaderfactsError(f"{file}: not text in UTF-8; save it as that") from None
    except (ValueError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column (\d+)\)$", cause := str(error))
        where = f":{place[1]}:{place[2]}" if place else ""
        cause = cause.removesuffix(place[0]) if place else cause
        raise ShaderfactsError(f"{file}{where}: {cause}") from None


class _Section:
    """A table of the file. Each method takes a key, and gives its value once that is checked."""

    def __init__(self, project: Project, kind: str, title: str, values: object) -> None:
        self.project, self._title = project, title
        if not isinstance(values, dict):
            self.fail(f"it must be a table, written {kind}")
        self.values: dict[str, Any] = values
        for key in values:
            if key not in _KEYS[kind]:
                home = next((each for each, keys in _KEYS.items() if key in keys), None)
                if home is None:
                    self.fail(unknown("key", key, _KEYS[kind]))
                self.fail(f"the key `{key}` belongs {f'in {home}' if home else 'above all tables'}")

    def fail(self, cause: str) -> NoReturn:
        where = f"in {self._title}: " if self._title else ""
        raise ShaderfactsError(f"{self.project.file}: {where}{cause}")

    def sections(self, key: str) -> Iterator["_Section"]:
        tables = self.values.get(key, [])
        for number, table in enumerate(tables if isinstance(tables, list) else [tables], 1):
            yield _Section(self.project, f"[[{key}]]", f"[[{key}]] number {number}", table)

    def text(self, key: str) -> str | None:
        value = self.values.get(key)
        if not isinstance(value, str | None) or "\0" in (value or ""):
            self.fail(f"`{key}` must be a string")
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key, [])
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(each, str) and "\0" not in each for each in values):
            self.fail(f"`{key}` must be a list of strings")
        return tuple(values)

    def one_of(self, key: str, known: Collection[str]) -> str | None:
        if (value := self.text(key)) is not None and value.strip().lower() not in known:
            self.fail(unknown(key, value, known))
        return value and value.strip().lower()

    def stage(self, name: object) -> str:
        if str(name).strip().lower() not in STAGES:
            self.fail(unknown("stage", str(name), STAGES, SUFFIX_STAGES))
        return STAGES[str(name).strip().lower()]

    def path(self, key: str, written: str) -> str:
        path = os.path.normpath(os.path.join(self.project.root, written.replace("\\", "/")))
        if not self.project.reaches(path):
            self.fail(
                f"`{key}` has `{written}`, which leads out of the checkout;"
                f" to trust the file, use --config {self.project.file}"
            )
        return path

    def patterns(self, key: str) -> tuple[str, ...]:
        for pattern in (patterns := self.texts(key)):
            try:
                globs.matches(pattern, "")
            except ValueError as error:
                self.fail(f"`{key}` has `{pattern}`, and {error}")
        return tuple(self.project.below(each) if os.path.isabs(each) else each for each in patterns)

    def alternatives(self, key: str, names: re.Pattern[str]) -> tuple[tuple[Choices, ...], ...]:
        if key not in self.values:
            return ()
        tables = value if isinstance(value := self.values[key], list) else [value]
        if not tables or not all(isinstance(table, dict) for table in tables):
            self.fail(f'`{key}` must be a table, such as {{ NAME = "1" }}, or a list of tables')
        for name in (name for table in tables for name in table if not names.fullmatch(name)):
            self.fail(f"`{key}` has `{name}`, which cannot be a name")
        return (tuple(tuple((n, self._values(key, n, t[n])) for n in t) for t in tables),)

    def _values(self, key: str, name: str, given: object) -> tuple[str | None, ...]:
        values = given if isinstance(given, list) else [given]
        if not values or not all(isinstance(each, str | int | float) for each in values):
            self.fail(f"`{name}` in `{key}` must be a string, number or boolean, or a list of them")
        if any(re.search(r"[\0\n\r]", str(each)) for each in values):
            self.fail(f"`{name}` in `{key}` must be one line of text")
        if key == "specialize":
            from ...ir_export.spirv.specialize import is_value

            if not all(is_value(str(each).lower()) for each in values):
                self.fail(f"`{name}` in `{key}` must be a number, true or false")
        booleans = {True: "1", False: None} if key == "defines" else {True: "true", False: "false"}
        spelt = (booleans[each] if isinstance(each, bool) else str(each) for each in values)
        return tuple(dict.fromkeys(spelt))


def _table(section: _Section) -> Table:
    if not (files := section.patterns("files")):
        section.fail('it needs `files`, such as ["kernels/*.comp"]')
    for pattern in files:
        section.path("files", globs.fixed_start(pattern))
    if (target := section.text("target_env")) is not None and not parse_target(target):
        section.fail(f"unknown target_env `{target}`; write it like vulkan1.2, spirv1.4 or opengl")
    table = Table(
        files,
        section.one_of("language", LANGUAGES),
        section.stage(section.values["stage"]) if "stage" in section.values else None,
        _entries(section),
        tuple(section.path("include_dirs", each) for each in section.texts("include_dirs")),
        section.alternatives("defines", _MACRO),
        section.alternatives("specialize", _CONSTANT),
        target,
        section.one_of("compiler", _COMPILERS),
        _command(section),
    )
    try:
        variants(table)
    except BadInput as error:
        section.fail(str(error))
    return table


def _entries(section: _Section) -> tuple[tuple[str, str | None], ...]:
    entries: dict[str, str | None]
    if isinstance(given := section.values.get("entry"), dict):
        entries = {name: section.stage(stage) for name, stage in given.items()}
    else:
        entries = dict.fromkeys(section.texts("entry"))
    for name in (name for name in entries if not IDENTIFIER.fullmatch(name)):
        section.fail(f"`entry` has `{name}`, which cannot be a function's name")
    return tuple(entries.items())


def _command(section: _Section) -> tuple[str, ...]:
    if "command" not in section.values:
        return ()
    command = section.texts("command")
    used = re.findall(r"{(\w+)}", " ".join(command))
    for name in (name for name in used if name not in _PLACEHOLDERS):
        section.fail(unknown("placeholder", name, _PLACEHOLDERS))
    if len(command) < 2 or "input" not in used:
        example = '["naga", "{input}", "{output}"]'
        section.fail(f"`command` is run with no shell, so it must be a list like {example}")
    for key in ("defines", "include_dirs"):
        if key in section.values and f"{{{key}}}" not in command:
            section.fail(f'`command` needs the argument "{{{key}}}", or `{key}` has no effect')
    return command


def _pipeline(section: _Section) -> tuple[str, ...]:
    if len(stages := section.texts("stages")) < 2:
        section.fail('it needs two `stages` or more, such as ["mesh.vert", "lit.frag"]')
    return tuple(section.path("stages", each) for each in stages)


def _lint(section: _Section) -> LintSettings:
    if (baseline := section.text("baseline")) is not None:
        baseline = section.path("baseline", baseline)
        if not os.path.realpath(baseline).lower().endswith(".json"):
            section.fail("`baseline` must name a .json file")
    if not isinstance(stale := section.values.get("stale_ignores", False), bool):
        section.fail("`stale_ignores` must be true or false")
    size = section.values.get("subgroup_size")
    if size is not None and not (isinstance(size, int) and size in SUBGROUP_SIZES):
        section.fail("`subgroup_size` must be a power of two from 4 to 128")
    return LintSettings(section.texts("select"), section.texts("ignore"), baseline, stale, size)
