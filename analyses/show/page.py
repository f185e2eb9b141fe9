"""Writes one module as one HTML file that needs nothing else."""

import base64
import hashlib
import html
import json
import os
import re
from contextlib import closing
from pathlib import Path
from sqlite3 import Connection
from string import Template
from tempfile import TemporaryDirectory
from typing import Any

from ...datalog.tables import quote
from .. import library
from ..analyze import analyze
from ..batches.limits import Resources
from ..database.connection import open_for_reading
from ..errors import RunFailed, ShaderfactsError
from ..observer import Observer
from ..output_file import holds_other_kind, write_atomically
from ..sources.inputs import printable
from ..sources.reading import Flags
from ..user_rules.evaluation import Settings, on_demand
from .model import ON_DEMAND, build_model

_HERE = Path(__file__).parent
_SCRIPTS = ("common", "source", "ir", "graph", "pressure", "selection")


def write_page(
    shader: str,
    out: Path,
    engine: str | None,
    flags: Flags,
    resources: Resources,
    observer: Observer,
) -> None:
    """`shader` is a file, or `FILE#N` for one of the modules in a log."""
    file = shader if os.path.exists(shader) else re.sub(r"#\d+$", "", shader)
    if os.path.isdir(file):
        raise ShaderfactsError(f"{file}: it is a folder, and a page shows one module")
    if os.path.exists(file) and out.exists() and out.samefile(file):
        raise ShaderfactsError(f"{out}: the page would replace its own input")
    if holds_other_kind(out, (".html", ".htm"), (b"<!doctype html>",)):
        raise ShaderfactsError(f"{out}: it is not HTML, so the page must not replace it")
    with TemporaryDirectory(prefix="shaderfacts-") as folder:
        path = Path(folder, "module.db")
        analyze(file, path, engine=engine, flags=flags, resources=resources)
        with closing(open_for_reading(path)) as db:
            about = _keep_only(db, printable(file), printable(shader))
            with on_demand(db, ON_DEMAND, Settings(Observer())):
                model = about | build_model(db, resources, observer)
    try:
        write_atomically(out, _render(printable(os.path.basename(shader)), model).encode())
    except OSError as error:
        raise RunFailed(f"{out}: cannot write there: {error.strerror}") from None


def _keep_only(db: Connection, file: str, name: str) -> dict[str, Any]:
    """Delete the rows of the file's other modules, and describe this one."""
    query = "SELECT module, error, id, last_id, stage, instructions FROM modules"
    modules = {module: rest for module, *rest in db.execute(query)}
    if name not in modules and len(modules) == 1:
        if error := modules[file][0]:
            raise RunFailed(error)
        raise ShaderfactsError(f"{name}: the file holds one module; leave out the number")
    if name not in modules:
        choices = f"{file}#1 to {file}#{len(modules)}"
        raise ShaderfactsError(
            f"{name}: the file holds {len(modules)} modules; name one of {choices}"
        )
    error, first, last, stage, instructions = modules[name]
    if error:
        raise RunFailed(error)
    for table, relation in library.stored_relations().items():
        key = quote(relation.columns[0].name)
        db.execute(f"DELETE FROM {quote(table)} WHERE {key} < ? OR {key} > ?", (first, last))
    return {"stage": stage, "instructions": instructions}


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
