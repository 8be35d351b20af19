"""What an agent observes of the games, and what `render` shows."""

from __future__ import annotations

from typing import Any, NoReturn, get_args

import numpy as np
from gymnasium import spaces
from gymnasium.error import CustomSpaceError
from gymnasium.vector.utils import create_shared_memory
from numpy.typing import NDArray

from sokoban.arrays import TextTool, to_text
from sokoban.env.games import Games
from sokoban.errors import check_choice
from sokoban.level import TILES, Level, trusted_level
from sokoban.render.raster import check_tile_size, paint, require_pillow

OBSERVATIONS = ("planes", "rgb", "text", *get_args(TextTool))
METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 6}

_OBSERVED_TILE_SIZE = 8  # Boxoban's.
_RENDERED_TILE_SIZE = 32


class BoardText(spaces.Text):
    """`AsyncVectorEnv` decodes shared text only once, and would show that blank for ever."""


@create_shared_memory.register(BoardText)
def _refuse_to_share(*_: object, **__: object) -> NoReturn:
    raise CustomSpaceError("text observations need shared_memory=False")


class _SharedPlanes(np.ndarray[Any, Any]):
    """Read-only planes. A wrapper that gives them to NumPy as `out` gets a new array instead."""

    def __array_function__(self, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if isinstance(out := kwargs.get("out"), _SharedPlanes) and not out.flags.writeable:
            return func(*args, **kwargs | {"out": None})
        return super().__array_function__(func, types, args, kwargs)


class View:
    """One of `OBSERVATIONS` of each game.

    Attributes:
        space: That of one game's observation.
    """

    def __init__(self, games: Games, kind: str, tile_size: int | None = None) -> None:
        check_choice("observation", kind, OBSERVATIONS)
        self._games, self._kind = games, kind
        self._tile_size = _OBSERVED_TILE_SIZE if tile_size is None else tile_size
        self.space = self._space(*games.boards.shape[1:])

    def observe(self, rows: slice | NDArray[np.int64] = slice(None), copy: bool = True) -> Any:
        """Return an array of these games' observations, or a tuple of texts."""
        if self._kind == "planes":
            planes = self._games.planes[rows]
            if copy:  # glibc's `memcpy` is ten times slower at some alignments on AMD processors.
                return np.positive(planes)
            planes = planes.view(_SharedPlanes)
            planes.flags.writeable = False
            return planes
        if self._kind == "rgb":
            return paint(self._games.boards[rows], self._tile_size)
        games = np.arange(len(self._games.boards))[rows].tolist()
        return tuple([self._text(self._games.position(game)) for game in games])

    def _text(self, position: Level) -> str:
        kind: Any = self._kind
        return str(position) if kind == "text" else to_text(position, kind)

    def _space(self, height: int, width: int) -> spaces.Space[Any]:
        if self._kind == "planes":
            return spaces.Box(0, 1, self._games.planes.shape[1:], np.uint8)
        if self._kind == "rgb":
            require_pillow()
            pixels = self._tile_size
            check_tile_size(pixels, height * width)
            return spaces.Box(0, 255, (height * pixels, width * pixels, 3), np.uint8)
        longest = self._text(trusted_level("#" * height * width, width))
        every_symbol = self._text(trusted_level(TILES * 2, len(TILES)))
        return BoardText(len(longest), charset="".join(sorted(set(every_symbol))))


def render_view(games: Games, render_mode: str | None, tile_size: int | None) -> View | None:
    check_choice("render_mode", render_mode, (None, *METADATA["render_modes"]))
    if render_mode == "rgb_array":
        return View(games, "rgb", _RENDERED_TILE_SIZE if tile_size is None else tile_size)
    return View(games, "text") if render_mode else None
