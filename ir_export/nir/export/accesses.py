"""The rows that all loads and stores have, however they name their memory."""

from ...derefs import Deref
from ..read.shader import Instruction
from ..read.syntax import components_of
from .context import Context

# By name, and by the bit that older dumps print.
_ACCESS_MARKS = (
    ("coherent", 1, "coherent"),
    ("volatile", 4, "volatile"),
    ("atomic", 0, "volatile"),
)


def written_components(store: Instruction, value: Instruction) -> tuple[int, ...]:
    letters = store.form.indices.get("wrmask")
    written = tuple(range(value.components)) if letters is None else components_of(letters)
    if max(written, default=0) >= value.components:
        raise ValueError(letters)
    return written


def mark_access(context: Context, access: Instruction) -> None:
    indices = access.form.indices
    marks = {"volatile"} if " fbfetch" in access.form.detail else set()
    for key in ("access", "dst_access", "src_access"):
        flags = indices.get(key, "none")
        if flags not in ("none", "0"):
            bits = int(flags) if flags.isdigit() else 0
            names = flags.split("|")
            marks.update(mark for name, bit, mark in _ACCESS_MARKS if name in names or bits & bit)
    context.facts.add_marks(access.id, marks)


def add_store(context: Context, store: int, deref: Deref, value: int, mask: int) -> None:
    """`mask` has a bit for each component of `deref` that is written."""
    if mask == (1 << deref.type.components) - 1:
        mask = -1
    else:
        for component in range(deref.type.length):
            if mask >> component & 1:
                context.derefs.note_write(context.derefs.member(deref, component))
    context.derefs.store(store, deref, value, mask)
    if deref.storage in ("uniform", "input"):
        context.mark(store, "volatile")  # The rules take it that nothing writes there.


def add_touch(context: Context, instruction: int, deref: Deref, use: str) -> None:
    """`use` is `read`, `write` or `update`."""
    for mode in ("read", "write") if use == "update" else (use,):
        context.facts.touches.append((instruction, deref.id, mode))
    if use != "read":
        context.derefs.note_write(deref)


def mask_of(components: tuple[int, ...]) -> int:
    return sum(1 << component for component in set(components))
