"""Time every feature through the API and the command line, at a usual size and ten times it.

    python benchmarks/overview.py [--seed N]

Each figure is one fresh process on one job. An API time leaves out start-up and the reading of
its input; a command's is the whole process. Memory is the process's peak, which
starts from this script's own size. It needs the `env` extra.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SOKOBAN = [sys.executable, "-m", "sokoban"]

API_PROGRAM = """
import sokoban, sokoban.render, time
{imports}
levels = sokoban.load("levels")
solutions = [entry.solutions[0] for entry in levels.entries if entry.solutions]
[getattr(sokoban, name) for name in sokoban.__all__]  # Each is imported on first use.
started = time.perf_counter()
{api}
print(time.perf_counter() - started)
"""
# Every other answer stops halfway.
WRITE_ANSWERS = """
import sokoban
games = [entry.solutions[0] for entry in sokoban.load("levels").entries]
games = [moves[: len(moves) // (1 + number % 2)] for number, moves in enumerate(games)]
print(*games, sep="\\n", file=open("answers", "w"))
"""
STEPS = """
envs = gymnasium.make_vec("sokoban/Sokoban-v0", len(levels), levels=levels, oracle={})
envs.reset(seed=0)
for _ in range(1000): envs.step(envs.action_space.sample())
"""


class Feature(NamedTuple):
    name: str
    input: str
    orders: tuple[str, str]  # Options of `sokoban generate`, for each size.
    api: str | None
    command: str | None
    imports: str = ""  # What the API's time leaves out.


def many(count, rows=10, boxes=4, to="sok"):
    shape = f"--rows {rows} --cols {rows} --boxes {boxes} --to {to}"
    return f"{shape} --count {count}", f"{shape} --count {10 * count}"


def one(rows, boxes, more_boxes):
    larger = round(rows * 10**0.5)
    return (
        f"--rows {rows} --cols {rows} --boxes {boxes} --to sok",
        f"--rows {larger} --cols {larger} --boxes {more_boxes} --to sok",
    )


GYMNASIUM = "import gymnasium, sokoban.env"
PAIRS = "for level, moves in zip(levels, solutions):"
FEATURES = [
    Feature("judge", "100 16x16, 5 boxes", many(100, 16, 5, "judge"), None, "levels"),
    Feature("load", "10,000 levels", many(10_000, to="xsb"), "sokoban.load('levels')", None),
    Feature("convert", "10,000 levels", many(10_000, to="xsb"), None, "convert levels --to slc"),
    Feature("check", "1,000 levels", many(1000), f"{PAIRS} level.apply(moves)", "check levels"),
    Feature(
        "diagnose", "1,000 answers, half unfinished", many(1000), None, "check levels answers -v"
    ),
    Feature("grade", "30 files of 100 answers", many(100), None, "check levels" + 30 * " answers"),
    Feature(
        "score",
        "1,000 replies",
        many(1000),
        "for level, reply in zip(levels, open('answers')): sokoban.score(level, reply)",
        "check levels answers --answers-format replies --json",
    ),
    Feature(
        "test",
        "100 16x16, 5 boxes",
        many(100, 16, 5),
        None,
        "test --tests levels -- PYTHON -m sokoban",
    ),
    Feature(
        "show a PNG",
        "32x32, 20 boxes",
        one(32, 20, 200),
        "sokoban.render.to_png(levels[0])",
        "show levels --still --output level.png",
        "import PIL.Image",
    ),
    Feature(
        "show a page",
        "32x32, 20 boxes",
        one(32, 20, 200),
        "sokoban.render.to_html(levels[0], solutions[0])",
        "show levels --output replay.html",
    ),
    Feature(
        "solve",
        "1,000 levels",
        many(1000),
        "for level in levels: sokoban.solve(level)",
        "solve levels --json --jobs 1",
    ),
    Feature(
        "solve, many boxes",
        "100 16x16, 12 boxes",
        many(100, 16, 12),
        "for level in levels: sokoban.solve(level)",
        "solve levels --json --jobs 1",
    ),
    Feature(
        "optimal",
        "1,000 levels",
        many(1000),
        "for level in levels: sokoban.solve(level, optimal='moves')",
        "solve levels --optimal moves --json --jobs 1",
    ),
    Feature("table", "100 levels", many(100), "for level in levels: sokoban.Table(level)", None),
    Feature(
        "sample",
        "100 levels, 1,000 each",
        many(100),
        "for level in levels: sokoban.Table(level).sample(1000)",
        None,
        "import numpy",
    ),
    Feature("env", "100 games, 1,000 steps", many(100), STEPS.format(False), None, GYMNASIUM),
    Feature("oracle", "100 games, 1,000 steps", many(100), STEPS.format(True), None, GYMNASIUM),
    Feature("hint", "10x10, 4 boxes", one(10, 4, 4), "sokoban.hint(levels[0])", "hint levels"),
    Feature(
        "generate",
        "1,000 levels",
        many(1000),
        "list(sokoban.generate(rows=10, cols=10, boxes=4, count=len(levels), min_moves=30))",
        "generate {order} --min-moves 30 --jobs 1",
    ),
    Feature(
        "edge cases",
        "100 16x16, 5 boxes",
        many(100, 16, 5),
        "list(sokoban.generate(rows=16, cols=16, boxes=5, count=len(levels), edge=True))",
        "generate {order} --edge --jobs 1",
    ),
    Feature(
        "improve",
        "100 levels",
        many(100),
        f"{PAIRS} sokoban.improve(level, moves)",
        "improve levels --jobs 1",
    ),
]


def run(words, folder, status=0):
    """Return a process's seconds, its peak megabytes and the file that holds its output."""
    output = folder / "output"
    with output.open("wb") as stream:
        started = time.perf_counter()
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        process = subprocess.Popen(words, stdout=stream, cwd=folder, env=environment)
        _, ending, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ending)
    if process.returncode != status:
        raise subprocess.CalledProcessError(process.returncode, words)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - started, peak_bytes / 1e6, output


def measure(feature, order):
    """Return the table's cells for the API and for the command."""
    cells = ["", ""]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run([*SOKOBAN, "generate", *order.split(), "--output", "levels"], folder)
        has_answers = "answers" in (feature.command or "")
        if has_answers:
            run([sys.executable, "-c", WRITE_ANSWERS], folder)
        if feature.api:
            program = API_PROGRAM.format(imports=feature.imports, api=feature.api)
            _, peak, output = run([sys.executable, "-c", program], folder)
            cells[0] = describe(float(output.read_text()), peak)
        if feature.command:
            words = feature.command.format(order=order).split()
            words = [sys.executable if word == "PYTHON" else word for word in words]
            cells[1] = describe(*run([*SOKOBAN, *words], folder, status=int(has_answers))[:2])
    return cells


def describe(seconds, megabytes):
    return f"{1000 * seconds:,.{1 if seconds < 0.01 else 0}f} ms, {megabytes:.0f} MB"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=0, help="for the levels")
    seed = parser.parse_args().seed
    print("| Feature | Usual input | API | API, ten times | Command | Command, ten times |")
    print("|---" * 6 + "|")
    for feature in FEATURES:
        usual, tenfold = (measure(feature, f"{order} --seed {seed}") for order in feature.orders)
        cells = [feature.name, feature.input, usual[0], tenfold[0], usual[1], tenfold[1]]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
