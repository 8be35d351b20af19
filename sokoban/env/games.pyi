from collections.abc import Callable
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from sokoban.env.level_set import LevelSet
from sokoban.level import Level

_Generators = list[np.random.Generator]

def draw_level(levels: LevelSet, generator: np.random.Generator) -> int: ...

@final
class Games:
    columns: dict[str, NDArray[Any]]
    planes: NDArray[np.uint8]
    boards: NDArray[np.uint8]
    have_started: bool
    def __init__(
        self, count: int, shape: tuple[int, int], max_steps: int, rewards: Any
    ) -> None: ...
    def start(
        self, games: list[int], indices: list[Any], levels: LevelSet, generators: _Generators
    ) -> None: ...
    def step(self, packed: bytes, levels: LevelSet | None, generators: _Generators) -> None: ...
    def consult(self, make_labellers: Callable[[list[Level]], Any], is_exact: bool) -> None: ...
    def position(self, i: int) -> Level: ...
    def __getstate__(self) -> bytes: ...
    def __setstate__(self, memory: bytes) -> None: ...
