"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..analyses.batches.limits import Resources

DEFAULTS = Resources()

# Paths that are stored or shown stay text, since `Path` would tidy them.
Inputs = Annotated[
    list[str],
    Argument(metavar="INPUT", help="SPIR-V, assembly, shader or NIR files, or folders of them."),
]
InputsOrProject = Annotated[
    list[str] | None,
    Argument(metavar="INPUT...", help="Files, or folders to search. By default, the project's."),
]
Database = Annotated[str, Argument(metavar="DB", help="A database that `analyze` has made.")]
RuleFile = Annotated[Path, Argument(metavar="RULES.dl", help="Rules in Soufflé's language.")]
RuleDirs = Annotated[
    list[Path] | None, Option("-I", metavar="DIR", help="Where the rules' .include looks.")
]
Rules = Annotated[
    list[Path] | None, Option("--rules", metavar="FILE", help="Rules of your own. May be repeated.")
]
Engine = Annotated[
    str | None,
    Option("--engine", metavar="NAME", help="native (the default), sqlite, souffle or pydatalog."),
]

Jobs = Annotated[
    int | None,
    Option("-j", "--jobs", metavar="N", min=1, help="Worker processes. By default, one a core."),
]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Hand the work to a Dask cluster.")
]
TimeLimit = Annotated[
    float, Option("--time-limit", metavar="SECONDS", min=0.001, max=1e6, help="For each input.")
]
MemoryLimit = Annotated[
    int, Option("--memory-limit", metavar="MIB", min=64, help="For each input, in MiB.")
]

MaxRounds = Annotated[
    int,
    Option("--max-rounds", metavar="N", min=1, help="Stop your rules after N rounds of recursion."),
]
MaxRows = Annotated[
    int, Option("--max-rows", metavar="N", min=1, help="Stop your rules after N derived rows.")
]
