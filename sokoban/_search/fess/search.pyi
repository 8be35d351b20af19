from collections.abc import Container, Sequence
from typing import final

from sokoban._search.base import Search
from sokoban._search.protocol import Config
from sokoban.level import Level

@final
class Workers:
    def __new__(cls, size: int) -> Workers: ...

@final
class FeatureSearch(Search):
    def __init__(
        self,
        level: Level,
        config: Config,
        seed: int = 0,
        workers: Workers | None = None,
        endings: Container[int] | None = None,
        allowed: bytes | None = None,
    ) -> None: ...
    def opening(self) -> Sequence[int]: ...
