"""Where the instructions of an assembled module stand in its text, and what it called them."""

import re
from typing import NamedTuple

from .grammar import Op, values
from .module import Instruction, Module

_TOKEN = r'(?s);[^\n]*|"(?:\\.|[^"\\])*"|[^\s;"]+'
_SCALARS = (Op.Constant, Op.ConstantTrue, Op.ConstantFalse)


class Statement(NamedTuple):
    line: int
    result_name: str  # Without "%"; "" if it has no result.


def aligned(module: Module, text: str) -> list[tuple[Instruction, Statement]]:
    """None if they do not tally. Specialising takes out SpecIds, and adds the highest ids."""
    spec_id = values("Decoration").SpecId
    found = statements(text, with_spec_ids=False)
    own = [i for i in module.instructions() if i.op != Op.Decorate or i.args[1] != spec_id]
    first_added = module.bound - (len(own) - len(found))
    own = [i for i in own if i.op not in _SCALARS or i.result < first_added]
    return list(zip(own, found, strict=True)) if len(own) == len(found) else []


def statements(text: str, with_spec_ids: bool = True) -> list[Statement]:
    """One for each instruction that `spirv-as` makes of the text, in order."""
    found: list[Statement] = []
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
        elif token == "SpecId" and before[0] == "OpDecorate" and not with_spec_ids:
            found.pop()
        before = [before[1], token]
    return found
