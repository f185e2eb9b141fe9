"""Writes one module as one HTML file that needs nothing else."""

import base64
import hashlib
import html
import json
import os
import re
from contextlib import closing
from functools import partial
from pathlib import Path
from string import Template
from typing import Any

from ...ir_export.facts import BadInput, Export, module_id
from ..batches.limits import Resources, Stopped
from ..batches.pool import Item, Pool
from ..derive import Job, Wanted, check_engine, derive_jobs
from ..errors import RunFailed, ShaderfactsError, failure_line
from ..lint.checks import choose
from ..lint.findings import alarms_of, wanted_by
from ..observer import Observer
from ..output_file import holds_other_kind, write_atomically
from ..source_map import SourceMap
from ..sources.flags import Flags
from ..sources.front_end import Code, Part, compile_inputs
from ..sources.inputs import Argument, Input, printable
from ..sources.reading import weight
from ..sources.search import find_inputs
from .findings import ALARMS
from .model import DERIVED, build_model
from .races import add_races

_HERE = Path(__file__).parent
_SCRIPTS = ("common", "source", "ir", "graph", "pressure", "selection")


def write_page(
    argument: Argument,
    out: Path,
    engine: str | None,
    flags: Flags,
    resources: Resources,
    observer: Observer,
) -> None:
    """`argument` is a file, or the name of one of its modules, such as `FILE#2`."""
    shader = argument.path if isinstance(argument, Input) else str(argument)
    file = shader if os.path.exists(shader) else re.sub(r"(#\w+)?(\[[^/]*\])?$", "", shader)
    if os.path.isdir(file):
        raise ShaderfactsError(f"{file}: it is a folder, and a page shows one module")
    if os.path.exists(file) and out.exists() and out.samefile(file):
        raise ShaderfactsError(f"{out}: the page would replace its own input")
    if holds_other_kind(out, (".html", ".htm"), (b"<!doctype html>",)):
        raise ShaderfactsError(f"{out}: it is not HTML, so the page must not replace it")
    flags.check()
    check_engine(engine, observer)
    given = argument if isinstance(argument, Input) else file
    checks = wanted_by(choose((), (), ()), (), engine)
    wanted = checks._replace(relations=tuple(dict.fromkeys((*DERIVED, *checks.relations))))
    inputs = find_inputs([given], flags._replace(exclude=()))
    wanted.evaluator()  # If it has to be compiled, then under no limit.
    with closing(Pool(resources, weight(inputs[0]), observer)) as pool:
        (compiled,) = compile_inputs(inputs, flags, pool)
        code = _chosen(compiled.parts or [], printable(file), printable(shader))
        item = Item(None, Job(module_id(1), code), len(code.data))
        (((_, module),),) = pool.map(partial(_examine, wanted), [item])
    if not isinstance(module, Export):
        cause = module.cause if isinstance(module, Stopped) else str(module)
        name = file if cause.startswith("line ") else shader
        raise RunFailed(failure_line(printable(name), cause))
    model = build_model(module, resources, observer)
    try:
        write_atomically(out, _render(printable(os.path.basename(shader)), model).encode())
    except OSError as error:
        raise RunFailed(f"{out}: cannot write there: {error.strerror}") from None


def _examine(wanted: Wanted, jobs: list[Job]) -> list[Export | BadInput]:
    """A worker's share, which takes in the solver's."""
    (module,) = derive_jobs(wanted, jobs)
    if isinstance(module, Export):
        facts = module.facts
        alarms, kernels = alarms_of(facts, SourceMap(lambda relation: facts.get(relation, ())))
        facts[ALARMS] = [(*alarm[:3], tuple(alarm[3])) for alarm in alarms]
        add_races(facts, kernels)
    return [module]


def _chosen(parts: list[Part], file: str, name: str) -> Code:
    codes = {file + suffix: code for suffix, code in parts}
    code = codes.get(name, codes.get(file))
    if isinstance(code, BadInput):
        raise RunFailed(failure_line(file, str(code)))
    if not code:
        is_log = parts[0].suffix == "#1"
        choices = f"{file}#1 to {file}#{len(parts)}" if is_log else ", ".join(codes)
        raise ShaderfactsError(
            f"{name}: the file holds {len(parts)} modules; name one of {choices}"
        )
    if name not in codes:
        raise ShaderfactsError(
            f"{name}: the file holds one module; leave out what follows its name"
        )
    return code


def _render(title: str, model: dict[str, Any]) -> str:
    style = _read("page.css")
    script = "\n".join(_read(f"scripts/{name}.js") for name in _SCRIPTS)
    return Template(_read("page.html")).substitute(
        # The browser itself then refuses every request, and any script but this one.
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        title=html.escape(title),
        style=style,
        script=script,
        # With no `<`, nothing in the shader can end the element.
        model=json.dumps(model, separators=(",", ":")).replace("<", r"\u003c"),
    )


def _read(name: str) -> str:
    return (_HERE / name).read_text("utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
