from typing import TYPE_CHECKING, final

import numpy as np
from typing_extensions import Self

if TYPE_CHECKING:
    from sokoban.env.games import Games
    from sokoban.env.level_set import LevelSet

RANDOM_LEVEL: int
WALKED: int
PUSHED: int
STARTED: int

@final
class Stepper:
    def __new__(cls, games: Games) -> Self: ...
    def draw_from(self, levels: LevelSet) -> None: ...
    def draw_with(self, game: int, generator: np.random.Generator) -> None: ...
    def start(self, games: list[int], levels: list[int]) -> None: ...
    def read_boards(self) -> None: ...
    def step(self, packed: bytes, restarts: bool) -> None: ...
