"""Sokoban for Gymnasium. Importing this module registers `sokoban/Sokoban-v0`.

docs/reference/environment.md has the options.
"""

import gymnasium

from sokoban.analysis.positions import DEAD
from sokoban.env.games import Rewards, State
from sokoban.env.level_set import LevelSet
from sokoban.env.oracle import UNKNOWN
from sokoban.env.single import SokobanEnv
from sokoban.env.vector import MAX_EPISODE_STEPS, SokobanVectorEnv

__all__ = ["DEAD", "UNKNOWN", "LevelSet", "Rewards", "SokobanEnv", "SokobanVectorEnv", "State"]

gymnasium.register(
    "sokoban/Sokoban-v0",
    entry_point="sokoban.env:SokobanEnv",
    vector_entry_point="sokoban.env:SokobanVectorEnv",
    max_episode_steps=MAX_EPISODE_STEPS,
)
