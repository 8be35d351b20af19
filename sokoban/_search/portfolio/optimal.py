"""The searches for the best solution, which close in on it from both sides.

`config.py` has each member's share of the work:

- `prover`: the push search in the optimal order. If it fills its memory and a limit of time or work
  will end the run, it goes on by iterative deepening. `improve` leaves that memory to the others.
- `relaxed`: the relaxed games, for a lower bound on pushes.
- `finder`: the satisficing portfolio, for a first solution.
- `vicinity` and `restarts`: better solutions, near the known ones and from scratch.
"""

from __future__ import annotations

from collections.abc import Generator, Sequence

from sokoban._core import PushSearch, shortened
from sokoban._limits import JUDGE_CELLS, SLICE, Limits
from sokoban._path import full_walk
from sokoban._search.config import kind_of
from sokoban._search.optimizing.pool import Pool
from sokoban._search.portfolio.satisficing import find_solution
from sokoban._search.scheduler import Procedure, Scheduler
from sokoban._search.wavefront.search import WavefrontSearch
from sokoban.level import Level
from sokoban.moves import cost, count_pushes
from sokoban.result import Objective, Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban._search.protocol import AnySearch, Config, Ending, Steps


def prove(
    level: Level,
    objective: Objective,
    limits: Limits,
    config: Config,
    started: float,
    given: str = "",
) -> Result:
    """Search within the limits, perhaps from a `given` solution in LURD."""
    # The first search is the wavefront search for "moves" on a small board, and else the prover.
    # On a small board its first slice ends most levels, which are spared the portfolio.
    is_for_waves = objective == "moves" and len(level.tiles) <= config["wavefront"]["most_tiles"]
    first = (
        WavefrontSearch(level, config) if is_for_waves else _prover(level, objective, config, given)
    )
    is_small = len(level.tiles) <= JUDGE_CELLS
    if is_small and limits.start(first, len(level.tiles), SLICE) == "solved":
        pushes = first.pushes()
        if objective == "pushes":
            pushes = shortened(level, config, pushes, first.work, first)
        best = given if given and not pushes else full_walk(level, pushes)
        return Result(
            "solved", best, first.nodes, 0, objective, best, first.lower_bound, first.work
        )

    portfolio = OptimalPortfolio(level, objective, config, limits.is_bounded, given)
    search = Procedure(portfolio.stages, first, threads=limits.threads)
    del first  # So that its memory is freed when it leaves.
    # Whatever the limits, it hears how the first search has done.
    status = limits.start(search, len(level.tiles), 1 if is_small else SLICE)
    status = status or limits.finish(search, started)
    if status == "time-limit" and portfolio.lacks_memory:
        status = "memory-limit"  # So a batch tries the level again, with all the memory.
    result = Result(status, None, search.nodes, 0.0, work=search.work)
    if status != "unsolvable":
        result.lower_bound, result.best_solution = search.lower_bound, portfolio.pool.best or None
    if status == "solved":
        result.optimal = objective
        result.solution = result.best_solution = portfolio.pool.best
    return result


def _prover(
    level: Level, objective: Objective, config: Config, to_beat: str, deepens: bool = False
) -> PushSearch:
    prover = PushSearch(level, config, objective, deepens)
    if to_beat:
        prover.must_beat(count_pushes(to_beat), len(to_beat))
    return prover


class OptimalPortfolio:
    """`is_bounded` says that a limit of time or work will end it."""

    def __init__(
        self, level: Level, objective: Objective, config: Config, is_bounded: bool, given: str
    ) -> None:
        self.pool = Pool(level, config, "moves" if objective.startswith("moves") else "pushes")
        self.pool.best = given
        self.lacks_memory = False  # Only a prover that deepens can still prove anything.
        self._level, self._objective, self._config = level, objective, config
        self._is_bounded, self._is_improving = is_bounded, bool(given)
        self._members: dict[str, AnySearch] = {}
        self._last_pushes: Sequence[int] = ()
        self._best_at_start = given  # Of the prover.
        self._deepens = False
        kinds = config["optimal"]["improve" if given else self.pool.measure]
        self._shares = kinds[kind_of(kinds, boxes=level.tiles.count("$") + level.tiles.count("*"))]

    def stages(self, scheduler: Scheduler, first: AnySearch) -> Steps:
        """Any stage ends the whole search once `_take_turn` has a verdict."""
        level, config, pool = self._level, self._config, self.pool

        # 1. The wavefront search, if it is the first, runs alone until it gives up.
        name = "prover" if isinstance(first, PushSearch) else "wavefront"
        self._join(scheduler, name, first)
        del first
        while "wavefront" in self._members:
            if verdict := (yield from self._take_turn(scheduler)):
                return verdict

        # 2. The prover runs alone until it has had one slice.
        if name == "wavefront":
            self._start_prover(scheduler)
        while "prover" in self._members and self._members["prover"].work < SLICE:
            if verdict := (yield from self._take_turn(scheduler)):
                return verdict

        # 3. The relaxed games join it, and so does the finder until there is a solution.
        from sokoban._search.optimizing.restarts import restart
        from sokoban._search.relaxed.bound import RelaxedGames

        games = RelaxedGames(level, config)
        self._join(scheduler, "relaxed", Procedure(games.raise_bound))
        self._join(scheduler, "finder", Procedure(find_solution, level, config))
        while not pool.best:
            if not scheduler.searches:
                return "memory-limit"
            if verdict := (yield from self._take_turn(scheduler)):
                return verdict
        scheduler.remove(self._members.pop("finder", None))

        # 4. The restarts and the vicinity search take the finder's place. A proof with no limit
        # ends once the work has doubled since any member could last raise the bound.
        self._join(scheduler, "restarts", Procedure(restart, pool, games.promising))
        pool.keep(*([] if pool.candidates else [pool.candidate(pool.best)]))
        last_hope = scheduler.work
        while self._is_bounded or self._is_improving or scheduler.work <= 2 * last_hope:
            if pool.candidates and "vicinity" not in self._members:
                self._join(scheduler, "vicinity", Procedure(pool.improve))
            self._revive_prover(scheduler)
            if not scheduler.searches:
                break
            if verdict := (yield from self._take_turn(scheduler)):
                return verdict
            if "prover" in self._members or "relaxed" in self._members:
                last_hope = scheduler.work
        return "memory-limit"

    def _take_turn(self, scheduler: Scheduler) -> Generator[None, None, Ending | None]:
        """Give one member a turn, take its bound and its solution, and return any verdict."""
        search, ending = scheduler.take_turn()
        name = next((name for name, member in self._members.items() if member is search), "")
        scheduler.lower_bound = max(scheduler.lower_bound, search.lower_bound)
        is_proof = ending == "solved" and name in ("wavefront", "prover")
        if (pushes := search.pushes()) and pushes != self._last_pushes:
            self._last_pushes = pushes
            if not is_proof or self._objective == "pushes":
                pushes = self.pool.shortened(scheduler, pushes, search.work)
            moves = yield from scheduler.walk(self._level, pushes)
            if self.pool.offer(moves) and not is_proof:
                self.pool.keep(self.pool.candidate(moves))
        if is_proof or ending == "unsolvable":
            return ending
        # All counts of pushes have one parity, so a solution within 1 of the bound is the best.
        best = self.pool.best  # Read once, since another thread may replace it.
        fewest = count_pushes(best)
        if self._objective == "pushes" and 0 < fewest <= scheduler.lower_bound + 1:
            scheduler.lower_bound = fewest
            return "solved"
        if ending:
            self._members.pop(name, None)
        elif isinstance(search, PushSearch) and fewest:
            search.must_beat(fewest, len(best))
        del search  # So that its memory is freed if it has left.
        may_deepen = self._is_bounded and not (self._deepens or self._is_improving)
        if ending and name == "prover" and may_deepen:  # It has filled its memory.
            self._start_prover(scheduler, deepens=True)
        self.lacks_memory = self._deepens and {*self._members} <= {"prover", "vicinity"}
        yield
        return None

    def _revive_prover(self, scheduler: Scheduler) -> None:
        """With less to beat a prover keeps fewer nodes, so one that was full may now fit."""
        now, then = (
            cost(best, self.pool.measure) for best in (self.pool.best, self._best_at_start)
        )
        was_full = self._deepens or "prover" not in self._members
        if now[0] != then[0] and (was_full or self._shares["restarts_prover"]):
            self._start_prover(scheduler)

    def _start_prover(self, scheduler: Scheduler, deepens: bool = False) -> None:
        scheduler.remove(self._members.pop("prover", None))
        prover = _prover(self._level, self._objective, self._config, self.pool.best, deepens)
        self._best_at_start, self._deepens = self.pool.best, deepens
        self._join(scheduler, "prover", prover)

    def _join(self, scheduler: Scheduler, name: str, search: AnySearch) -> None:
        if share := self._shares.get(name, 1):
            self._members[name] = search
            scheduler.add(search, share)
