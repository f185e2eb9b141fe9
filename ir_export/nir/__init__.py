"""Mesa's printed NIR as facts."""

from .export import export_nir
from .log import split_log

__all__ = ["export_nir", "split_log"]
