from collections.abc import Sequence
from typing import final

from sokoban._search.base import Search
from sokoban._search.protocol import Config
from sokoban.level import Level

@final
class PushSearch(Search):
    def __init__(
        self, level: Level, config: Config, strategy: str, deepens: bool = False
    ) -> None: ...
    def must_beat(self, pushes: int, moves: int) -> None: ...
    @property
    def live_cells(self) -> int: ...

def shortened(
    level: Level, config: Config, solution: Sequence[int], search_work: int, finder: object = None
) -> Sequence[int]: ...
def first_steps(board: bytearray, width: int, start: int, end: int) -> bytearray: ...
