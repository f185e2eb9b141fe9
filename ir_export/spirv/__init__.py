"""SPIR-V: reading, writing and exporting facts."""

from .export import export_spirv
from .module import Module
from .reader import read_module

__all__ = ["Module", "export_spirv", "read_module"]
