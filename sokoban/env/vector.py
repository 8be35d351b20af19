"""Many games as a native `gymnasium.vector.VectorEnv`.

Given the same seeds and actions, it returns what a `SyncVectorEnv` of single environments would.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import index
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from sokoban.arrays import ACTIONS
from sokoban.env.base import MAX_EPISODE_STEPS, BaseEnv, checked_options
from sokoban.env.level_set import Levels
from sokoban.env.views import METADATA
from sokoban.level import Level

_NO_LIMIT = -1  # As `gymnasium.make` spells it.


class SokobanVectorEnv(BaseEnv, VectorEnv[Any, Any, Any]):
    """Without `copy`, the planes that it returns are read-only, and the next step changes them."""

    metadata = METADATA

    def __init__(
        self,
        num_envs: int = 1,
        levels: Levels = None,
        *,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        **options: Any,
    ) -> None:
        limit = MAX_EPISODE_STEPS if max_episode_steps is None else index(max_episode_steps)
        if limit < 1 and limit != _NO_LIMIT:
            raise ValueError(f"max_episode_steps must be at least 1, or -1 for none, not {limit}")
        if num_envs < 1:
            raise ValueError(f"num_envs must be at least 1, not {num_envs}")
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        super().__init__(num_envs, None if limit == _NO_LIMIT else limit, levels, **options)
        self.num_envs = num_envs
        self.copy = copy
        self.metadata = {**METADATA, "autoreset_mode": self.autoreset_mode}
        self.single_action_space = spaces.Discrete(len(ACTIONS))
        self.single_observation_space = self._view.space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._everyone = np.ones(num_envs, bool)

    @property
    def positions(self) -> list[Level]:
        return [*map(self._started_games().position, range(self.num_envs))]

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """Start every game, or those in `options["reset_mask"]`.

        `options["level"]` is an index or a `Level` for them all, or one for each game.
        """
        chosen = checked_options(options, "level", "reset_mask")
        mask = np.asarray(chosen.get("reset_mask", self._everyone))
        if mask.dtype != bool or mask.shape != (self.num_envs,) or not mask.any():
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, not all false")
        self._seed(seed, mask)
        self._start(mask.nonzero()[0].tolist(), chosen.get("level"))
        return self._view.observe(copy=self.copy), self._info(mask)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Any, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        games, mode = self._games.columns, self.autoreset_mode
        if mode is AutoresetMode.DISABLED and (games["terminated"] | games["truncated"]).any():
            raise ResetNeeded("a game has ended: reset it with options={'reset_mask': ...}")
        self._step(actions, restarts=True)
        outcome = games["reward"].copy(), games["terminated"].copy(), games["truncated"].copy()
        finals = self._restart(outcome[1] | outcome[2]) if mode is AutoresetMode.SAME_STEP else {}
        return self._view.observe(copy=self.copy), *outcome, self._info(self._everyone) | finals

    def render(self) -> tuple[Any, ...] | None:
        return self._frames()

    def _seed(self, seed: int | Sequence[int | None] | None, mask: NDArray[np.bool_]) -> None:
        """Game `i` gets the seed `seed + i`. A game with no seed keeps its generator."""
        if seed is None and self._generators:
            return
        seeds: Sequence[int | None] = [None] * self.num_envs
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seeds = range(seed, seed + self.num_envs)
        elif seed is not None:
            seeds = [each if each is None else index(each) for each in seed]
        if len(seeds) != self.num_envs:
            raise ValueError(f"expected {self.num_envs} seeds, found {len(seeds)}")
        self._generators = self._generators or [self.np_random] * self.num_envs
        for game, each in enumerate(seeds):
            if each is not None and mask[game]:
                self._generators[game] = seeding.np_random(each)[0]

    def _restart(self, has_ended: NDArray[np.bool_]) -> dict[str, Any]:
        """Start anew the games that have just ended, and return how they ended as info."""
        rows = has_ended.nonzero()[0]
        if not len(rows):
            return {}
        observations = np.full(self.num_envs, None, object)
        for game, observation in zip(rows.tolist(), self._view.observe(rows), strict=True):
            observations[game] = observation
        finals = {"final_obs": observations, "final_info": self._info(has_ended)}
        self._start(rows.tolist())
        return finals | {f"_{key}": has_ended.copy() for key in finals}

    def _observation_and_info(self) -> tuple[Any, dict[str, Any]]:
        return self._view.observe(copy=self.copy), self._info(self._everyone)

    def _info(self, mask: NDArray[np.bool_]) -> dict[str, Any]:
        """Beside each key, `_key` marks the games that it speaks of. The rest have zeros."""
        info: dict[str, Any] = {}
        for key, rows in self._info_by_game().items():
            if mask is not self._everyone:
                rows[~mask] = 0
            info[key], info[f"_{key}"] = rows, mask.copy()
        return info
