from typing import final

from sokoban._search.base import Search
from sokoban.level import Level

@final
class VicinitySearch(Search):
    def __init__(
        self,
        level: Level,
        solution: str,
        for_moves: bool,
        width: int,
        most_displaced: int,
        backward: bool,
    ) -> None: ...
    @property
    def was_crowded(self) -> bool: ...
