"""For tests of what a valid program may count on: inputs by name, and where their code ends up."""

import shutil
from pathlib import Path

from rewriter.rewriting import Code
from shader_tools import analysed

from shaderfacts.ir_export.spirv import tools

FAULTS = Path(__file__).with_name("faults")


def optimised_file(cli, name, *flags):
    """The result of the command, once `spirv-val` has accepted it."""
    shutil.copy(FAULTS / name, name)
    ran = cli("optimize", name, "-o", "out.spv", "-j", "1", *flags)
    assert ran.status == 0 and "warning" not in ran.err, ran.err
    data = Path("out.spv").read_bytes()
    assert tools.validate(data) is None
    return Code(data)


def is_guarded(code, instruction):
    """Whether it stands between the header of a selection and its merge block."""
    at = code.body.index
    return any(
        at(marker) < at(instruction) < at(code.defined[marker.args[0]])
        for marker in code.all("SelectionMerge")
    )


def loads_in_loops(code):
    at = code.body.index
    spans = []
    for marker in code.all("LoopMerge"):
        header = max(at(label) for label in code.all("Label") if at(label) < at(marker))
        spans.append(range(header, at(code.defined[marker.args[0]])))
    return [load for load in code.all("Load") if any(at(load) in span for span in spans)]


def rows(folder, name, content, query):
    return [tuple(row.values()) for row in analysed(folder, {name: content}).query(query)]
