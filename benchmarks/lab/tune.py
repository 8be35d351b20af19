"""Tunes numbers of config.py by simultaneous perturbation (SPSA), and prints the result.

Each step multiplies or divides every number by the same factor, at random, and runs one level both
with that change and with its opposite. All the numbers then move a little toward the quicker of the
two. Signs and zeros stay. The state is saved after each step, so a run goes on where it stopped.

Example: python -m benchmarks.lab.tune state.json hard.xsb --setting fess.shares --steps 5000
"""

import argparse
import copy
import json
import math
import random
from pathlib import Path

from tqdm import trange

import sokoban
from benchmarks.lab.runs import Worker
from benchmarks.lab.variants import ROOT, look_up, places, variant_of
from sokoban._search.fess.settings import column_for

PERTURBATION = 0.6  # Of a number's logarithm.
FIRST_RATE = 0.012  # It falls to zero by the last step, which settles the noise.
NEGLIGIBLE = 0.05  # Of the limit. Less work than this is hardly better.
MISS = 2  # A miss costs so many times the limit.
OTHER_KINDS = 0.4  # How far the shares of the other kinds of level follow that of the level's own.


def numbers_in(config, settings):
    """Return the path of each number that is in or below the settings."""
    paths = [path for setting in settings for path in places(config, setting.split("."))]
    for path in paths:
        paths += places(config, [*path, "*"])
    values = {path: look_up(config, path) for path in paths}
    return {path: value for path, value in values.items() if value and type(value) in (int, float)}


def scaled(config, numbers, logarithms):
    config = copy.deepcopy(config)
    for (path, value), logarithm in zip(numbers.items(), logarithms, strict=True):
        value *= math.exp(logarithm)
        digits = 2 if {"share", "shares"} & {*path} else None  # The rest are integers.
        look_up(config, path[:-1])[path[-1]] = round(value, digits)
    return config


def loss(run):
    return math.log(NEGLIGIBLE + (min(run.cost / run.limit, 1) if run.is_settled else MISS))


def step(state, worker, config, numbers, levels, limit, rate):
    """A level that tells the two sides apart no better than a tie is drawn less often."""
    chance = random.Random(state["steps"])
    [number] = chance.choices(range(len(levels)), [1 / (1 + ties) ** 2 for ties in state["ties"]])
    column, config["seed"] = column_for(levels[number], config), state["steps"]
    rows = [path[:-1] if "shares" in path else path for path in numbers]
    signs = {row: chance.choice((-1, 1)) for row in rows}
    losses = []
    for side in (PERTURBATION, -PERTURBATION):
        moved = zip(state["logarithms"], rows, strict=True)
        tried = scaled(config, numbers, [now + side * signs[row] for now, row in moved])
        losses.append(loss(worker.run(levels[number], "any", limit, tried)))
    gain = losses[1] - losses[0]
    for index, (path, row) in enumerate(zip(numbers, rows, strict=True)):
        part = OTHER_KINDS if path != row and path[-1] != column else 1
        state["logarithms"][index] += rate * part * gain * signs[row]
    is_tie = gain == 0 or max(losses) < math.log(2 * NEGLIGIBLE)
    state["ties"][number] = state["ties"][number] + 1 if is_tie else 0
    state["steps"] += 1


def main(words=None):
    parser = argparse.ArgumentParser(
        "python -m benchmarks.lab.tune",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("state", type=Path, help="the JSON file that keeps the progress")
    add("files", nargs="+", type=Path, help="levels that take about the limit")
    add("--setting", action="append", required=True, help="a path in config.py; may be repeated")
    add("--steps", type=int, default=5000)
    add("--limit", type=float, default=0.7, help="for each run, in billions of units of work")
    add("--store", type=Path, default=ROOT / ".lab", help="the folder for builds")
    arguments = parser.parse_args(words)
    arguments.store.mkdir(parents=True, exist_ok=True)
    levels = [level for file in arguments.files for level in sokoban.load(file)]
    _, build, config = variant_of("default", arguments.store.resolve(), by_clock=False)
    numbers = numbers_in(config, arguments.setting)
    state = {"steps": 0, "logarithms": [0] * len(numbers), "ties": [0] * len(levels)}
    if arguments.state.exists():
        state = json.loads(arguments.state.read_text())
    with Worker(build) as worker:
        for number in trange(state["steps"], arguments.steps, disable=None):
            rate = FIRST_RATE * (1 - number / arguments.steps)
            step(state, worker, config, numbers, levels, arguments.limit, rate)
            arguments.state.write_text(json.dumps(state))
    tuned = scaled(config, numbers, state["logarithms"])
    for row in dict.fromkeys(path[:3] for path in numbers):
        print(".".join(row), json.dumps(look_up(tuned, row)), sep="=")


if __name__ == "__main__":
    main()
