"""Runs a user's rules on files of facts, as Soufflé would."""

import os
import re
from pathlib import Path
from typing import TextIO

from .. import datalog
from ..datalog.errors import RuleError
from ..datalog.schema import Directive
from ..datalog.syntax.includes import SourceReader
from ..datalog.syntax.tree import Clause
from . import library
from .derive import check_engine
from .results.fact_export import DECLARATIONS, exported_declarations
from .user_rules.evaluation import Settings
from .user_rules.files import RuleFile
from .user_rules.loading import REQUESTS
from .user_rules.scope import unshadowed
from .user_rules.warnings import warnings_of


def run_on_files(
    file: RuleFile, fact_dir: Path, out_dir: Path, settings: Settings, stdout: TextIO
) -> None:
    """Our relations are in scope only if `export` has written them to `fact_dir`."""
    observer, engine, limits, profile = settings
    check_engine(engine, observer)
    try:
        program = _load(file, fact_dir)
    except RuleError as error:
        unknown = re.match(r"unknown (?:relation|type) `(\w+)`", error.message)
        if unknown and re.search(rf"(?m)^\.\w+ {unknown[1]}\b", library.declarations()):
            advice = "it is in scope only with --db, or with -F of a folder that `export` put it in"
            raise RuleError(f"{unknown[0]}; {advice}", error.location) from None
        raise
    for warning in warnings_of(program, str(fact_dir / DECLARATIONS)):
        observer.message(str(warning))
    directives = [each for relation in program.relations.values() for each in relation.directives]
    _refuse_to_replace(directives, list(program.sources), fact_dir, out_dir)
    datalog.run_files(
        program,
        fact_dir,
        out_dir,
        engine,
        limits=limits,
        progress=observer.deriving,
        profile=profile,
        stdout=stdout,
    )


def _load(file: RuleFile, fact_dir: Path) -> datalog.Program:
    folders = [*file.include_dirs, fact_dir]
    if not (declarations := exported_declarations(fact_dir)):
        return datalog.load_program([file.path], include_dirs=folders)
    # The declarations go first, and their `.once` then passes over any `.include` of them.
    reader, exported = SourceReader(folders), str(fact_dir / DECLARATIONS)
    reader.read_text(exported, ".once")
    own = reader.read_file(file.path)
    declarations = unshadowed(declarations, own)
    heads = {head.relation for item in own if isinstance(item, Clause) for head in item.heads}
    for name in heads.intersection(REQUESTS):
        declarations = declarations.replace(f".input {name}\n", f".output {name}\n")
    texts = {exported: declarations, str(file): reader.sources[str(file)]}
    return datalog.load_program([], texts=texts, include_dirs=folders)


def _refuse_to_replace(
    directives: list[Directive], rule_files: list[str], fact_dir: Path, out_dir: Path
) -> None:
    """No output takes the place of a file that is read, unless it writes the same rows back."""

    def files(kind: str, folder: Path, suffix: str) -> list[tuple[str, object, Directive]]:
        return [
            (
                os.path.realpath(folder / each.options.get("filename", each.relation + suffix)),
                (each.relation, {**each.options, "IO": "", "filename": ""}),
                each,
            )
            for each in directives
            if each.kind == kind and each.options.get("IO", "file") == "file"
        ]

    read = [(path, form) for path, form, _ in files("input", fact_dir, ".facts")]
    read += [(os.path.realpath(path), None) for path in rule_files]
    for path, form, output in files("output", out_dir, ".csv") if str(out_dir) != "-" else ():
        if os.path.isfile(path) and any(path == other and form != its for other, its in read):
            message = f"`{output.relation}` would replace {path}, which this run reads"
            raise RuleError(f"{message}; give it another `filename`, or use -D", output.location)
