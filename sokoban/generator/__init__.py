"""Solvable levels made to order."""

from sokoban.generator.generated import SPLITS, GeneratedLevel, split_of
from sokoban.generator.generation import GenerationError, generate
from sokoban.generator.request import STYLES

__all__ = ["SPLITS", "STYLES", "GeneratedLevel", "GenerationError", "generate", "split_of"]
