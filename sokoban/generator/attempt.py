"""One try at a level. Its board depends on the request, the try's number and proven values alone.

The exceptions are `hard` and `edge`, which go by what the solver does. A try that is too hard to
prove has no board. That goes by counted work and bytes, never by the clock, so that a run repeats.
"""

from __future__ import annotations

from functools import partial
from math import inf
from time import perf_counter
from typing import NamedTuple

from sokoban._limits import Limits
from sokoban._path import walk_in_pieces
from sokoban.generator.difficulty import count_detours, difficulty_of
from sokoban.generator.edge_cases import KINDS, EdgeCases
from sokoban.generator.generated import (
    GeneratedLevel,
    fingerprint,
    generated_level,
    split_of,
    with_title,
)
from sokoban.generator.hardness import Hardness, hardness_of
from sokoban.generator.mutation import Mutator
from sokoban.generator.request import Request, aims
from sokoban.generator.reverse_play.levels import reverse_play
from sokoban.generator.rng import RandomGenerator
from sokoban.level import Level, trusted_level
from sokoban.moves import MEASURES
from sokoban.result import Objective, Result, Status
from sokoban.solver import solve_within

_MOVE_EXCESS, _PUSH_EXCESS = 65, 25  # By how many percent a long scramble exceeds the optimum.
_CLIMBERS = 32  # One try in so many may start out of bounds, and change until it is within them.
_CLIMB_PATIENCE = 200  # The mutants in a row that may bring it no nearer.
_SPREAD_SLACK = 5  # One exact length is rare, so every try of a spread may climb this far.
_BITS_A_TURN = 32  # The tries for one turn of a spread are numbered within these.
_EDGE_NODES = 20_000  # An edge case is not meant to be hard.
_NODES_AN_EFFORT = 1000
_SETUP_NODES = 100  # What a mutant is charged, apart from its search.
_MAX_GROWTH = 20  # A mutant's search may be this many times as long as its parent's.
# What a proof gets for each second of its limit. Proofs do 0.4 to 1.1 billion, and one that would
# have ended within the limit should not be given up.
_WORK_A_SECOND = 1_500_000_000


class Attempt(NamedTuple):
    """What came of a try. One that failed has no `level`. An edge case's title is its kind.

    Attributes:
        status: For the workers. They repeat a "time-limit" with no limit, and a "memory-limit"
            with all of the memory, which may also save a proof that ran out of work.
        limit_met: The option that ended a proof or, if there is a `level`, the breeding.
        unmet: The length of a spread for which no level was found, in words.
    """

    status: Status = "solved"
    level: GeneratedLevel | None = None
    fingerprint: int = 0
    limit_met: str | None = None
    unmet: str = ""


def attempt(request: Request, seconds: float, number: int, limits: Limits) -> Attempt:
    """Make try `number`, with `seconds` for each proof and for the breeding.

    The time in `limits` is what the workers allow the whole try. Spare threads go unused, so that
    the solution's text repeats too.
    """
    maker = _Maker(request.narrowed(number) if request.spread else request, seconds, limits)
    try:
        level = maker.make_for_length(number) if request.spread else maker.make(number)
    except _LimitError as error:
        return Attempt(error.args[0], limit_met=error.args[1])
    if request.spread and not level:
        measure = request.spread_measure
        return Attempt(unmet=f"{getattr(maker.request, measure).most:,} {measure}")
    return Attempt("solved", level, fingerprint(level) if level else 0, maker.limit_met)


class _LimitError(Exception):
    """Ends a try. Its arguments are the try's `status` and `limit_met`."""


class _Maker:
    """The steps of one try: scramble, prove, climb into the bounds, and breed."""

    def __init__(self, request: Request, seconds: float, limits: Limits) -> None:
        self.request = request
        self._seconds = seconds
        self._limits = limits
        self._deadline = perf_counter() + limits.time_limit
        self._breeding_ends = inf
        self._spent = 0  # In nodes.
        self.limit_met: str | None = None

    def make_for_length(self, turn: int) -> GeneratedLevel | None:
        """Try until there is a level, so that rare lengths get as many as common ones."""
        for number in range(self.request.max_tries):
            self._poll()
            if level := self.make(turn << _BITS_A_TURN | number):
                return level
        return None

    def make(self, number: int) -> GeneratedLevel | None:
        request = self.request
        if request.edge:
            return self._edge_case(number)
        seed, moves, pushes = request.seed, request.moves, request.pushes
        detours = request.aimed_detours
        rows, cols, boxes = request.sizes.only or request.sizes.draw(self._rng(number))
        floor = request.least_pushes
        stops = aims(moves, _MOVE_EXCESS, 2 * floor - 1), aims(pushes, _PUSH_EXCESS, floor)
        draft = reverse_play(
            rows, cols, boxes, request.style, seed, number, *stops, request.max_on_target, detours
        )
        if draft is None:
            return None
        tiles, pulls, length = draft
        level = trusted_level(tiles, cols)
        is_climber = (number + 1) % _CLIMBERS == 0
        slack = request.slack if is_climber else _SPREAD_SLACK * request.spread
        # The reversed pulls are a solution, which proves that the optimum is no longer.
        shortfall = moves.shortfall(length) + pushes.shortfall(len(pulls))
        if request.difficulty.least:
            shortfall += request.difficulty.shortfall(difficulty_of(level, length))
        if shortfall + self._lack(level, len(pulls)) > slack:
            return None
        if not slack and not self._is_in_split(level):
            return None
        if request.is_bounded or request.optimal:
            made = self._prove(level, slack)
        else:
            made = generated_level(level, self._walk(level, pulls))
        if made and slack:
            made = self._climb(made, Mutator(seed, 2 * number))
        if made and request.hard:
            made = self._breed(made, Mutator(seed, 2 * number + 1), request.hard)
        return made

    def _edge_case(self, number: int) -> GeneratedLevel | None:
        request, kind = self.request, list(KINDS)[number % len(KINDS)]
        solve = partial(self._solve, goal=None, node_limit=_EDGE_NODES)
        found = EdgeCases(request.sizes, request.style, self._rng(number), solve).make(kind)
        if found is None or not self._is_in_split(found):
            return None
        made = self._prove(found) if request.optimal else found
        return made and with_title(made, kind)

    def _rng(self, number: int) -> RandomGenerator:
        """Return a stream that no `Mutator` of any try shares."""
        return RandomGenerator(self.request.seed ^ 1, number)

    def _walk(self, level: Level, pushes: list[int]) -> str:
        """Return the moves, with calls to `progress`: a large board's walk takes seconds."""
        moves = ""
        for piece in walk_in_pieces(level, pushes):
            if moves:
                self._poll()
            moves += piece
        return moves

    def _is_in_split(self, level: Level) -> bool:
        return self.request.split is None or split_of(level) == self.request.split

    def _lack(self, level: Level, pushes: int | None = None) -> int:
        """Return the boxes too many on targets, and the detours too few in these pushes."""
        most, least = self.request.max_on_target, self.request.min_detours
        lack = 0 if most is None else max(0, level.tiles.count("*") - most)
        return lack + max(0, least - count_detours(level, pushes)) if least and pushes else lack

    def _miss(self, level: Level, moves: int | None, pushes: int | None) -> int:
        """Return how far a level is from the request, by what has been proved so far."""
        request = self.request
        miss = request.moves.miss(moves) + request.pushes.miss(pushes) + self._lack(level, pushes)
        if moves and request.difficulty:
            miss += request.difficulty.miss(difficulty_of(level, moves))
        return miss

    def _prove(self, level: Level, slack: int = 0) -> GeneratedLevel | None:
        """Solve for each measure asked about. Return None if no solution is within the slack."""
        request = self.request
        needs_moves = bool(request.moves or request.difficulty)
        objective: Objective = request.optimal or ("moves" if needs_moves else "pushes")
        solutions: dict[str, str] = {}
        fewest: dict[str, int] = {}
        measure: Objective
        needs_pushes = request.pushes or request.min_detours is not None
        for measure, is_needed in (("pushes", needs_pushes), ("moves", needs_moves)):
            goal = objective if objective.startswith(measure) else measure
            if is_needed or goal == objective:
                result = self._solve(level, goal)
                if result.solution is None:
                    return None
                solutions[goal], fewest[measure] = result.solution, getattr(result, measure)
                if self._miss(level, fewest.get("moves"), fewest.get("pushes")) > slack:
                    return None
        return generated_level(level, solutions[objective], objective, *map(fewest.get, MEASURES))

    def _climb(self, level: GeneratedLevel, mutator: Mutator) -> GeneratedLevel | None:
        """Keep each mutant that is no further from the bounds. Few scrambles are long enough."""
        miss, patience = self._miss(level, level.fewest_moves, level.fewest_pushes), _CLIMB_PATIENCE
        while miss and patience:
            patience -= 1
            is_near = self.request.spread and self.request.moves and miss <= _SPREAD_SLACK
            mutant = mutator.restart(level) if is_near and patience % 2 else mutator.mutant(level)
            if mutant and (found := self._prove(mutant, miss)):
                if (new_miss := self._miss(found, found.fewest_moves, found.fewest_pushes)) < miss:
                    patience = _CLIMB_PATIENCE
                level, miss = found, new_miss
        return level if not miss and self._is_in_split(level) else None

    def _breed(self, level: GeneratedLevel, mutator: Mutator, effort: int) -> GeneratedLevel:
        """Keep each mutant that is no easier, until the effort or the time is spent."""
        request = self.request
        budget = self._spent + effort * _NODES_AN_EFFORT
        self._breeding_ends = perf_counter() + self._seconds
        kept = self._solve(level, None, budget)
        hardness = start = self._measure(level, kept, budget)
        while self._spent < budget and perf_counter() < self._breeding_ends:
            self._spent += _SETUP_NODES
            mutant = mutator.mutant(level)
            if mutant is None or self._lack(mutant) or not self._is_in_split(mutant):
                continue
            node_limit = _MAX_GROWTH * (max(kept.nodes, hardness.spent) + _SETUP_NODES)
            trial = self._solve(mutant, None, node_limit)
            if trial.solution is None:
                continue
            measured = self._measure(mutant, trial, node_limit)
            if not measured.is_as_hard(hardness, start):
                continue
            found = (
                self._prove(mutant)
                if request.is_bounded
                else generated_level(mutant, trial.solution)
            )
            if found:
                level, kept, hardness = found, trial, measured
        if perf_counter() >= self._breeding_ends:
            self.limit_met = "time_limit"
        self._breeding_ends = inf
        return self._prove(level) or level if request.optimal and not level.optimal else level

    def _measure(self, level: Level, solved: Result, node_limit: float) -> Hardness:
        hardness = hardness_of(level, solved, self.request.against, self._within(node_limit))
        self._poll()
        self._spent += hardness.spent
        return hardness

    def _within(self, node_limit: float, work_limit: float = inf) -> Limits:
        seconds = max(0, min(self._deadline, self._breeding_ends) - perf_counter())
        return self._limits.replace(
            time_limit=seconds, node_limit=node_limit, work_limit=work_limit, threads=1
        )

    def _solve(self, level: Level, goal: Objective | None, node_limit: float = inf) -> Result:
        """Search within all of the try's limits. Those of breeding only leave it unsolved."""
        self._poll()  # A quick search never reports, and one try may make thousands.
        limits = self._within(node_limit, self._seconds * _WORK_A_SECOND if goal else inf)
        result = solve_within(level, limits, optimal=goal)
        if result.status == "memory-limit":
            raise _LimitError("memory-limit", "memory_limit")
        if result.status == "time-limit":
            self._poll()
            if goal and perf_counter() < self._breeding_ends:  # Then it ran out of work.
                raise _LimitError("memory-limit", "time_limit")
        self._spent += result.nodes
        return result

    def _poll(self) -> None:
        self._limits.report(0)
        if perf_counter() >= self._deadline:
            raise _LimitError("time-limit", None)
