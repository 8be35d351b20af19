"""Module-level imports point one way, and judge mode imports next to nothing."""

import ast
import subprocess
import sys
import sysconfig
from graphlib import TopologicalSorter

import pytest

from tests.conftest import sources_of
from tests.process import ROOT

# A module may import from its own layer and those above it. A package's name covers its modules.
LAYERS = [
    "__init__ _bits _system errors cli.exit_status",
    "_limits level moves result",
    "canonical replay",
    "formats",
    "answers arrays collection render",
    "_core _path _search.__init__ _search.base _search.config _search.protocol",
    "_search",
    "solver",
    "analysis generator improver parallel",
    "env",
    "tester",
    "cli.__init__ cli.messages cli.windows",
    "judge",
    "cli",
    "__main__",
]
LAYER_OF = {name: number for number, layer in enumerate(LAYERS) for name in layer.split()}

JUDGE_MODULES = """
    _bits _core _limits _path _search _search.base _search.config _system
    cli cli.exit_status cli.messages errors formats formats.judge
    formats.source judge level moves result solver
"""
if sys.platform == "win32":
    JUDGE_MODULES += "cli.windows"
CHEAP_MODULES = "__future__ gc itertools"

PACKAGE = ROOT / "sokoban"
SOURCES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path
    for pattern in ("*.py", "*.pyi")
    for path in PACKAGE.rglob(pattern)
}


def layer_of(module):
    layer = LAYER_OF.get(module, LAYER_OF.get(module.split(".")[0]))
    assert layer is not None, f"add {module} to LAYERS"
    return layer


def imported_names(node):
    """Yield the dotted names that are imported when a module loads."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    elif not isinstance(node, ast.FunctionDef):
        for child in ast.iter_child_nodes(node):
            yield from imported_names(child)


def imports_of(module):
    """Yield the package's own modules among them."""
    for name in imported_names(ast.parse(SOURCES[module].read_text(encoding="utf-8"))):
        top, *parts = name.split(".")
        if top == "sokoban":
            candidates = (parts, [*parts, "__init__"], parts[:-1], [*parts[:-1], "__init__"])
            yield next(found for found in map(".".join, candidates) if found in SOURCES)


def test_imports_point_up_the_layers():
    for module in SOURCES:
        layer = layer_of(module)
        for imported in imports_of(module):
            assert layer_of(imported) <= layer, f"{module} imports {imported}"


def test_imports_make_no_cycle():
    graph = {module: {*imports_of(module)} - {module} for module in SOURCES}
    assert "level" in graph["_path"]
    TopologicalSorter(graph).prepare()


def test_each_compiled_module_builds_on_the_engine_and_parts_of_its_own():
    users = {}
    for module in PACKAGE.rglob("*.pyx"):
        for part in sources_of(module)[1:]:
            users.setdefault(part, set()).add(module)
    for part, modules in users.items():
        assert (len(modules) > 1) == ("_engine" in part.parts or part.name == "base.pxd"), part


def test_judge_mode_imports_only_what_it_needs():
    """Without `site`, nothing else in the environment can load a module and so hide it."""
    script = """
import os, runpy, sys, time
before = set(sys.modules)
try:
    runpy.run_module("sokoban", run_name="__main__")
finally:
    print(*set(sys.modules) - before, file=sys.stderr)
"""
    done = subprocess.run(
        [sys.executable, "-S", "-c", script, "examples/judge.txt"],
        capture_output=True,
        text=True,
        cwd=ROOT,
        check=True,
    )
    own = {"sokoban", *(f"sokoban.{name}" for name in JUDGE_MODULES.split())}
    cython = {name for name in done.stderr.split() if "cython" in name}
    assert {*done.stderr.split()} - cython - {*CHEAP_MODULES.split()} == own


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="Python has a GIL")
def test_no_compiled_module_turns_the_gil_on():
    pytest.importorskip("numpy")
    modules = [f"sokoban.{name}" for name, path in SOURCES.items() if path.suffix == ".pyi"]
    script = f"import sys, {', '.join(modules)}; sys.exit(sys._is_gil_enabled())"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_everything_is_reached_from_the_package():
    script = "import sokoban; sokoban.arrays.to_text; [getattr(sokoban, n) for n in dir(sokoban)]"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
