from typing import final

from sokoban._search.base import Search
from sokoban.level import Level

@final
class CompactSearch(Search):
    def __init__(self, level: Level) -> None: ...
