"""Sokoban for Gymnasium. Importing this package registers its two environments."""

import gymnasium

from sokoban.analysis.oracle import UNKNOWN as UNKNOWN
from sokoban.analysis.table import DEAD as DEAD
from sokoban.env.base import MAX_EPISODE_STEPS
from sokoban.env.base import Rewards as Rewards
from sokoban.env.base import State as State
from sokoban.env.evaluation import evaluate as evaluate
from sokoban.env.level_set import LevelSet as LevelSet
from sokoban.env.single import SokobanEnv as SokobanEnv
from sokoban.env.text import SokobanTextEnv as SokobanTextEnv
from sokoban.env.vector import SokobanVectorEnv as SokobanVectorEnv

gymnasium.register(
    "sokoban/Sokoban-v0",
    entry_point="sokoban.env:SokobanEnv",
    vector_entry_point="sokoban.env:SokobanVectorEnv",
    max_episode_steps=MAX_EPISODE_STEPS,
)
gymnasium.register(
    "sokoban/SokobanText-v0", "sokoban.env:SokobanTextEnv", max_episode_steps=MAX_EPISODE_STEPS
)
