"""Random shaders with one right result, which an optimiser has to keep."""

from differential.shaders.whole import Shader, random_shader

__all__ = ["Shader", "random_shader"]
