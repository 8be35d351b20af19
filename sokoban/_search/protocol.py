"""What every search offers, compiled or not. Judge mode never imports this."""

from collections.abc import Generator, Sequence
from typing import Any, Literal, Protocol

Config = dict[str, Any]
# Only a proof may say "unsolvable". Any other search that has nothing left to try has given up.
Ending = Literal["solved", "unsolvable", "memory-limit", "gave-up"]
Steps = Generator[None, None, Ending]  # A search in Python, which yields after each turn.


class AnySearch(Protocol):
    """The members of `base.Search`."""

    def run(self, work: int, memory_limit: int, /) -> Ending | None: ...
    def pushes(self) -> Sequence[int]: ...
    @property
    def work(self) -> int: ...
    @property
    def nodes(self) -> int: ...
    @property
    def memory_used(self) -> int: ...
    @property
    def lower_bound(self) -> int: ...
