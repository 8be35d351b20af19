"""A game in words, a turn for each of a language model's replies."""

from __future__ import annotations

import string
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from sokoban.analysis.oracle import TIME_LIMIT
from sokoban.analysis.scoring import Score, score_reading
from sokoban.answers.prompts import board_in, prompt
from sokoban.answers.replies import Reading, read_reply
from sokoban.env.base import checked_options
from sokoban.env.games import draw_level
from sokoban.env.level_set import NO_LEVEL, HasLevels, Levels, LevelSet, level_set
from sokoban.env.views import BoardText
from sokoban.formats.boards.legends import tiles_of
from sokoban.level import MAX_CELLS, TILES, Level
from sokoban.replay import play

_ENDINGS = {
    "solved": "The puzzle is solved.",
    "dead": "The puzzle can no longer be solved.",
    "illegal": "The game is over.",
}


class SokobanTextEnv(HasLevels, gymnasium.Env[str, str]):
    """A turn earns the change in the `score` of all the moves so far, whose options these are."""

    def __init__(
        self,
        levels: Levels = None,
        *,
        legend: str = TILES,
        lenient: bool = False,
        time_limit: float | None = TIME_LIMIT,
    ) -> None:
        self._levels, self._legend = level_set(levels), tiles_of(legend)
        self._lenient, self._time_limit = lenient, time_limit
        self._level: Level | None = None
        self._index, self._score = NO_LEVEL, Score()
        symbols = "".join(sorted({*string.printable, *self._legend}))
        self.observation_space = BoardText(2 * MAX_CELLS, charset=symbols)
        self.action_space = BoardText(MAX_CELLS, min_length=0, charset=symbols)

    def _change_levels(self, levels: LevelSet) -> None:
        self._index = NO_LEVEL

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        """Start a random level, or `options["level"]`, which is an index or a `Level`."""
        level = checked_options(options, "level").get("level")
        super().reset(seed=seed)
        if isinstance(level, Level):
            self._level, self._index = level, NO_LEVEL
        else:
            index = draw_level(self._levels, self.np_random) if level is None else level
            self._levels.check_indices([index])
            self._level, self._index = self._levels[index], int(index)
        self._score = Score()
        return prompt(self._level, legend=self._legend, lenient=self._lenient), self._info()

    def step(self, action: str | None) -> tuple[str, float, bool, bool, dict[str, Any]]:
        level, before, reading = self._level, self._score, read_reply(action)
        if level is None or before.outcome in _ENDINGS:
            raise ResetNeeded("the environment needs a reset first")
        now = before
        if reading.moves or level.is_solved():
            whole = Reading(before.moves.lower() + reading.moves)
            now = score_reading(level, whole, self._lenient, self._time_limit)
        self._score = now._replace(found_in=reading.found_in, unreadable=reading.unreadable)

        news = "Your moves were played." if reading.moves else "Your reply has no answer."
        if reading.unreadable:
            news = f"Your answer cannot be read at {reading.unreadable!a}, so nothing was played."
        position, turn = level.apply(before.moves, lenient=True), now.moves[len(before.moves) :]
        position, _, blocked = play(position, turn.upper(), lenient=self._lenient)
        news, board = f"Your {blocked}." if blocked else news, board_in(position, self._legend)
        words = f"{news}\n\n{board}\n\n{_ENDINGS.get(now.outcome, 'Give your next moves.')}"
        return words, now.reward - before.reward, now.outcome in _ENDINGS, False, self._info()

    def _info(self) -> dict[str, Any]:
        return {"level": self._index, "is_success": self._score.solved, "score": self._score}
