from typing import final

from sokoban._search.base import Search
from sokoban._search.protocol import Config
from sokoban.level import Level

@final
class WavefrontSearch(Search):
    def __init__(self, level: Level, config: Config) -> None: ...
