"""What GLSL calls a type, which is how users know it in any language."""

from .value_types import Type

_PLAIN = {
    ("bool", 1): ("bool", "b"),
    ("float", 32): ("float", ""),
    ("float", 64): ("double", "d"),
    ("int", 32): ("int", "i"),
    ("uint", 32): ("uint", "u"),
}


def numeric_name(type_: Type) -> str:
    """Of a scalar, vector or matrix."""
    scalar, width = type_.scalar, type_.width
    name, prefix = _PLAIN.get((scalar, width), (f"{scalar}{width}_t", f"{scalar[0]}{width}"))
    if type_.kind == "matrix":
        rows = type_.parts[0].length
        return f"{prefix}mat{type_.length}" + (f"x{rows}" if rows != type_.length else "")
    return f"{prefix}vec{type_.length}" if type_.kind == "vector" else name


def array_name(element: str, length: int) -> str:
    """The outermost length comes first."""
    name, bracket, inner = element.partition("[")
    return f"{name}[{length or ''}]{bracket}{inner}"


def handle_name(
    kind: str, scalar: str, dimension: str, is_shadow: bool, is_array: bool, is_multisampled: bool
) -> str:
    """`kind` is `sampler`, `texture` or `image`."""
    name = {"SubpassData": "subpassInput", "Rect": f"{kind}2DRect"}.get(dimension, kind + dimension)
    prefix = scalar[0] if scalar in ("int", "uint") else ""
    return prefix + name + "MS" * is_multisampled + "Array" * is_array + "Shadow" * is_shadow
