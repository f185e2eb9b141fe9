"""A shader as the reader gives it, and as the steps before the export reshape it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ...facts import BadInput
from .syntax import Form


class BadLine(BadInput):
    """An error that has its place already."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


@dataclass(slots=True, eq=False)
class Instruction:
    form: Form
    line: int
    text: str
    name: str = ""  # Of its result, such as `%5` or `ssa_5`; or the register that it writes.
    width: int = 0
    components: int = 0
    operands: list[str] = field(default_factory=list)
    comment: str = ""
    labels: list[str] = field(default_factory=list)  # Of a phi's predecessors.
    sources: list["Instruction"] = field(default_factory=list)  # The operands, once resolved.
    #: For a copy, the source and the component of it that each component is taken from.
    takes: list[tuple[int, int]] | None = None
    scalar: str = ""
    id: int = 0

    def helper(self, form: Form, name: str, sources: list["Instruction"]) -> "Instruction":
        """A step that this instruction takes without saying so, sized like its first source."""
        text = f"{name} = {form.op} {', '.join(source.name for source in sources)}"
        first = sources[0]
        return Instruction(
            form, self.line, text, name, first.width, first.components, sources=sources
        )


@dataclass(slots=True, eq=False)
class Loop:
    line: int
    text: str
    merge: "Block"
    resume: "Block"  # Where `continue` goes.


@dataclass(slots=True, eq=False)
class Block:
    label: str = ""
    line: int = 0
    in_loop: bool = False
    body: list[Instruction] = field(default_factory=list)  # Ends in a `control` or `jump`.
    successors: list["Block"] = field(default_factory=list)
    merge: "Block | None" = None  # Of the `if` that ends it.
    loop: Loop | None = None  # That starts with it.
    id: int = 0


@dataclass(slots=True, eq=False)
class Declaration:
    """A `decl_var`."""

    line: int
    text: str
    name: str
    type_name: str
    mode: str
    qualifiers: frozenset[str]
    location: str = ""
    initializer: str = ""


@dataclass(slots=True, eq=False)
class Function:
    name: str
    line: int
    text: str
    parameters: int
    variables: list[Declaration] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    #: The block that a phi means by a label. The reader cuts some blocks in two.
    ends: dict[str, Block] = field(default_factory=dict)
    has_gotos: bool = False
    value_names: dict[str, str] = field(default_factory=dict)

    def instructions(self) -> Iterator[Instruction]:
        for block in self.blocks:
            yield from block.body


@dataclass(slots=True, eq=False)
class Shader:
    stage: str
    properties: set[str] = field(default_factory=set)  # The lines of its header.
    variables: list[Declaration] = field(default_factory=list)
    functions: dict[str, Function] = field(default_factory=dict)
    instructions: int = 0
