"""What an invocation is given: its ids, uniforms, and the contents of memory."""

from functools import cached_property

from .. import REQUIRED_SIZE
from ..terms.lowering import resized
from ..terms.term import Kind, Symbol, Term, apply, constant
from .scopes import Scope
from .variables import Address, Variables

#: The logarithm of a subgroup's size, and its bounds.
SUBGROUP_SIZE = Symbol(Kind.ID, "subgroup size")
_SMALLEST, _LARGEST = 2, 7
_MOST_GLOBAL_IDS = 1 << 31


class Inputs(Variables):
    @cached_property
    def size(self) -> tuple[int, ...]:
        """Of the workgroup, in each dimension; empty if there is none, or it is not known."""
        sizes = tuple(row[2] for row in self.code.rows("workgroup_size", self.world.entry))
        return sizes if len(sizes) == 3 and all(sizes) else ()

    @cached_property
    def count(self) -> int:
        return self.size[0] * self.size[1] * self.size[2] if self.size else 1 << 16

    @cached_property
    def local_id(self) -> tuple[Term, ...]:
        return tuple(self._id(axis, size - 1) for axis, size in enumerate(self.size))

    @cached_property
    def index(self) -> Term:
        x, y, z = self.local_id
        return x + (y + z * self.size[1]) * self.size[0]

    @cached_property
    def rank(self) -> Term:
        """Its place in the order that fills subgroups. Drivers may tile all but a single row."""
        if (self.size[0] == self.count and self.world.in_order) or self.pins is not None:
            return self.index
        rank = self._id("rank", self.count - 1)
        self.world.wishes[rank] = rank.equals(self.index)
        return rank

    @cached_property
    def subgroup_size(self) -> Term:
        modes = self.code.rows("execution_mode", self.world.entry)
        required = [row[3] for row in modes if row[1] == "SubgroupSize"]
        required += [size for (size,) in self.code.facts.get(REQUIRED_SIZE, ())]
        header = {row[2]: row[4] for row in self.code.facts.get("module_statement", ())}
        if header.get("min_subgroup_size") == header.get("max_subgroup_size"):
            required.append(header.get("max_subgroup_size") or header.get("subgroup_size", 0))
        if required and required[0] >= 1 << _SMALLEST:
            return constant(required[0])
        return apply("shl", constant(1), self.symbol(SUBGROUP_SIZE, 32, (), _SMALLEST, _LARGEST))

    @cached_property
    def subgroup(self) -> Term:
        return apply("udiv", self.rank, self.subgroup_size)

    @cached_property
    def lane(self) -> Term:
        return apply("umod", self.rank, self.subgroup_size)

    def differs_from(self, other: "Inputs") -> Term:
        return ~self.index.equals(other.index) & ~self.rank.equals(other.rank)

    def loaded(self, load: int, deref: int, component: int, scope: Scope) -> Term:
        code = self.code
        if held := self.picked(load, deref, component, scope):
            return held
        address = self.address(deref, scope)
        if code.row("solver.unchanging", load):
            builtin = code.row("builtin", address.root)[1:]
            index = address.steps[0].part if address.steps else constant(component)
            if builtin and self.size and (known := self._builtin(builtin[0], index)):
                return resized(known, self.width(load, component))
            return self._contents(load, address, component)
        if broadcast := code.row("solver.broadcast", load):
            likely, kind = self.value(broadcast[1], component, self.start), Kind.UNKNOWN
        elif code.row("solver.holds_data", load):
            likely, kind = self._contents(load, address, component), Kind.DATA
        else:
            return self.opaque(load, component, scope)
        # A proof must allow for what other invocations do to it. A witness need not.
        if self.pins is not None:
            return likely
        loaded = self.opaque(load, component, scope, kind)
        self.world.wishes[loaded] = loaded.equals(likely)
        return loaded

    def width(self, value: int, component: int) -> int:
        return self.code.scalar_in(self.code.instruction(value).type, component).width or 32

    def _id(self, name: object, high: int) -> Term:
        return self.symbol(Symbol(Kind.ID, name, self.who), high=high)

    def _builtin(self, name: str, axis: Term) -> Term | None:
        match name.replace("ZeroBase", "").lower():
            case "localinvocationindex":
                return self.index
            case "subgroupsize":
                return self.subgroup_size
            case "subgroupid":
                return self.subgroup
            case "subgrouplocalinvocationid" | "subgroupinvocation":
                return self.lane
            case "numsubgroups":
                return apply("udiv", self.subgroup_size + (self.count - 1), self.subgroup_size)
            case _ if not axis.is_constant or axis.low > 2:
                return None
            case "localinvocationid":
                return self.local_id[axis.low]
            case "workgroupsize":
                return constant(self.size[axis.low])
            case "workgroupid":
                return self._workgroup(axis.low)
            case "globalinvocationid":
                return self._workgroup(axis.low) * self.size[axis.low] + self.local_id[axis.low]
            case "numworkgroups":
                label = f"gl_NumWorkGroups.{'xyz'[axis.low]}", "uint"
                count = self.symbol(Symbol(Kind.UNIFORM, label), low=1, label=label)
                self.world.laws[count][self.who] = lambda: self._workgroup(axis.low).below(count)
                return count
        return None

    def _workgroup(self, axis: int) -> Term:
        label = f"gl_WorkGroupID.{'xyz'[axis]}", "uint"
        high = _MOST_GLOBAL_IDS // self.size[axis] - 1
        return self.symbol(Symbol(Kind.UNIFORM, label), high=high, label=label)

    def _contents(self, load: int, address: Address, component: int) -> Term:
        """A function of the indices, which is the same however the place is named."""
        code, deref = self.code, self.code.row("load", load)[1]
        members, indices = [], []
        for step in address.steps:
            is_member = code.type(step.whole).kind == "struct"
            members.append(step.part.low if is_member else None)
            indices += [] if is_member else [step.part]
        type_, name = code.type_of(load), code.name(deref)
        if type_.kind == "vector":
            members.append(None)
            indices.append(constant(component))
            name += f".{'xyzw'[component]}" if component < 4 else f"[{component}]"
        elif type_.kind != "scalar":
            members.append(-1 - component)
            name += f" (component {component})"
        storage = (code.row("variable", address.root) or code.row("pointer", address.root))[2]
        is_uniform = storage == "uniform"
        of = Symbol(
            Kind.UNIFORM if is_uniform else Kind.DATA,
            (address.root, *members),
            self.who if storage == "input" else 0,
        )
        scalar = code.scalar_in(type_.id, component)
        return self.symbol(of, scalar.width or 32, tuple(indices), label=(name, scalar.scalar))
