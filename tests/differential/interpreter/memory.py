"""How types lie in memory. A pointer is a memory and an offset in bytes."""

from dataclasses import dataclass
from functools import cached_property

GARBAGE = 0x42A5A5A542A5A5A5


class Undefined(Exception):
    """The shader's behaviour is undefined on this input."""


class Bytes:
    """A buffer, or shared memory. Past its end it reads as zero, and takes no write."""

    def __init__(self, data):
        self.data = bytearray(data)

    def read(self, at, size):
        return int.from_bytes(self.data[at : at + size], "little")

    def write(self, at, size, bits):
        if at + size <= len(self.data):
            bits = GARBAGE % 256**size if bits is None else bits
            self.data[at : at + size] = int.to_bytes(bits, size, "little")


class Private(dict):
    """A variable of one lane. What has not been written is None."""

    def read(self, at, _size):
        return self.get(at)

    def write(self, at, _size, bits):
        self[at] = bits


@dataclass(eq=False)
class Shape:
    kind: str  # Scalar, Vector, Matrix, Array, RuntimeArray, Struct, Pointer or Opaque.
    width: int = 64  # Of its scalars; 1 for a Boolean.
    element: "Shape" = None
    length: int = 0
    stride: int = 0
    members: tuple = ()  # Each a shape and its offset.
    scalar: str = ""  # Bool, Int, UInt or Float.

    @cached_property
    def parts(self):
        return self.members or [(self.element, at * self.stride) for at in range(self.length)]

    @cached_property
    def size(self):
        if self.element:
            return self.length and (self.length - 1) * self.stride + self.element.size
        ends = (offset + part.size for part, offset in self.members)
        return max(ends, default=4 if self.width == 1 else self.width // 8)

    @cached_property
    def leaves(self):
        """The offset and shape of each scalar."""
        found = [(offset + at, leaf) for part, offset in self.parts for at, leaf in part.leaves]
        return found or [(0, self)]

    def filled(self, bits):
        return tuple(part.filled(bits) for part, _ in self.parts) or bits

    def load(self, memory, at):
        if not self.parts:
            return memory.read(at, self.size)
        return tuple([part.load(memory, at + offset) for part, offset in self.parts])

    def store(self, memory, at, value):
        if not self.parts:
            memory.write(at, self.size, value)
        for position, (part, offset) in enumerate(self.parts):
            part.store(memory, at + offset, value[position])
