"""One game as a `gymnasium.Env`."""

from __future__ import annotations

import inspect
from traceback import walk_stack
from typing import Any

import gymnasium
from gymnasium.wrappers import TimeLimit

from sokoban.arrays import ACTIONS
from sokoban.env.base import BaseEnv, checked_options
from sokoban.env.level_set import Levels
from sokoban.env.views import METADATA
from sokoban.level import Level


class SokobanEnv(BaseEnv, gymnasium.Env[Any, Any]):
    """It has no step limit of its own: `gymnasium.make` adds a `TimeLimit`."""

    metadata = METADATA

    def __init__(self, levels: Levels = None, **options: Any) -> None:
        super().__init__(1, None, levels, **options)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        self.observation_space = self._view.space

    @property
    def position(self) -> Level:
        return self._started_games().position(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start a random level, or `options["level"]`, which is an index or a `Level`."""
        level = checked_options(options, "level").get("level")
        super().reset(seed=seed)
        if self._terminates_dead:
            self._loss = self._rewards.for_a_loss(_step_limit())
        self._generators = [self.np_random]
        self._start([0], level)
        return self._observation_and_info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self._step(action, restarts=False)
        columns, (observation, info) = self._games.columns, self._observation_and_info()
        return observation, columns["reward"].item(), columns["terminated"].item(), False, info

    def render(self) -> Any:
        frames = self._frames()
        return frames and frames[0]

    def _observation_and_info(self) -> tuple[Any, dict[str, Any]]:
        columns = self._info_by_game().items()
        info = {key: rows.item() if rows.ndim == 1 else rows[0] for key, rows in columns}
        return self._view.observe()[0], info


def _step_limit() -> int | None:
    """Return the limit of the `TimeLimit` whose `reset` is under way, if there is one.

    Only the call stack shows it. Gymnasium leaves it out of the inner environment's `spec`, and
    makes no native vector of an environment that is registered with a wrapper of its own.
    """
    code, stack = TimeLimit.reset.__code__, walk_stack(inspect.currentframe())
    wrappers = [frame.f_locals["self"] for frame, _ in stack if frame.f_code is code]
    return min((wrapper._max_episode_steps for wrapper in wrappers), default=None)
