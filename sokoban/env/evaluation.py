"""Playing a policy once on each level."""

from __future__ import annotations

from collections.abc import Callable
from itertools import compress
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv


def evaluate(
    policy: Callable[[Any, dict[str, Any]], Any], envs: VectorEnv[Any, Any, Any]
) -> np.recarray[Any, Any]:
    """Return `solved`, `steps` and `reward` for each level of a native vector, wrapped or not.

    `policy(observations, info)` sees the games that are still in play, and gives their actions.
    """
    count, games = len(envs.unwrapped.levels), np.arange(envs.num_envs)  # type: ignore[attr-defined]
    results = np.zeros(count, [("solved", bool), ("steps", int), ("reward", float)])
    for first in range(0, count, envs.num_envs):
        levels = first + games
        observations, info = envs.reset(options={"level": np.minimum(levels, count - 1)})
        live, actions = levels < count, np.zeros_like(games)
        while live.any():
            is_text = isinstance(observations, tuple)
            seen = tuple(compress(observations, live)) if is_text else observations[live]
            keys = [key for key in info if "final" not in key and not isinstance(info[key], dict)]
            facts = {key: info[key][live] for key in keys}
            actions[live] = policy(seen, facts)
            observations, rewards, terminated, truncated, info = envs.step(actions)
            results["steps"][levels[live]] += 1
            results["reward"][levels[live]] += rewards[live]
            is_won = terminated & info.get("final_info", info)["is_success"]
            results["solved"][levels[live]] = is_won[live]
            live &= ~(has_ended := terminated | truncated)
            if envs.metadata["autoreset_mode"] is AutoresetMode.DISABLED and has_ended.any():
                envs.reset(options={"reset_mask": has_ended})
    return results.view(np.recarray)
