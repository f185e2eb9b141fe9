"""Turns the lines of one function into a graph of blocks.

The graph gets two things that NIR leaves implicit. Each loop has one latch, which all its
`continue`s pass through. And a `discard` or `terminate` is a block that leaves the function.
"""

import re
from dataclasses import dataclass

from ...facts import MOST_NESTING, BadInput
from .shader import BadLine, Block, Function, Instruction, Loop
from .syntax import Form, parse_instruction

_RESULT = re.compile(
    r"(?:(?:div |con )?(?P<width>\d\d?)(?:x(?P<count>\d\d?))?|vec(?P<old_count>\d\d?) +"
    r"(?P<old_width>\d\d?)(?: div| con)?) +(?P<name>(?:%|ssa_)\d+)(?:\.(?P<source_name>.+?))? = "
)
_REGISTER_RESULT = re.compile(r"(r\d+(?:\[[^\]]*\]+)?(?:\.[a-pw-z]+)?) = ")
_REGISTER = re.compile(r"decl_reg vec(\d\d?) (\d\d?) (r\d+)(?:\[(\d{1,9})\])?")
_BLOCK = re.compile(r"(?:div |con )?block ((?:block_|b)\d+):\s*(?://.*|/\*.*)?")
_LOOP = re.compile(r"(?:div |con )?loop\b.*\{")
_CONDITION = r"((?:%|ssa_)\d+|r\d+(?:\[[^\]]*\]+)?)"
_IF = re.compile(rf"if {_CONDITION}.*\{{")
_GOTO = re.compile(rf"goto (\w+)(?: if {_CONDITION}.* else (\w+))?")
_NAMED_VALUE = re.compile(r"((?:%|ssa_)\d+)\.")
_PASS_FLAGS = " (pass_flags: "
_WIDTHS = (1, 8, 16, 32, 64)
_TERMINATING = {"discard": 0, "terminate": 0, "discard_if": 1, "terminate_if": 1}
_JUMP = Form("jump", "jump")
_BRANCH = Form("control", "branch", 1)
_RETURN, _HALT = Form("control", "return"), Form("control", "halt")


@dataclass(slots=True)
class _Construct:
    merge: Block
    onward: Block  # Where the end of the open list of blocks leads.
    second: Block | None  # The `else` or the continue construct, until it starts.
    header: Block | None  # Only for a loop.


class BodyReader:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.instructions = 0
        self._open: list[_Construct] = []
        self._loops: list[Loop] = []
        self._expected: Block | None = Block()  # What the next `block` line starts.
        self._block = Block()
        self._label = ""
        self._ended = False
        self._starts: dict[str, Block] = {}
        self._gotos: list[tuple[Block, list[str]]] = []  # No label means the end block.
        self._registers: list[Instruction] = []
        self._line = 0

    def read(self, number: int, line: str) -> bool:
        """Take one line; return whether it was the function's last."""
        self._line = number
        if line[0] == "/" and line.startswith(("//", "/*")):
            return False
        if _PASS_FLAGS in line:
            line = line.partition(_PASS_FLAGS)[0]
        if found := _RESULT.match(line):
            self._read_value(found, line[found.end() :])
        elif found := _BLOCK.fullmatch(line):
            self._read_label(found[1])
        elif line == "}" and not self._open:
            self._finish()
            return True
        elif not self._read_declaration(line):
            self._need_block()
            if not (self._read_construct(line) or self._read_jump(line)):
                self._read_statement(line)
        return False

    # ---- Instructions

    def _read_value(self, found: re.Match[str], text: str) -> None:
        width, count, old_count, old_width, name, source_name = found.groups()
        instruction = self._parse(text, name)
        instruction.width = int(width or old_width)
        instruction.components = int(count or old_count or 1)
        if instruction.width not in _WIDTHS or not 1 <= instruction.components <= 16:
            raise BadInput("NIR has no values of this size")
        if source_name:
            self.function.value_names[name] = source_name
        self._add(instruction)

    def _read_statement(self, line: str) -> None:
        found = _REGISTER_RESULT.match(line)
        instruction = self._parse(line[found.end() :], found[1]) if found else self._parse(line, "")
        form = instruction.form
        if not found and form.kind not in ("intrinsic", "call"):
            raise BadInput("this is not NIR")
        if form.kind == "intrinsic" and _TERMINATING.get(form.op) == form.arity:
            self._terminate(instruction)
        else:
            self._add(instruction)

    def _parse(self, text: str, name: str) -> Instruction:
        self.instructions += 1
        bare = self._without_names(text) if self.function.value_names else text
        form, operands, labels, comment = parse_instruction(bare, bool(self._registers))
        text = f"{name} = {text}" if name else text
        return Instruction(form, self._line, text, name, 0, 0, operands, comment, labels)

    def _without_names(self, text: str) -> str:
        """With debug information a value is printed as `%5.sum`, which looks like a swizzle."""
        for found in reversed(list(_NAMED_VALUE.finditer(text))):
            name = self.function.value_names.get(found[1])
            if name and text.startswith(name, found.end()):
                text = text[: found.end(1)] + text[found.end() + len(name) :]
        return text

    def _read_declaration(self, line: str) -> bool:
        if self.function.blocks:
            return False
        if found := _REGISTER.fullmatch(line):
            count, width, name, length = found.groups("0")
            indices = {"num_components": count, "bit_size": width, "num_array_elems": length}
            form = Form("intrinsic", "decl_reg", indices=indices)
            self._registers.append(Instruction(form, self._line, f"{name} = {line}", name, 32, 1))
            return True
        return line.startswith("preamble ")

    def _add(self, instruction: Instruction) -> None:
        self._need_block()
        if self._ended:
            raise BadInput("it follows the jump that ends its block")
        self._block.body.append(instruction)

    def _terminate(self, instruction: Instruction) -> None:
        rest = Block()
        if instruction.operands:
            leaving = Block()
            self._branch(instruction.text, instruction.operands[0], leaving, rest, rest)
            self._start(leaving)
        self._add(Instruction(Form("control", "discard"), self._line, instruction.text))
        self._start(rest)
        self.function.ends[self._label] = rest

    # ---- Blocks

    def _need_block(self) -> None:
        if self._expected:
            raise BadInput("a `block` line should stand here")

    def _read_label(self, label: str) -> None:
        if label in self._starts:
            raise BadInput(f"there is a block {label} already")
        block = self._expected
        if block is None:
            if self._open:
                raise BadInput("a `}` or a new construct should stand here")
            block = Block()
            self._jump(block)
        elif not self.function.blocks:
            block.body += self._registers
        block.label = self._label = label
        self._starts[label] = self.function.ends[label] = block
        self._start(block)

    def _start(self, block: Block) -> None:
        block.line, block.in_loop = self._line, bool(self._loops)
        self.function.blocks.append(block)
        self._block, self._expected, self._ended = block, None, False

    def _end(self, form: Form, text: str, successors: list[Block], *operands: str) -> None:
        self._add(Instruction(form, self._line, text, operands=list(operands)))
        self._block.successors, self._ended = successors, True

    def _jump(self, target: Block) -> None:
        """Fall through to `target`, unless the block has jumped already."""
        if not self._ended:
            self._end(_JUMP, "", [target])

    def _branch(self, text: str, condition: str, first: Block, second: Block, merge: Block) -> None:
        if self._ended:
            self._start(Block())
        self._end(_BRANCH, text, [first, second], condition)
        self._block.merge = merge

    def _read_jump(self, line: str) -> bool:
        if line in ("break", "continue"):
            if not self._loops:
                raise BadInput("it is in no loop")
            loop = self._loops[-1]
            self._end(_JUMP, line, [loop.merge if line == "break" else loop.resume])
        elif line == "halt":
            self._end(_HALT, line, [])
        elif line == "return":
            self._end(_JUMP, line, [])
            self._gotos.append((self._block, []))
        elif found := _GOTO.fullmatch(line):
            first, condition, second = found.groups()
            self.function.has_gotos = True
            if condition:
                self._end(_BRANCH, line, [], condition)
            else:
                self._end(_JUMP, line, [])
            self._gotos.append((self._block, [first, second] if condition else [first]))
        else:
            return False
        self.instructions += 1
        return True

    # ---- Constructs

    def _read_construct(self, line: str) -> bool:
        if found := _IF.fullmatch(line):
            then, otherwise, merge = Block(), Block(), Block()
            self._branch(line.removesuffix("{").rstrip(), found[1], then, otherwise, merge)
            self._enter(_Construct(merge, merge, otherwise, None), then)
        elif _LOOP.fullmatch(line):
            loop = Loop(self._line, line.removesuffix("{").rstrip(), Block(), Block())
            header = Block(loop=loop)
            self._jump(header)
            self._loops.append(loop)
            self._enter(_Construct(loop.merge, loop.resume, loop.resume, header), header)
        elif line in ("} else {", "} continue {"):
            self._start_second_part(is_loop=line == "} continue {")
        elif line == "}":
            self._leave()
        else:
            return False
        return True

    def _enter(self, construct: _Construct, first: Block) -> None:
        if len(self._open) >= MOST_NESTING:
            raise BadLine(self._line, f"constructs nest deeper than the limit of {MOST_NESTING}")
        self._open.append(construct)
        self._expected = first

    def _start_second_part(self, is_loop: bool) -> None:
        construct = self._open[-1] if self._open else None
        if not construct or not construct.second or bool(construct.header) != is_loop:
            raise BadInput("it does not fit the construct that is open")
        self._jump(construct.onward)
        self._expected, construct.second = construct.second, None
        construct.onward = construct.header or construct.merge

    def _leave(self) -> None:
        construct = self._open.pop()
        self._jump(construct.onward)
        if construct.header:
            if construct.second:
                self._start(construct.second)
                self._jump(construct.header)
            self._loops.pop()
        elif construct.second:
            raise BadInput("a `} else {` should stand here")
        self._expected = construct.merge

    def _finish(self) -> None:
        self._need_block()
        end = self._block
        if end.body or len(self._starts) < 2:
            raise BadInput("the function's empty last block should stand here")
        if self.function.has_gotos and any(block.loop for block in self.function.blocks):
            raise BadInput("the function has both `loop` and `goto`")
        self._end(_RETURN, "return", [])
        for block, labels in self._gotos:
            if missing := [label for label in labels if label not in self._starts]:
                raise BadLine(block.body[-1].line, f"there is no block {missing[0]}")
            block.successors = [self._starts[label] for label in labels] or [end]
