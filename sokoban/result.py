"""What a search found."""

from __future__ import annotations

from sokoban.moves import count_pushes, to_wasd

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Status = Literal["solved", "unsolvable", "time-limit", "memory-limit"]
    Objective = Literal["pushes", "moves", "pushes-moves", "moves-pushes"]
else:
    Status = Objective = str


class Result:
    """The outcome of `solve`. It is true when the level was solved, with no moves too.

    Attributes:
        status: "solved", "unsolvable" (a proof), "time-limit" or "memory-limit".
        solution: The moves in LURD, capitals for pushes. None unless solved.
        nodes: How many positions the search expanded.
        seconds: How long it took, by the wall clock.
        optimal: The objective that the solution is proved best for, if any.
        best_solution: The best that an optimal search had found when it hit a limit.
        lower_bound: What an optimal search proved: no solution costs less, in the objective's
            first measure.
        work: What the searches counted, in about nanoseconds. It is the same on every machine.
    """

    def __init__(
        self,
        status: Status,
        solution: str | None,
        nodes: int,
        seconds: float,
        optimal: Objective | None = None,
        best_solution: str | None = None,
        lower_bound: int | None = None,
        work: int = 0,
    ) -> None:
        self.status = status
        self.solution = solution
        self.nodes = nodes
        self.seconds = seconds
        self.optimal = optimal
        self.best_solution = best_solution
        self.lower_bound = lower_bound
        self.work = work

    @property
    def wasd(self) -> str | None:
        """The solution in the judge's letters."""
        return None if self.solution is None else to_wasd(self.solution)

    @property
    def moves(self) -> int | None:
        """The solution's length, pushes included."""
        return None if self.solution is None else len(self.solution)

    @property
    def pushes(self) -> int | None:
        return None if self.solution is None else count_pushes(self.solution)

    def __bool__(self) -> bool:
        return self.status == "solved"

    def __repr__(self) -> str:
        if not self:
            return f"<Result {self.status}>"
        proof = f", optimal in {self.optimal}" if self.optimal else ""
        return f"<Result solved: {self.moves} moves, {self.pushes} pushes{proof}>"
