"""Mesa's printed NIR as facts."""

from .export.code import export_nir
from .read.log import split_log

__all__ = ["export_nir", "split_log"]
