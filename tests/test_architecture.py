"""Imports go one way, between the top folders and within each."""

import ast
import graphlib
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest
from shader_tools import ROOT

MAY_IMPORT = {
    "system": set(),
    "ir_export": {"system"},
    "datalog": {"system"},
    "analyses": {"system", "ir_export", "datalog"},
    "rewriter": {"system", "ir_export", "datalog", "analyses"},
    "cli": {"system", "ir_export", "datalog", "analyses", "rewriter"},
}
SOURCES = [path.relative_to(ROOT) for top in MAY_IMPORT for path in (ROOT / top).rglob("*.py")]
SOURCES.append(Path("system.py"))


def imports(path):
    """The modules of ours that a file names anywhere, each as a tuple of names."""
    for node in ast.walk(ast.parse((ROOT / path).read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = (
                *path.parts[: len(path.parts) - node.level],
                *filter(None, (node.module or "").split(".")),
            )
            for alias in node.names:
                inner = ROOT.joinpath(*base, alias.name)
                yield (
                    (*base, alias.name)
                    if inner.is_dir() or inner.with_suffix(".py").is_file()
                    else base
                )


def test_a_top_folder_imports_only_those_below_it():
    for path in SOURCES:
        top = path.parts[0].removesuffix(".py")
        used = {module[0] for module in imports(path) if module} - {top}
        assert used <= MAY_IMPORT[top], path


def test_no_folder_has_a_cycle_among_its_files_and_folders():
    graphs = defaultdict(lambda: defaultdict(set))
    for path in SOURCES:
        own = path.with_suffix("").parts
        for module in imports(path):
            shared = next(
                (i for i, (a, b) in enumerate(zip(own, module, strict=False)) if a != b), None
            )
            if shared is not None:
                graphs[own[:shared]][own[shared]].add(module[shared])
    assert len(graphs) > 20
    for folder, graph in graphs.items():
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as cycle:
            pytest.fail(f"in {'/'.join(folder)}: {' <- '.join(cycle.args[1])}")


def test_only_the_engines_folder_knows_an_engine():
    engines = {path.name for path in (ROOT / "datalog/engines").iterdir() if path.is_dir()}
    for path in SOURCES:
        if path.parts[:2] != ("datalog", "engines") and path != Path("datalog/__init__.py"):
            assert not any(
                engines & {*module[2:3]}
                for module in imports(path)
                if module[:2] == ("datalog", "engines")
            ), path


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"][
        "packages"
    ]
    folders = {".".join(("shaderfacts", *path.parts[:-1])) for path in SOURCES}
    assert folders | {"shaderfacts.rules"} == set(listed)
