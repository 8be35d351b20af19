from typing import Literal, final

from typing_extensions import Self

@final
class Rerouting:
    def __new__(
        cls,
        tiles: bytes,
        width: int,
        pushes: list[tuple[int, int]],
        for_moves: bool,
        memory_limit: int,
    ) -> Self: ...
    def start_sweep(self, box: int, tolls: bytes) -> None: ...
    def run(self, work: int, memory_limit: int) -> Literal["complete", "memory-limit"] | None: ...
    @property
    def work(self) -> int: ...
    @property
    def memory_used(self) -> int: ...
    def pushes(self) -> list[tuple[int, int]]: ...
