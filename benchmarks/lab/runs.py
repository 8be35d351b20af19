"""Runs a variant over levels on several cores, and keeps every result."""

import hashlib
import json
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

WORKER = Path(__file__).with_name("worker.py")


class Run(NamedTuple):
    limit: float
    status: str
    cost: float  # In the limit's unit.
    seconds: float
    memory: int
    moves: int
    pushes: int

    @property
    def is_settled(self):
        return self.status in ("solved", "unsolvable")


class Worker(subprocess.Popen):
    """A process that runs one build. Every solution is replayed."""

    def __init__(self, build):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        super().__init__([sys.executable, WORKER], cwd=build, **pipes)

    def run(self, level, task, limit, config):
        print(json.dumps([str(level), task, limit, config]), file=self.stdin, flush=True)
        if not (line := self.stdout.readline()):
            raise RuntimeError(f"the solver crashed on {level!r}")
        status, moves, work, seconds, memory = json.loads(line).values()
        if (moves or status == "solved") and not level.apply(moves).is_solved():
            raise RuntimeError(f"the solver gave a wrong answer to {level!r}")
        cost, pushes = work if config else seconds, sum(map(str.isupper, moves))
        return Run(limit, status, cost, seconds, memory, len(moves), pushes)


def run_all(variant, levels, task, limit, store, jobs):
    """Return a `Run` for each level. Only those that the store cannot answer for are run."""
    setup = json.dumps([variant.build.name, variant.config, task]).encode()
    keys = [hashlib.sha256(setup + str(level).encode()).hexdigest() for level in levels]
    with closing(sqlite3.connect(store / "runs.sqlite", timeout=60)) as database:
        database.execute("create table if not exists runs (key text, run text)")
        database.execute("create index if not exists by_key on runs (key)")
        runs = {key: known_run(database, key, task, limit) for key in keys}
        missing = {key: level for key, level in zip(keys, levels, strict=True) if not runs[key]}
        for key, run in new_runs(variant, missing, task, limit, jobs):
            with database:
                database.execute("insert into runs values (?, ?)", (key, json.dumps(run)))
            runs[key] = within(run, task, limit)
    return [runs[key] for key in keys]


def known_run(database, key, task, limit):
    """A search's course does not depend on its limit, so a run also answers for other limits."""
    for (text,) in database.execute("select run from runs where key = ?", (key,)):
        run = Run(*json.loads(text))
        if run.limit == limit or (
            not task.startswith("improve") and (run.is_settled or run.limit > limit)
        ):
            return within(run, task, limit)
    return None


def within(run, task, limit):
    if run.cost <= limit or task.startswith("improve"):
        return run
    memory = run.memory if run.limit == limit else 0  # That of a longer run says nothing.
    seconds = run.seconds * limit / run.cost
    return run._replace(status="time-limit", cost=limit, seconds=seconds, memory=memory)


def new_runs(variant, levels, task, limit, jobs):
    """Yield each key with its run, as they end."""

    def run(key):
        if not hasattr(local, "worker"):
            local.worker = stack.enter_context(Worker(variant.build))
        return key, local.worker.run(levels[key], task, limit, variant.config)

    local = threading.local()
    with ExitStack() as stack:
        pool = ThreadPoolExecutor(jobs)
        try:
            ended = as_completed([pool.submit(run, key) for key in levels])
            for future in tqdm(ended, variant.name, len(levels), leave=False, disable=None):
                yield future.result()
        finally:
            pool.shutdown(cancel_futures=True)


def check_proofs(results, task, titles):
    """Raise an error where two variants have proved different things."""
    proved = ["status", *(task.split("-") if task != "any" and "improve" not in task else [])]
    for title, *runs in zip(titles, *results.values(), strict=True):
        claims = {tuple(getattr(run, name) for name in proved) for run in runs if run.is_settled}
        if len(claims) > 1:
            raise RuntimeError(f"the variants disagree on {title}: {claims}")
