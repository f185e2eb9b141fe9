"""SPIR-V: reading, writing and exporting facts."""

from .binary.module import Module
from .binary.reader import read_module
from .layers.export import export_spirv

__all__ = ["Module", "export_spirv", "read_module"]
