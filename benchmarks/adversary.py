"""Breeds judge-size levels on which `solve` is slow, and writes the slowest in judge format.

Each climb starts from the slowest of some levels of one family, and keeps every mutant that is no
quicker. Times are counted work, so the machine's load does not mislead it.
"""

import argparse
import sys
from functools import partial
from pathlib import Path
from random import Random
from time import perf_counter
from typing import NamedTuple

import sokoban
from benchmarks import families
from sokoban._limits import Limits
from sokoban.formats import writer
from sokoban.formats.entry import Entry
from sokoban.generator.mutation import Mutator
from sokoban.solver import solve_within

TIME_LIMIT = 20
SAMPLING_SECONDS = 0.4
# A climb lasts a second, and longer the slower its level gets.
SOLVES_A_CLIMB, LONGEST_CLIMB = 300, 10
SLACK = 0.97  # A mutant that is a little quicker is kept too, so that a climb crosses plateaus.


class Trial(NamedTuple):
    seconds: float
    status: str
    level: sokoban.Level


def trial(level):
    result = solve_within(level, Limits(work_limit=TIME_LIMIT * 1e9))
    return Trial(result.work / 1e9, result.status, level)


def climb(family, status, random):
    """Return the slowest trial with this status, or with no verdict, that the climb found."""
    started, best = perf_counter(), Trial(0, status, None)
    mutator = Mutator(random.getrandbits(64), 0)
    while perf_counter() - started < 1 + min(SOLVES_A_CLIMB * best.seconds, LONGEST_CLIMB):
        is_sampling = best.level is None or perf_counter() - started < SAMPLING_SECONDS
        level = family(random) if is_sampling else mutator.mutant(best.level)
        if level and (found := trial(level)).status in (status, "time-limit"):
            best = found if found.seconds > SLACK * best.seconds else best
    return best


def breed(seconds, random, puzzles, given):
    """Yield all trials so far after each climb. Half go on from one of the slowest levels."""
    starts = [*families.FAMILIES]
    starts += [partial(hall, puzzles=puzzles) for hall in families.HALLS if puzzles] * 2
    results, end = list(map(trial, given)), perf_counter() + seconds
    while perf_counter() < end:
        status = random.choice(["solved", "solved", "unsolvable"])
        slowest = [one.level for one in slowest_with(status, results)]
        family = random.choice(starts)
        if slowest and random.random() < 0.5:
            family = partial(lambda level, _: level, random.choice(slowest))
        if (result := climb(family, status, random)).level:
            results.append(result)
            yield results


def slowest_with(status, trials, count=10):
    distinct = {one.level: one for one in trials if one.status == status}.values()
    return sorted(distinct, key=lambda one: -one.seconds)[:count]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", help="the file to write")
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--puzzles", help="a file of small levels to open onto halls")
    parser.add_argument("--start", help="a file of slow levels to go on from")
    arguments = parser.parse_args()
    puzzles, given = (
        list(sokoban.load(file)) if file else [] for file in (arguments.puzzles, arguments.start)
    )
    for trials in breed(60 * arguments.minutes, Random(arguments.seed), puzzles, given):
        kept = [slowest_with(status, trials) for status in ("time-limit", "unsolvable", "solved")]
        entries = [Entry(one.level) for some in kept for one in some]
        Path(arguments.output).write_text("".join(writer.write(entries, "judge")))
        worst = ", ".join(f"{some[0].status} {some[0].seconds:.3f} s" for some in kept if some)
        print(f"the slowest of {len(trials)}: {worst}", file=sys.stderr)


if __name__ == "__main__":
    main()
