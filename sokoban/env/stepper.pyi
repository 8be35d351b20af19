from typing import TYPE_CHECKING, final

import numpy as np
from numpy.typing import NDArray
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
    def start(self, games: NDArray[np.int64], levels: NDArray[np.int64]) -> None: ...
    def read_boards(self) -> None: ...
    def step(self, actions: NDArray[np.int64], restarts: bool) -> None: ...
