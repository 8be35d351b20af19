from typing import final

from sokoban._search.base import Search
from sokoban._search.protocol import Config
from sokoban.level import Level

@final
class RelaxedSearch(Search):
    def __init__(
        self, level: Level, config: Config, backward: bool = False, cut: int = 0
    ) -> None: ...
    @property
    def excess(self) -> int: ...
    def free_pushes(self) -> list[int]: ...
    def paid_pushes(self) -> list[int]: ...
