"""Solvable levels made to order."""

from sokoban.generator.generation import GenerationError, generate
from sokoban.generator.product import SPLITS, GeneratedLevel, split_of
from sokoban.generator.recipe import STYLES

__all__ = ["SPLITS", "STYLES", "GeneratedLevel", "GenerationError", "generate", "split_of"]
