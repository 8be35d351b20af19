"""The options and members that the single and the vector environment have in common."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gymnasium import logger
from gymnasium.envs.registration import EnvSpec

from sokoban.env.games import Games, State
from sokoban.env.level_set import Levels, LevelSet
from sokoban.env.views import View, render_view
from sokoban.errors import check_choice


class HasLevels:
    """An environment whose `spec` names the levels that it has read."""

    levels: LevelSet
    _spec: EnvSpec | None = None

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        # Gymnasium copies and reuses the arguments, which a spent iterator would not survive.
        if spec and not isinstance(spec.kwargs.get("levels"), str | os.PathLike | None):
            spec = replace(spec, kwargs={**spec.kwargs, "levels": self.levels})
        self._spec = spec


class BaseEnv(HasLevels):
    """`rules` are the keyword arguments of `Games`."""

    def __init__(
        self,
        count: int,
        max_steps: int | None,
        levels: Levels,
        *,
        observation: str = "planes",
        tile_size: int | None = None,
        render_mode: str | None = None,
        **rules: Any,
    ) -> None:
        self._games = Games(count, max_steps, levels, **rules)
        self._view = View(self._games, observation, tile_size)
        self._render_view = render_view(self._games, render_mode, tile_size)
        self.render_mode = render_mode

    @property
    def levels(self) -> LevelSet:
        """The set that `info["level"]` indexes. A new one holds from each game's next reset."""
        return self._games.levels

    @levels.setter
    def levels(self, levels: Levels) -> None:
        self._games.draw_from(levels)

    def clone_state(self) -> State:
        """Return the positions and the random generators, for `restore_state`."""
        return self._games.clone_state()

    def _frames(self) -> tuple[Any, ...] | None:
        if self._render_view is None:
            logger.warn("render() needs a render_mode: 'ansi' or 'rgb_array'")
            return None
        return tuple(self._render_view.observe())


def checked_options(options: Mapping[str, Any] | None, *names: str) -> Mapping[str, Any]:
    for name in options or ():
        check_choice("an option of reset", name, names)
    return options or {}
