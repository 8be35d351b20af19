"""A fast Sokoban solver, with a checker, a converter and a level generator."""

__version__ = "0.3.0"

TYPE_CHECKING = False  # `typing` takes longer to import than a judge's batch takes to solve.
if TYPE_CHECKING:
    from sokoban import arrays as arrays
    from sokoban import render as render
    from sokoban.analysis.hints import Hint as Hint
    from sokoban.analysis.hints import hint as hint
    from sokoban.analysis.inspection import Inspection as Inspection
    from sokoban.analysis.inspection import inspect as inspect
    from sokoban.analysis.scoring import Score as Score
    from sokoban.analysis.scoring import score as score
    from sokoban.analysis.table import Table as Table
    from sokoban.analysis.table import TableTooLargeError as TableTooLargeError
    from sokoban.answers.prompts import prompt as prompt
    from sokoban.collection import Collection as Collection
    from sokoban.collection import load as load
    from sokoban.collection import stream as stream
    from sokoban.errors import FormatError as FormatError
    from sokoban.errors import IllegalMoveError as IllegalMoveError
    from sokoban.errors import InputError as InputError
    from sokoban.errors import InvalidLevelError as InvalidLevelError
    from sokoban.errors import SokobanError as SokobanError
    from sokoban.generator import GeneratedLevel as GeneratedLevel
    from sokoban.generator import GenerationError as GenerationError
    from sokoban.generator import generate as generate
    from sokoban.improver import improve as improve
    from sokoban.level import Level as Level
    from sokoban.parallel.batch import solve_many as solve_many
    from sokoban.result import Result as Result
    from sokoban.solver import solve as solve

# Each name is imported on first use, so that judge mode pays only for what it runs.
_NAMES_IN = {
    "answers.prompts": "prompt",
    "parallel.batch": "solve_many",
    "collection": "Collection load stream",
    "errors": "FormatError IllegalMoveError InputError InvalidLevelError SokobanError",
    "generator": "GeneratedLevel GenerationError generate",
    "analysis.hints": "Hint hint",
    "improver": "improve",
    "analysis.inspection": "Inspection inspect",
    "level": "Level",
    "result": "Result",
    "analysis.scoring": "Score score",
    "solver": "solve",
    "analysis.table": "Table TableTooLargeError",
}
_MODULE_OF = {name: module for module, names in _NAMES_IN.items() for name in names.split()}
_SUBMODULES = ("arrays", "render")
__all__ = list(_MODULE_OF)


def __dir__() -> list[str]:
    return [*__all__, *_SUBMODULES, "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name in _SUBMODULES:
            return import_module(f"{__name__}.{name}")
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
        return value
