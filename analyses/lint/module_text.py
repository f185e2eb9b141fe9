"""What `lint` has to know of a module's source beside its findings."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from ...ir_export.facts import Facts

_MARK = re.compile(r"(?i)shaderfacts\s*:")


class ModuleText(NamedTuple):
    #: By file, the lines that gave it an instruction.
    lines: dict[str, set[int]]
    #: Of the files that have a finding, or may have a comment for us.
    texts: dict[str, str]


def module_text(facts: Facts, with_findings: Collection[str | None]) -> ModuleText:
    lines = defaultdict(set)
    for _, file, line in facts.get("source_line", ()):
        lines[file].add(line)
    files = facts.get("source_file", ())
    return ModuleText(
        {path: lines[file] for file, path, _ in files},
        {path: text for _, path, text in files if path in with_findings or _MARK.search(text)},
    )
