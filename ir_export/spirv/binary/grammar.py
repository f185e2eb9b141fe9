"""Khronos's machine-readable grammar: opcodes, operand kinds and extended instruction sets."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import Any

_SUFFIX = ".grammar.json"

Operands = Sequence[Mapping[str, str]]  # Each has a `kind`, and perhaps a `quantifier`, ? or *.


class Opcode:
    __slots__ = ("group", "has_result", "has_type", "name", "operands")

    def __init__(self, entry: dict[str, Any]) -> None:
        self.name: str = entry["opname"][2:]  # Without "Op".
        self.group: str = entry["class"]
        operands = entry.get("operands", ())
        self.has_type = bool(operands) and operands[0]["kind"] == "IdResultType"
        self.has_result = self.has_type or (bool(operands) and operands[0]["kind"] == "IdResult")
        self.operands: Operands = operands[self.has_type + self.has_result :]


@cache
def _grammars() -> dict[str, Path]:
    # The headers are installed beside `cmeel`, with no module of their own.
    packager = find_spec("cmeel_pth")
    assert packager is not None and packager.origin is not None
    folder = Path(packager.origin).with_name("cmeel.prefix") / "include/spirv/unified1"
    return {path.name.removesuffix(_SUFFIX): path for path in folder.glob(f"*{_SUFFIX}")}


def _read(name: str) -> Any:
    return json.loads(_grammars()[name].read_bytes())


_CORE = _read("spirv.core")
_KINDS = {kind["kind"]: kind for kind in _CORE["operand_kinds"]}

OPCODES = {entry["opcode"]: Opcode(entry) for entry in _CORE["instructions"]}
Op = SimpleNamespace(**{opcode.name: number for number, opcode in OPCODES.items()})

GLSL = "GLSL.std.450"
DEBUG_INFO = "NonSemantic.Shader.DebugInfo.100"


def category(kind: str) -> str:
    """`Id`, `Literal`, `Composite`, `ValueEnum` or `BitEnum`."""
    return str(_KINDS[kind]["category"])


def bases(kind: str) -> list[str]:
    """The kinds that a composite kind pairs."""
    return list(_KINDS[kind]["bases"])


@cache
def enumerants(kind: str) -> dict[int, tuple[str, Operands]]:
    """The name and parameters of each."""
    return {
        int(str(entry["value"]), 0): (entry["enumerant"], entry.get("parameters", ()))
        for entry in _KINDS[kind]["enumerants"]
    }


@cache
def values(kind: str) -> SimpleNamespace:
    """An enumeration's numbers by name, as in `values("Decoration").Restrict`."""
    return SimpleNamespace(**{name: value for value, (name, _) in enumerants(kind).items()})


def enumerant_name(kind: str, value: int) -> str:
    """The name, or "" if the grammar lacks it."""
    found = enumerants(kind).get(value)
    return found[0] if found else ""


@cache
def instruction_names(instruction_set: str) -> dict[int, str]:
    """The instructions of any extended set that has a grammar."""
    stem = instruction_set.lower().replace("_", "-")
    for name in (stem, f"{stem}.100", stem.rpartition(".")[0]):
        if f"extinst.{name}" in _grammars():
            entries = _read(f"extinst.{name}")["instructions"]
            return {entry["opcode"]: entry["opname"] for entry in entries}
    return {}


def extended_names(instruction_set: str) -> dict[int, str]:
    """The instructions of one of the sets that are understood, and none for any other."""
    return instruction_names(instruction_set) if instruction_set in (GLSL, DEBUG_INFO) else {}


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
