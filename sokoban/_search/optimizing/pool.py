"""The best solutions so far, and the passes of the vicinity search that improve them."""

from collections.abc import Generator, Sequence
from itertools import count
from threading import Lock

from sokoban._core import shortened
from sokoban._search.protocol import Config, Steps
from sokoban._search.scheduler import Scheduler
from sokoban._search.vicinity.search import VicinitySearch
from sokoban.level import Level
from sokoban.moves import Measure, cost, count_pushes, is_shorter

LONGEST_REWORKED = 100_000  # Python goes over a solution of so many moves within a few slices.
_SPARE_LAYERS = 100  # Keeps a short solution from starting very wide.
_LEAST_FIRST_WIDTH = 4
_SHORTENING_WORK = 1_000  # For each push.
_REPORT_WORK = 100_000_000  # A long pass hands in what it has after so much, in case time runs out.


class Candidate:
    """A solution in LURD, and how far its passes have come."""

    def __init__(self, moves: str, first_nodes: int) -> None:
        self.moves = moves
        self.width = first_nodes // (count_pushes(moves) + _SPARE_LAYERS) + _LEAST_FIRST_WIDTH
        self.can_widen = True
        self.passes = 0
        self.fruitless = 0  # Passes in a row, at one width.


class Pool:
    """The searches on all threads share it.

    Attributes:
        best: The best solution in LURD, or an empty string.
        candidates: Those that may still gain, the best first.
    """

    def __init__(self, level: Level, config: Config, measure: Measure) -> None:
        self.level, self.config, self.measure = level, config, measure
        self.best = ""
        self.candidates: list[Candidate] = []
        self._tuning = config["vicinity"]
        self._lock = Lock()

    def offer(self, moves: str) -> bool:
        """Return whether a solution is the best so far."""
        with self._lock:
            if is_best := is_shorter(moves, self.best, self.measure):
                self.best = moves
            return is_best

    def shortened(self, scheduler: Scheduler, pushes: Sequence[int], work: int) -> Sequence[int]:
        """Shorten a solution that took so much `work` to find."""
        scheduler.work += _SHORTENING_WORK * len(pushes)
        return shortened(self.level, self.config, pushes, work)

    def candidate(self, moves: str) -> Candidate:
        return Candidate(moves, self._tuning["first_nodes"])

    def keep(self, *added: Candidate) -> None:
        """Put the candidates in order, and drop the worst and those that have run their course."""
        cycle = 2 * len(self._tuning["displaced"])
        with self._lock:
            left = [
                one for one in (*self.candidates, *added) if one.width and one.fruitless < cycle
            ]
            left.sort(key=lambda candidate: cost(candidate.moves, self.measure))
            self.candidates = left[: self._tuning["kept"]]

    def improve(self, scheduler: Scheduler) -> Steps:
        """Give each candidate twice as many passes as the next, for as long as any is left."""
        for number in count(1):
            if not (candidates := self.candidates):
                break
            rank = (number & -number).bit_length() - 1
            yield from self.make_pass(scheduler, candidates[rank if rank < len(candidates) else 0])
            self.keep()
        return "gave-up"

    def make_pass(self, scheduler: Scheduler, candidate: Candidate) -> Generator[None, None, bool]:
        """Return whether the pass gained much. If not, the next is wider, unless on trial."""
        tuning, before = self._tuning, cost(candidate.moves, self.measure)
        number, backward = divmod(candidate.passes, 2)
        displaced = tuning["displaced"][number % len(tuning["displaced"])]
        search = VicinitySearch(
            self.level,
            candidate.moves,
            self.measure == "moves",
            candidate.width,
            displaced,
            backward > 0,
        )
        ending = None
        while not ending:
            ending = yield from scheduler.finish(search, _REPORT_WORK + 1000 * len(candidate.moves))
            if pushes := search.pushes():
                candidate.moves = yield from scheduler.walk(self.level, pushes)
                self.offer(candidate.moves)
        after = cost(candidate.moves, self.measure)
        gained_much: bool = after[0] <= before[0] * (1 - tuning["good_gain"])
        candidate.passes += 1
        candidate.fruitless = candidate.fruitless + 1 if after == before else 0
        may_widen = candidate.can_widen and candidate.passes >= tuning["trial_passes"]
        if ending == "memory-limit":
            candidate.width, candidate.fruitless, candidate.can_widen = (
                candidate.width // 2,
                0,
                False,
            )
        elif search.was_crowded and may_widen and not gained_much:
            candidate.width, candidate.fruitless = int(candidate.width * tuning["widening"]) + 1, 0
        return gained_much
