"""Khronos's machine-readable grammar: opcodes, operand kinds and extended instruction sets.

A newer grammar adds the names and forms of what the packaged one lacks. What that means stays
unknown, so it is no less taken for the worst.
"""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ...facts import BadInput
from ...newer_grammar import newer_grammar

_SUFFIX = ".grammar.json"
_CORE_NAME = "spirv.core"
#: No instruction of these is asked whether it has operands that are not understood.
_CLOSED_GROUPS = ("Arithmetic", "Bit", "Relational_and_Logical", "Composite", "Control-Flow")

Operands = Sequence[Mapping[str, str]]  # Each has a `kind`, and perhaps a `quantifier`, ? or *.


class Opcode:
    __slots__ = ("group", "has_result", "has_type", "name", "operands", "understood")

    def __init__(self, entry: dict[str, Any]) -> None:
        self.name: str = entry["opname"][2:]  # Without "Op".
        self.group: str = entry["class"]
        operands = entry.get("operands", ())
        self.has_type = bool(operands) and operands[0]["kind"] == "IdResultType"
        self.has_result = self.has_type or (bool(operands) and operands[0]["kind"] == "IdResult")
        self.operands: Operands = operands[self.has_type + self.has_result :]
        self.understood = len(self.operands)  # Any more are from a newer grammar.


@cache
def _grammars() -> dict[str, Path]:
    # The headers are installed beside `cmeel`, with no module of their own.
    packager = find_spec("cmeel_pth")
    assert packager is not None and packager.origin is not None
    folder = Path(packager.origin).with_name("cmeel.prefix") / "include/spirv/unified1"
    paths = [*(_NEWER.parent.glob(f"*{_SUFFIX}") if _NEWER else ()), *folder.glob(f"*{_SUFFIX}")]
    return {path.name.removesuffix(_SUFFIX): path for path in paths}


def _read(name: str) -> Any:
    return json.loads(_grammars()[name].read_bytes())


_NEWER = newer_grammar()
_CORE = _read(_CORE_NAME)
_KINDS = {kind["kind"]: kind for kind in _CORE["operand_kinds"]}

OPCODES = {entry["opcode"]: Opcode(entry) for entry in _CORE["instructions"]}
Op = SimpleNamespace(**{opcode.name: number for number, opcode in OPCODES.items()})
#: The opcodes of the packaged grammar.
UNDERSTOOD = frozenset(OPCODES)
_NEWER_KINDS: dict[str, Any] = {}


def _add_newer(path: Path) -> None:
    try:
        grammar = json.loads(path.read_bytes())
        _NEWER_KINDS.update({kind["kind"]: kind for kind in grammar["operand_kinds"]})
        for entry in grammar["instructions"]:
            newer = Opcode(entry)
            known = OPCODES.setdefault(entry["opcode"], newer)
            if known.group not in _CLOSED_GROUPS:
                added = newer.operands[len(known.operands) :]
                known.operands = [*known.operands, *(one for one in added if "quantifier" in one)]
    except (ValueError, LookupError, TypeError) as error:
        raise BadInput(f"{path} is not the grammar of SPIR-V: {error!r}") from None


if _NEWER:
    _add_newer(_NEWER)

GLSL = "GLSL.std.450"
DEBUG_INFO = "NonSemantic.Shader.DebugInfo.100"


def category(kind: str) -> str:
    """`Id`, `Literal`, `Composite`, `ValueEnum` or `BitEnum`."""
    return str((_KINDS.get(kind) or _NEWER_KINDS[kind])["category"])


def bases(kind: str) -> list[str]:
    """The kinds that a composite kind pairs."""
    return list((_KINDS.get(kind) or _NEWER_KINDS[kind])["bases"])


@cache
def enumerants(kind: str) -> dict[int, tuple[str, Operands]]:
    """The name and parameters of each that is understood."""
    return _enumerants(_KINDS.get(kind, {}))


@cache
def all_enumerants(kind: str) -> dict[int, tuple[str, Operands]]:
    """With those of a newer grammar."""
    return _enumerants(_NEWER_KINDS.get(kind, {})) | enumerants(kind)


def _enumerants(kind: dict[str, Any]) -> dict[int, tuple[str, Operands]]:
    return {
        int(str(entry["value"]), 0): (entry["enumerant"], entry.get("parameters", ()))
        for entry in kind.get("enumerants", ())
    }


@cache
def values(kind: str) -> SimpleNamespace:
    """An enumeration's numbers by name, as in `values("Decoration").Restrict`."""
    return SimpleNamespace(**{name: value for value, (name, _) in enumerants(kind).items()})


def enumerant_name(kind: str, value: int) -> str:
    """The name, or "" if it is not understood."""
    found = enumerants(kind).get(value)
    return found[0] if found else ""


def spelled(kind: str, value: int) -> str:
    """The name in either grammar, or else the number."""
    found = all_enumerants(kind).get(value)
    return found[0] if found else str(value)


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
