"""Facts from the lines that a dump starts with."""

import re

from .context import Context

_SIZE = re.compile(r"(\d{1,9}), (\d{1,9}), (\d{1,9})")
_NUMBER = re.compile(r"\d{1,18}")


def export_header(context: Context) -> None:
    facts = context.facts
    for number, line in enumerate(sorted(context.shader.properties)):
        key, colon, text = line.partition(": ")
        key = key.replace("-", "_")
        if colon and key.isidentifier():
            is_number = _NUMBER.fullmatch(text)
            row = (int(text), "") if is_number else (0, text)
            facts.module_statement.append((facts.module, number, key, 0, *row))
        # A size that is chosen at dispatch is followed by "(variable)".
        if key in ("workgroup_size", "local_size") and (found := _SIZE.fullmatch(text)):
            facts.workgroup_size += [
                (function, dimension, int(size), 0)
                for function, _, _ in facts.entry_point
                for dimension, size in enumerate(found.groups())
            ]
