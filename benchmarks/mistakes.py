"""Time `sokoban test`, with default settings, on each mistake in tests/tester/solvers.py.

python -m benchmarks.mistakes [NAME...]
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import sokoban
from tests.process import COMMAND, ROOT
from tests.tester.solvers import MISTAKES


def row(name, folder):
    (folder / "solver.py").write_text(MISTAKES[name].source())
    started = perf_counter()
    command, environment = [*COMMAND, "test", "--json", "solver.py"], {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True)
    result = json.loads(done.stdout)
    seconds = perf_counter() - started
    levels = list(sokoban.load(folder / result["input_file"])) if result["input"] else []
    boxes = max((len(level.boxes) for level in levels), default=0)
    cells = max((len(level.tiles) for level in levels), default=0)
    return f"| {name} | {result['verdict']} | {seconds:.1f} | {len(levels)} | {boxes} | {cells} |"


if __name__ == "__main__":
    print("| Mistake | Verdict | Seconds | Cases | Boxes | Cells |\n|---|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        for name in sys.argv[1:] or MISTAKES:
            print(row(name, Path(folder)), flush=True)
