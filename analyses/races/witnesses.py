"""A race as data: who does what, when, and given which inputs."""

from typing import Any, NamedTuple

from ..solver.code import Code
from ..solver.terms.deciding import Model
from ..solver.terms.term import Kind, evaluate
from ..solver.witness import inputs_of
from .claims import Claim, Side
from .locations import is_matrix_access


class Party(NamedTuple):
    """One of the two invocations."""

    access: int
    writes: bool
    #: `gl_LocalInvocationIndex` and `gl_LocalInvocationID`.
    number: int
    local_id: tuple[int, ...]
    calls: tuple[int, ...]
    #: Each loop around the access, from the outside in, with its iteration, from 0.
    iterations: tuple[tuple[int, int], ...]


class Input(NamedTuple):
    """A scalar in memory, by the members and indices that lead to it."""

    variable: int
    path: tuple[int, ...]
    width: int
    bits: int


class Witness(NamedTuple):
    element: str
    parties: tuple[Party, Party]
    #: The last barrier that both have passed, or 0.
    since: int
    #: 0 if the race is there at any size.
    subgroup_size: int
    #: By their names in the source. Other inputs may be anything.
    uniforms: dict[str, int | float]
    data: dict[str, int | float]
    inputs: tuple[Input, ...]
    #: It also needs something of a value that is worked out from data.
    needs_more: bool

    def as_json(self, code: Code) -> dict[str, Any]:
        return {
            "element": self.element,
            "invocations": [
                {
                    "access": "write" if party.writes else "read",
                    "index": party.number,
                    "local_id": list(party.local_id),
                    "iterations": [iteration for _, iteration in party.iterations],
                }
                for party in self.parties
            ],
            "subgroup_size": self.subgroup_size or None,
            "uniforms": {name: _finite(number) for name, number in self.uniforms.items()},
            "inputs": [
                {
                    "variable": str(code.row("listing", one.variable)[1]).partition(" = ")[0],
                    "path": list(one.path),
                    "width": one.width,
                    "bits": one.bits,
                }
                for one in self.inputs
            ],
            "needs_other_data": self.needs_more,
        }


def witness_of(claim: Claim, model: Model, subgroups_matter: bool) -> Witness:
    """From a claim with pins, and values for the symbols that it has left."""
    sides, world = (claim.first, claim.second), claim.first.run.world
    given = claim.first.run.consulted | claim.second.run.consulted | model
    inputs = []
    for term, bits in given.items():
        name = term.symbol and term.symbol.name
        if term in world.labels and isinstance(name, tuple) and isinstance(name[0], int):
            indices = (evaluate(arg, model) for arg in term.args)
            path = (next(indices) if step is None else step for step in name[1:])
            inputs.append(Input(name[0], tuple(path), term.width, bits))
    longer = max(sides, key=lambda side: len(side.location.address.steps))
    return Witness(
        _element(longer, model),
        (_party(claim.first, model), _party(claim.second, model)),
        next((one.point for one, way in (claim.since or {}).items() if evaluate(way, model)), 0),
        claim.first.run.subgroup_size.low if subgroups_matter else 0,
        inputs_of(world, given, Kind.UNIFORM),
        inputs_of(world, given, Kind.DATA),
        tuple(sorted(inputs)),
        any(term not in world.labels for term in model),
    )


def _party(side: Side, model: Model) -> Party:
    run, (point, deref, calls) = side.run, side.site
    loops = [loop for at in (*calls, point) for loop in run.code.nest(run.code.block_of(at))]
    numbers = (evaluate(iteration, model) for iteration in side.scope.iterations)
    return Party(
        point,
        any(row[1:3] == (deref, 1) for row in run.code.rows("races.access", point)),
        run.index.low,
        tuple(axis.low for axis in run.local_id),
        calls,
        tuple(zip(loops, numbers, strict=True)),
    )


def _element(side: Side, model: Model) -> str:
    code, address, byte = side.run.code, side.location.address, side.location.byte
    text = code.name(address.root)
    if byte and (not address.steps or is_matrix_access(code, side.site.point)):
        return f"byte {evaluate(byte, model)} of `{text or 'shared memory'}`"
    for _, whole, index in address.steps:
        position, kind = evaluate(index, model), code.type(whole).kind
        if kind == "struct":
            member = code.component("member_name", whole, position) or (position,)
            text += f"{'.' * bool(text)}{member[0]}"
        else:
            text = text or "shared"
            text += f".{'xyzw'[position]}" if kind == "vector" and position < 4 else f"[{position}]"
    return f"`{text}`" if text else "an unnamed shared variable"


def _finite(number: float) -> float | str:
    return number if number - number == 0 else str(number)
