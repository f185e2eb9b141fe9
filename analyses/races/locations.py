"""The memory that one run of an access covers."""

from collections.abc import Sequence
from typing import NamedTuple

from ...ir_export.facts import Row
from ..solver.code import Code
from ..solver.running.invocation import Invocation
from ..solver.running.scopes import Scope
from ..solver.running.variables import Address, Step
from ..solver.terms.lowering import resized
from ..solver.terms.term import FALSE, TRUE, Kind, Symbol, Term, all_equal, all_of, choose, constant

_MOST_BYTES = 1 << 24


class Location(NamedTuple):
    #: The variable, and the steps into it that are known.
    address: Address
    #: It is in bounds.
    is_inside: Term
    #: False if it may cover less than is said here.
    is_exact: bool = True
    #: Any one of its bytes, where steps cannot be compared.
    byte: Term | None = None
    #: What else is true whenever it is accessed.
    given: Term = TRUE


def locate(run: Invocation, point: int, deref: int, scope: Scope, in_bytes: bool) -> Location:
    code = run.code
    if parts := code.rows("byte_access", point):
        return _lowered(run, point, deref, scope, parts)
    is_matrix = is_matrix_access(code, point)
    if is_matrix and code.row("pointer", deref)[1:2] == ("offset",):
        deref = code.row("pointer_source", deref)[1]
    address = run.address(deref, scope)
    if not code.row("variable", address.root):
        return Location(address, TRUE, is_exact=False)
    lengths = [(step.part, code.length(step.whole)) for step in address.steps]
    is_inside = all_of(index.below(length) for index, length in lengths if length)
    stored = code.row("store", point)
    mask = stored[3] if stored and stored[1] == deref else -1
    type_ = code.deref_type(deref)
    if not in_bytes:
        whole = Location(address, is_inside)
        return whole if mask == -1 else _masked(run, deref, whole, mask)
    layout = _Layout(code, is_explicit=code.is_marked(address.root, "aliased"))
    start, size = layout.offset(address), layout.size(type_)
    extent = _matrix_extent(run, point, scope, size) if is_matrix else _any(run, "byte", size)
    if start is None or not size or extent is None:
        return Location(Address(address.root, ()), is_inside, is_exact=False)
    is_dense = mask == -1 and size == _Layout(code, is_explicit=False).size(type_)
    byte, end = start + extent, layout.size(code.deref_type(address.root))
    return Location(address, is_inside & (byte.below(end) if end else TRUE), is_dense, byte)


def overlap(code: Code, first: Location, second: Location) -> Term:
    one, other = first.address, second.address
    if not (code.row("variable", one.root) and code.row("variable", other.root)):
        return TRUE
    if one.root != other.root and not all(code.is_marked(a.root, "aliased") for a in (one, other)):
        return FALSE
    if first.byte and second.byte:
        return first.byte.equals(second.byte)
    if one.root != other.root or first.byte or second.byte:
        return TRUE
    return all_equal((step.part for step in one.steps), (step.part for step in other.steps))


def is_matrix_access(code: Code, point: int) -> bool:
    return code.instruction(point).op.startswith("cooperative_matrix_")


def _any(run: Invocation, what: str, count: int) -> Term:
    return run.symbol(Symbol(Kind.CHOICE, (what, count), run.who), high=max(count - 1, 0))


def _masked(run: Invocation, deref: int, whole: Location, mask: int) -> Location:
    component, (root, steps) = _any(run, "component", mask.bit_length()), whole.address
    left_out = (at for at in range(mask.bit_length()) if not mask >> at & 1)
    return whole._replace(
        address=Address(root, (*steps, Step(0, run.code.deref_type(deref), component))),
        given=all_of(~component.equals(at) for at in left_out),
    )


def _lowered(
    run: Invocation, point: int, deref: int, scope: Scope, parts: Sequence[Row]
) -> Location:
    part = _any(run, "part", len(parts))
    byte = choose(
        [
            (
                part.equals(number),
                resized(run.value(offset, 0, scope)) + first + _any(run, "byte", size),
            )
            for number, (_, offset, first, size) in enumerate(parts)
        ]
    )
    sizes = [row[4] for row in run.code.facts["module_statement"] if row[2] == "shared_size"]
    root = run.address(deref, scope).root
    return Location(Address(root, ()), byte.below(max(sizes, default=0) or _MOST_BYTES), True, byte)


def _matrix_extent(run: Invocation, point: int, scope: Scope, element: int) -> Term | None:
    """Any byte of a cooperative matrix in memory, from its first. Its stride counts elements."""
    code, op = run.code, run.code.instruction(point).op
    operands = code.operands(point)[1:]
    matrix = code.type_of(operands.pop(0) if "_store_" in op else point).id
    parts = [row[2] for row in code.rows("type_part", matrix)]
    if len(operands) < 2 or len(parts) < 4:
        return None
    stride, order = operands[:2] if op.endswith("_nv") else operands[1::-1]
    is_by_column, lines, length = code.number(order), code.number(parts[2]), code.number(parts[3])
    if is_by_column not in (0, 1) or not lines or not length:
        return None
    if is_by_column:
        lines, length = length, lines
    line = _any(run, "line", lines) * resized(run.value(stride, 0, scope)) * element
    return line + _any(run, "byte", length * code.type(parts[0]).width // 8)


class _Layout:
    """Offsets and sizes in bytes: as they are declared, or else with nothing between the parts."""

    def __init__(self, code: Code, is_explicit: bool) -> None:
        self._code, self._is_explicit = code, is_explicit

    def offset(self, address: Address) -> Term | None:
        offset = constant(0)
        for _, whole, index in address.steps:
            if self._code.type(whole).kind == "struct":
                if (start := self._member(whole, index.low)) is None:
                    return None
                offset += start
            elif stride := self._stride(whole):
                offset += index * stride
            else:
                return None
        return offset

    def size(self, type_: int) -> int:
        """0 if it is not known."""
        whole, parts = self._code.type(type_), self._parts(type_)
        if whole.kind in ("scalar", "vector"):
            return whole.components * max(whole.width // 8, 1)
        if whole.kind == "struct":
            spans = [(self._member(type_, at), self.size(part)) for at, part in enumerate(parts)]
            ends = [start + size if start is not None and size else 0 for start, size in spans]
            return max(ends) if ends and all(ends) else 0
        stride, length = self._stride(type_), self._code.length(type_)
        last = self.size(parts[0]) if stride and length else 0
        return last and stride * (length - 1) + last

    def _parts(self, type_: int) -> list[int]:
        return [row[2] for row in self._code.rows("type_part", type_)]

    def _member(self, struct: int, position: int) -> int | None:
        if not self._is_explicit:
            sizes = [self.size(part) for part in self._parts(struct)[:position]]
            return sum(sizes) if all(sizes) else None
        rows = self._code.rows("member_decoration", struct)
        return next((row[4] for row in rows if row[1:3] == (position, "Offset")), None)

    def _stride(self, type_: int) -> int:
        whole = self._code.type(type_)
        if whole.kind == "vector":
            return max(whole.width // 8, 1)
        if self._is_explicit:
            rows = self._code.rows("decoration", type_)
            return next((row[3] for row in rows if row[1] == "ArrayStride"), 0)
        parts = self._parts(type_)
        return self.size(parts[0]) if parts and whole.kind in ("array", "matrix") else 0
