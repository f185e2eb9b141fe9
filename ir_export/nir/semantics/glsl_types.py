"""The types of values, and those of variables, which NIR prints by their GLSL names."""

import re
from functools import lru_cache

from ...builder import FactBuilder
from ...value_types import Type, repeated_type, scalar_type

# Mesa adds a type's explicit layout to its name, and a number if the name is taken.
_DECORATION = re.compile(r"(?:x\d+a\d+B(?:RM)?)?(?:[#@]\d+)?$")
_LENGTHS = re.compile(r"\[(\d{0,10})\]")
_ARRAY = re.compile(r"([^\[]*)((?:\[\d{0,10}\])+)(?:#\d+)?")
_SHAPED = re.compile(r"(\w*?)(?:vec([2-58]|16)|mat([234])(?:x([234]))?)")
_SCALARS = {
    "bool": ("b", "bool", 1),
    "float": ("", "float", 32),
    "double": ("d", "float", 64),
    "float16_t": ("f16", "float", 16),
    "int": ("i", "int", 32),
    "uint": ("u", "uint", 32),
    **{f"int{width}_t": (f"i{width}", "int", width) for width in (8, 16, 64)},
    **{f"uint{width}_t": (f"u{width}", "uint", width) for width in (8, 16, 64)},
}
_BY_PREFIX = {prefix: (scalar, width) for prefix, scalar, width in _SCALARS.values()}
_HANDLE = re.compile(r"[iu]?(?:16|64)?(?:sampler|image|texture|subpass|vbuffer).*|atomic_uint")


@lru_cache(maxsize=1 << 10)
def _numeric(name: str) -> tuple[str, int, int, int] | None:
    """The scalar, its width, the rows and the columns."""
    name = _DECORATION.sub("", name, count=1)
    if name in _SCALARS:
        return *_SCALARS[name][1:], 1, 1
    found = _SHAPED.fullmatch(name)
    if not found or found[1] not in _BY_PREFIX:
        return None
    return *_BY_PREFIX[found[1]], int(found[2] or found[4] or found[3]), int(found[3] or 1)


def scalar_of(name: str) -> str:
    numeric = _numeric(name)
    return "" if not numeric else "float" if numeric[0] == "float" else "int"


def _handle_kind(name: str) -> str:
    if name in ("sampler", "samplerShadow"):
        return "sampler"
    if name == "atomic_uint":
        return "atomic_counter"
    return "sampled_image" if "sampler" in name else "image"


class TypeTable:
    def __init__(self, facts: FactBuilder) -> None:
        self._facts, self._new_id = facts, facts.other_ids.take
        self._sized: dict[tuple[str, int, int], Type] = {}
        self._named: dict[str, Type] = {}
        self._arrays: dict[tuple[Type, int], Type] = {}
        self.pointer = self._add(Type(self._new_id(), "pointer"), "deref")
        self.memory = self._add(Type(self._new_id(), "opaque"), "memory")

    def sized(self, scalar: str, width: int, count: int) -> Type:
        scalar = "bool" if width == 1 else "float" if scalar == "float" and width > 8 else "int"
        key = (scalar, width, count)
        if key not in self._sized:
            id_ = self._new_id()
            if count == 1:
                made = self._add(scalar_type(id_, scalar, width), f"{scalar}{width}")
            else:
                made = repeated_type(id_, "vector", self.sized(scalar, width, 1), count)
                self._add(made, f"{scalar}{width}x{count}")
            self._sized[key] = made
        return self._sized[key]

    def named(self, name: str) -> Type:
        """A struct's members are not printed, so it has no known parts or size."""
        if name not in self._named:
            array = _ARRAY.fullmatch(name)
            made = self._plain(array[1] if array else name)
            for length in reversed(_LENGTHS.findall(array[2])) if array else ():
                made = self.array(made, int(length or 0))
            self._named[name] = made
        return self._named[name]

    def array(self, element: Type, length: int) -> Type:
        if length < 0:
            raise ValueError(length)
        if (element, length) not in self._arrays:
            made = repeated_type(self._new_id(), "array", element, length)
            self._arrays[element, length] = self._add(made, f"array of {length or 'any length'}")
        return self._arrays[element, length]

    def _plain(self, name: str) -> Type:
        if numeric := _numeric(name):
            scalar, width, rows, columns = numeric
            made = self.sized(scalar, width, rows)
            if columns == 1:
                return made
            return self._add(repeated_type(self._new_id(), "matrix", made, columns), name)
        if name not in self._named:
            kind = "opaque" if _HANDLE.fullmatch(name) else "struct"
            made = self._named[name] = self._add(Type(self._new_id(), kind), name)
            if kind == "opaque":
                self._facts.opaque_type.append((made.id, _handle_kind(name)))
        return self._named[name]

    def _add(self, made: Type, text: str) -> Type:
        self._facts.add_type(made)
        self._facts.listing.append((made.id, text))
        self._facts.type_part += [(made.id, 0, part.id) for part in made.parts]
        return made
