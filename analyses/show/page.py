"""Writes one module as one HTML file that needs nothing else."""

import base64
import hashlib
import html
import json
import os
from contextlib import closing
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import Any

from ..analyze import analyze
from ..batches.limits import Resources
from ..database.connection import open_for_reading
from ..errors import RunFailed, ShaderfactsError
from ..inputs import printable
from ..observer import Observer
from ..output_file import write_atomically
from ..sources import Flags
from ..user_rules import Settings, on_demand
from .model import ON_DEMAND, build_model

_HERE = Path(__file__).parent
_SCRIPTS = ("common", "source", "ir", "graph", "pressure", "selection")


def write_page(
    shader: str, out: Path, flags: Flags, resources: Resources, observer: Observer
) -> None:
    if os.path.isdir(shader):
        raise ShaderfactsError(f"{shader}: it is a folder, and a page shows one module")
    if os.path.exists(shader) and out.exists() and out.samefile(shader):
        raise ShaderfactsError(f"{out}: the page would replace its own input")
    with TemporaryDirectory(prefix="shaderfacts-") as folder:
        path = Path(folder, "module.db")
        if failures := analyze(shader, path, flags=flags, resources=resources).failures:
            raise RunFailed(failures[0])
        with (
            closing(open_for_reading(path)) as db,
            on_demand(db, ON_DEMAND, Settings(observer)),
        ):
            model = build_model(db, observer)
    try:
        write_atomically(out, _render(printable(os.path.basename(shader)), model).encode())
    except OSError as error:
        raise RunFailed(f"{out}: cannot write there: {error.strerror}") from None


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
