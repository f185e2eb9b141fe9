"""The `shaderfacts` program. Each command imports what it needs when it runs, to start quickly."""

import gc
import io
import sqlite3
import sys
from copy import copy
from typing import Annotated

import typer

from ..analyses.errors import RunFailed, ShaderfactsError, check_grammar, check_sqlite
from ..datalog.errors import DatalogError
from ..ir_export.facts import BadInput
from .analyze import analyze
from .explain import explain
from .export import export
from .lint import lint
from .optimize import optimize
from .output import one_line
from .query import query
from .relations import relations
from .report import report
from .run import run
from .show import show
from .test import test

_OBJECTS_BETWEEN_COLLECTIONS = 200_000

app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    analyze,
    query,
    relations,
    run,
    test,
    explain,
    lint,
    show,
    export,
    optimize,
    report,
):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"shaderfacts {version('shaderfacts')}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Shader IR as facts in SQLite, analysed by Datalog rules and rewritten from their results."""


def main() -> None:
    # Start-up makes many objects and no garbage, and Typer would build every command to run one.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    program = copy(app)
    program.registered_commands = [
        command
        for command in app.registered_commands
        if command.callback and [command.callback.__name__] == sys.argv[1:2]
    ] or app.registered_commands
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if sys.stdout.isatty() else "utf-8"  # As every file that we write.
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")
    try:
        check_sqlite()
        check_grammar()
        program(prog_name="shaderfacts")
    except (ShaderfactsError, DatalogError, BadInput, OSError) as error:
        print(one_line(str(error)), file=sys.stderr)
        sys.exit(1 if isinstance(error, RunFailed | BadInput | OSError) else 2)
    except sqlite3.DatabaseError as error:
        print(one_line(f"the database cannot be read: {error}"), file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # Nor is there any use in collecting on the way out.
