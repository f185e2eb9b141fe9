"""Khronos's machine-readable grammar: opcodes, operand kinds and extended instruction sets."""

import json
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple


class Operand(NamedTuple):
    kind: str
    quantifier: str  # "", "?" or "*".


class Opcode(NamedTuple):
    name: str  # Without "Op".
    group: str
    has_type: bool
    has_result: bool
    operands: tuple[Operand, ...]  # After the type and the result.


class Enumerant(NamedTuple):
    name: str
    parameters: tuple[Operand, ...]


def _read(name: str) -> Any:
    # The headers are installed beside `cmeel`, with no module of their own.
    packager = find_spec("cmeel_pth")
    assert packager is not None and packager.origin is not None
    folder = Path(packager.origin).with_name("cmeel.prefix") / "include/spirv/unified1"
    return json.loads((folder / f"{name}.grammar.json").read_bytes())


def _operands(entries: list[dict[str, str]]) -> tuple[Operand, ...]:
    return tuple(Operand(entry["kind"], entry.get("quantifier", "")) for entry in entries)


def _opcode(entry: dict[str, Any]) -> Opcode:
    operands = _operands(entry.get("operands", []))
    kinds = [operand.kind for operand in operands[:2]]
    has_type, has_result = "IdResultType" in kinds, "IdResult" in kinds
    rest = operands[has_type + has_result :]
    return Opcode(entry["opname"][2:], entry["class"], has_type, has_result, rest)


_CORE = _read("spirv.core")
_KINDS = {kind["kind"]: kind for kind in _CORE["operand_kinds"]}

OPCODES = {entry["opcode"]: _opcode(entry) for entry in _CORE["instructions"]}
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
def enumerants(kind: str) -> dict[int, Enumerant]:
    return {
        int(str(entry["value"]), 0): Enumerant(
            entry["enumerant"], _operands(entry.get("parameters", []))
        )
        for entry in _KINDS[kind]["enumerants"]
    }


@cache
def values(kind: str) -> SimpleNamespace:
    """An enumeration's numbers by name, as in `values("Decoration").Restrict`."""
    return SimpleNamespace(**{entry.name: value for value, entry in enumerants(kind).items()})


def enumerant_name(kind: str, value: int) -> str:
    """The name, or "" if the grammar lacks it."""
    found = enumerants(kind).get(value)
    return found.name if found else ""


@cache
def extended_names(instruction_set: str) -> dict[int, str]:
    """The instructions of one of the sets that are understood, and none for any other."""
    if instruction_set not in (GLSL, DEBUG_INFO):
        return {}
    entries = _read(f"extinst.{instruction_set.lower()}")["instructions"]
    return {entry["opcode"]: entry["opname"] for entry in entries}


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
