"""`generate`: the new levels among a request's numbered tries, in order."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from hashlib import blake2b
from operator import index
from os import PathLike
from warnings import warn

from sokoban._limits import USUAL_MEMORY_LIMIT, Limits
from sokoban.errors import SokobanError, SokobanWarning
from sokoban.generator.attempt import Attempt, attempt
from sokoban.generator.generated import GeneratedLevel, Split, fingerprint, with_title
from sokoban.generator.hardness import Opponent
from sokoban.generator.request import Bounds, Request, Style, check_least
from sokoban.generator.sizes import Sizes, Span
from sokoban.level import Level
from sokoban.parallel.batch import map_in_order
from sokoban.result import Objective

DEFAULT_STYLE: Style = "narrow"
DEFAULT_MAX_TRIES = 10_000
MAX_SKIPS = 20


class GenerationError(SokobanError):
    """The generator stopped short: the `cause`, and the `option` that would let it go on."""

    def __init__(self, cause: str, option: str) -> None:
        super().__init__(cause, option)
        self.cause = cause
        self.option = option

    def __str__(self) -> str:
        return f"{self.cause}: ease the request, or raise {self.option}"


def generate(
    *,
    rows: Span,
    cols: Span,
    boxes: Span,
    max_cells: int | None = None,
    count: int | None = None,
    seed: int = 0,
    style: Style = DEFAULT_STYLE,
    min_moves: int | None = None,
    max_moves: int | None = None,
    min_pushes: int | None = None,
    max_pushes: int | None = None,
    spread: bool = False,
    min_difficulty: int | None = None,
    max_difficulty: int | None = None,
    min_detours: int | None = None,
    max_on_target: int | None = None,
    optimal: Objective | None = None,
    split: Split | None = None,
    exclude: Iterable[Level] = (),
    edge: bool = False,
    hard: int | None = None,
    against: Opponent = "plain",
    max_tries: int = DEFAULT_MAX_TRIES,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    jobs: int | None = 1,
    progress: Callable[[int], object] | None = None,
) -> Generator[GeneratedLevel]:
    """Yield distinct, solvable levels, each with its solution. The same arguments give the same.

    A request that is plainly impossible raises `InputError` at once. The iterator raises
    `GenerationError` if `max_tries` in a row give no new level. A try that is too hard to prove
    is skipped with a `SokobanWarning`, up to `MAX_SKIPS` times between two levels.

    Args:
        rows: The height, with the outer wall. Likewise `cols`. These and `boxes` are each a
            number, or a pair of the least and the most.
        max_cells: The most that rows times columns may be.
        count: How many levels. The default is no end.
        min_moves: With the next three, bounds on the proven optimum.
        spread: Give every length as often, between the bounds on moves if both are given, and
            else between those on pushes.
        min_difficulty: With the next, bounds on the difficulty that `inspect` gives.
        min_detours: The fewest pushes exceed the Manhattan matching by at least twice this.
        max_on_target: The most boxes that may start on targets.
        optimal: The objective to prove each solution best for. With bounds, the default is
            "moves" if those or the difficulty are bounded, and else "pushes".
        split: Keep to one of three sets that share no room, whatever their seeds.
        exclude: Levels to keep out, with their rotations and mirror images.
        edge: Make edge cases, of each kind in turn. A level's title names its kind.
        hard: Breed each level to be slow to solve, searching this many thousand positions.
        against: For whom: "plain" is both BFS and greedy search, and "auto" is `solve`.
        time_limit: Seconds for breeding a level, and for each proof. A proof's are counted as
            work, so that the run repeats, and last longer on a slow machine.
        memory_limit: Bytes for all the searches together.
        jobs: How many tries to make at a time. None is the usable cores.
        progress: Called while a level is slow to come, with the nodes of the search under way,
            or 0. It may raise, to end the run.
    """
    moves, pushes = Bounds(min_moves, max_moves), Bounds(min_pushes, max_pushes)
    sizes = Sizes(rows, cols, boxes, max_cells)
    digest = blake2b(f"{index(seed):x}".encode(), digest_size=8).digest()
    stream = int.from_bytes(digest, "big")
    request = Request(
        sizes,
        style,
        stream,
        moves,
        pushes,
        Bounds(min_difficulty, max_difficulty),
        optimal,
        split,
        hard,
        against,
        edge,
        min_detours,
        max_on_target,
        spread,
        max_tries,
    )
    request.check()
    check_least(0, count=count)
    check_least(1, jobs=jobs)
    limits = Limits(time_limit, memory_limit, progress)
    if isinstance(exclude, str | PathLike):
        raise TypeError("exclude takes levels, such as those of sokoban.stream(path)")
    seen = set(map(fingerprint, exclude))
    make = partial(attempt, request, limits.time_limit)
    attempts = map_in_order(make, itertools.count(), limits.replace(time_limit=None), jobs)

    def levels() -> Generator[GeneratedLevel]:
        with closing(attempts):
            for number in itertools.count(1) if count is None else range(1, count + 1):
                level = _next_new(attempts, seen, max_tries, limits)
                yield with_title(level, f"{number}: {level.title}" if level.title else str(number))

    return levels()


def _next_new(
    attempts: Iterator[Attempt], seen: set[int], max_tries: int, limits: Limits
) -> GeneratedLevel:
    # What a small machine cannot hold must not change the boards that a request gives.
    is_small_machine = limits.memory_limit is None and limits.memory < USUAL_MEMORY_LIMIT
    skips = 0
    for _ in range(max_tries):
        _, level, key, limit_met, unmet = next(attempts)
        if unmet:
            raise GenerationError(f"none of {unmet} found in {max_tries:,} tries", "max_tries")
        if level and key not in seen:
            if limit_met:
                _warn("the time limit cut a level's breeding short, so it may not repeat")
            seen.add(key)
            return level
        if limit_met and not level:
            limit = limit_met.replace("_", " ")
            if is_small_machine and limit_met == "memory_limit":
                raise GenerationError("a search filled this machine's memory", limit_met)
            if (skips := skips + 1) > MAX_SKIPS:
                raise GenerationError(f"{skips} candidates met the {limit}", limit_met)
            _warn(f"skipped a candidate that is too hard to prove within the {limit}")
        limits.report(0)
    raise GenerationError(f"none found in {max_tries:,} tries", "max_tries")


def _warn(message: str) -> None:
    warn(message, SokobanWarning, stacklevel=4)  # At the line that asks for the next level.
