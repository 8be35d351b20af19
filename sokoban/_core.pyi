from typing import Literal, final

from typing_extensions import Self

STRATEGIES: dict[str, tuple[int, int, int]]

@final
class Search:
    def __new__(
        cls,
        tiles: bytes,
        width: int,
        strategy: str,
        wide: bool = False,
        eager: bool = False,
        bound: int = 0,
    ) -> Self: ...
    def run(
        self, work: int, memory_limit: int
    ) -> Literal["solved", "unsolvable", "memory-limit"] | None: ...
    def must_beat(self, pushes: int, moves: int) -> None: ...
    @property
    def nodes(self) -> int: ...
    @property
    def work(self) -> int: ...
    @property
    def live_cells(self) -> int: ...
    @property
    def memory_used(self) -> int: ...
    @property
    def lower_bound(self) -> int: ...
    def pushes(self, shortened: bool = False) -> list[tuple[int, int]]: ...

def shortened(
    tiles: bytes, width: int, solution: list[tuple[int, int]], work: int
) -> list[tuple[int, int]]: ...
