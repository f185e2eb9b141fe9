"""Shaders whose comments say which stores are dead, and why, and which must stay."""

from pathlib import Path

import pytest
from collection import write
from pointer_cases import POINTER_CASES
from shader_tools import CASES, assemble

from shaderfacts.ir_export.spirv.tools import validate

HERE = Path(__file__).parent.resolve()


def test_writes_are_as_labelled(cli):
    for name, text in POINTER_CASES.items():
        write(Path(f"pointers/{name}.spvasm"), text)
    ran = cli("test", HERE / "labels.dl", CASES, HERE / "cases", "pointers", "-j", 1)
    assert ran.status == 0, ran.out + ran.err


@pytest.mark.parametrize("name", POINTER_CASES)
def test_the_assembly_cases_are_valid(name):
    assert validate(assemble(POINTER_CASES[name])) is None
