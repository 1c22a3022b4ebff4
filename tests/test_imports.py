"""Imports point the way that data flows. docs/architecture.md has the layers."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import mlgen
from mlgen.locations import BUILT_IN_BANK

PACKAGE = Path(mlgen.__file__).parent
# Each may import only from itself and from earlier rows.
LAYERS = [
    ["errors", "files", "locations", "records"],
    ["acceptance", "given_file", "language", "outputs", "papers", "sheets", "workers"],
    ["core", "manifest"],
    ["author", "bank", "render", "roster"],
    ["concepts"],
    ["issue"],
    ["build"],
    ["marking"],
    ["checks", "export", "practice"],
    ["api", "assignments"],
    ["cli"],
    ["__main__"],
]
RANKS = {name: rank for rank, layer in enumerate(LAYERS) for name in layer}


def imported(path):
    """Every module of mlgen that a file imports, within functions too."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names if each.name.startswith("mlgen."))
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("mlgen"):
            for name in (f"{node.module}.{each.name}" for each in node.names):
                yield name if name in MODULES else node.module


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


MODULES = {module_name(path): path for path in PACKAGE.rglob("*.py")}
# The package itself holds the version, and names the public API without importing it.
GRAPH = {name: set(imported(path)) - {"mlgen"} for name, path in MODULES.items() if name != "mlgen"}


def test_imports_point_one_way():
    pairs = {
        (name.split(".")[1], each.split(".")[1], name) for name in GRAPH for each in GRAPH[name]
    }
    assert [pair for pair in pairs if pair[0] != pair[1] and RANKS[pair[0]] <= RANKS[pair[1]]] == []


def test_no_modules_import_each_other_and_none_is_unused():
    assert set(TopologicalSorter(GRAPH).static_order()) == set(GRAPH)
    used = {each for names in GRAPH.values() for each in names} | set(imported(MODULES["mlgen"]))
    files = {name for name in GRAPH if MODULES[name].name != "__init__.py"}
    assert files - used == {"mlgen.__main__", "mlgen.author"}


def test_families_import_only_the_author_module():
    assert {each for path in BUILT_IN_BANK.rglob("*.py") for each in imported(path)} == {
        "mlgen.author"
    }


@pytest.mark.parametrize("library", ["numpy", "weasyprint", "jinja2", "faker"])
def test_help_loads_no_heavy_library(library):
    code = f"import sys, mlgen.cli; sys.exit({library!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
