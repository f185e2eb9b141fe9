"""Where the instructions of an assembled module stand in its text, and what it called them."""

import re
from typing import NamedTuple

_TOKEN = r'(?s);[^\n]*|"(?:\\.|[^"\\])*"|[^\s;"]+'


class Statement(NamedTuple):
    line: int
    result_name: str  # Without "%"; "" if it has no result.


def statements(text: str) -> list[Statement]:
    """One for each instruction that `spirv-as` makes of the text, in order."""
    found = []
    line, counted = 1, 0
    before = ["", ""]
    for match in re.finditer(_TOKEN, text):
        token = match[0]
        if token[0] == ";":
            continue
        starts_line = not text[text.rfind("\n", 0, match.start()) + 1 : match.start()].strip()
        is_raw = token[0] == "!" and starts_line
        if is_raw or (token.startswith("Op") and token[2:3].isupper()):
            line += text.count("\n", counted, match.start())
            counted = match.start()
            found.append(Statement(line, before[0][1:] if before[1] == "=" else ""))
        before = [before[1], token]
    return found
