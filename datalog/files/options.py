"""The options of `.input` and `.output`."""

import re
from collections.abc import Mapping

from ..errors import unknown, unsupported
from ..schema import Directive

Options = Mapping[str, str]

_COMMON_OPTIONS = ("IO", "filename", "delimiter", "headers", "rfc4180")


def check_options(directive: Directive) -> None:
    """Refuse what would otherwise be passed over, and so give a wrong file."""
    options, at = directive.options, directive.location
    known = (*_COMMON_OPTIONS, "columns") if directive.kind == "input" else _COMMON_OPTIONS
    device = options.get("IO", "file")
    if device not in ("file", "stdin" if directive.kind == "input" else "stdout"):
        raise unsupported(f"`IO={device}` on `.{directive.kind}`", at)
    for name, value in options.items():
        if name == "compress":
            raise unsupported("the option `compress`", at)
        if name not in known:
            raise unknown("option", name, known, at)
        if name == "columns" and not re.fullmatch(r"[0-9]{1,6}(:[0-9]{1,6})*", value):
            raise unsupported(f'`columns="{value}"`; write it as in "2:0:1"', at)
    delimiter = delimiter_of(options)
    if not delimiter or (
        is_set(options, "rfc4180") and (len(delimiter) > 1 or delimiter in '"\r\n')
    ):
        raise unsupported(f"the delimiter {delimiter!r}", at)


def is_set(options: Options, name: str) -> bool:
    return options.get(name) == "true"


def delimiter_of(options: Options) -> str:
    return options.get("delimiter", "," if is_set(options, "rfc4180") else "\t")
