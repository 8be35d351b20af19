"""A variant of the solver: a build, and changes to its configuration."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sokoban._search.config import CONFIG

ROOT = Path(__file__).parents[2]
SEARCH_SOURCES = (
    "_core.pyx",
    "_engine",
    "_search",
    "_*.py",
    "improver.py",
    "level.py",
    "moves.py",
    "solver.py",
)

MEMBERS = {name for kind in CONFIG["satisficing"].values() for name in kind if " " not in name}

# Each takes one part away. In a path, `*` stands for any key.
ABLATIONS = {
    **{f"no-{name}": f"satisficing.*.{name}*.share=0" for name in sorted(MEMBERS - {"at_most"})},
    **{f"no-{member}": f"optimal.*.*.{member}=0" for member in ("relaxed", "restarts")},
    "no-vicinity": "optimal.*.*.vicinity=0 + vicinity.trial_passes=0",
    "no-wavefront": "wavefront.most_tiles=0",
    "no-axes": "wavefront.open_percent=101",
    "no-partitioning": "push.ascent_iterations=0",
    "no-penalties": "push.*_penalty=0",
    "no-partial-expansion": "push.least_deferred=100000",
    "no-freeze": "push.freeze=false",
    "no-pi-corrals": "*.pi_corrals=false",
    "no-pattern-database": "push.pattern_size=0",
    "no-triples": "push.pattern_size=2",
    "no-bipartite": "fess.bipartite=false",
    "no-corrals": "fess.corrals=false",
    "no-adoption": "fess.adoption=false",
    "no-goal-fronts": "fess.shares.*goal?.*=0",
    "no-rescatter": "fess.shares.rescatter?.*=0",
    "no-pack-fronts": "fess.shares.to pack*.*=0",
    "no-side-packing": "fess.shares.c* pack>.*=0 + fess.shares.unpack>.*=0",
    "no-packing": "fess.shares.unpack*.*=0",
    "no-macro-merging": "fess.merging_passes=0",
    "no-merging": "shortening.merging=false",
    "no-interleaving": "shortening.most_width=0",
    "no-cuts": "relaxed.cut_radii=[]",
    "no-realization": "relaxed.realization_tries=0",
}


class Variant(NamedTuple):
    name: str
    build: Path
    config: dict | None  # None is the build's own.


def variant_of(name, store, by_clock):
    """Read parts joined by `+`: `default`, an ablation, `@COMMIT`, or `PATH=JSON`."""
    parts = "+".join(ABLATIONS.get(part.strip(), part) for part in name.split("+")).split("+")
    parts = [part.strip() for part in parts if part.strip() != "default"]
    commits = [part[1:] for part in parts if part.startswith("@")]
    changes = [part for part in parts if not part.startswith("@")]
    build = commit_build(commits[-1], store) if commits else tree_build(store)
    if by_clock and changes:
        raise ValueError(f"{name}: a limit by the clock takes no change of configuration")
    config = None if by_clock else config_of(build)
    for change in changes:
        pattern, is_setting, value = change.partition("=")
        if not is_setting or not (paths := places(config, pattern.split("."))):
            raise ValueError(f"{change!r} is neither an ablation nor a setting of config.py")
        for *parents, key in paths:
            look_up(config, parents)[key] = json.loads(value)
    return Variant(name, build, config)


def places(config, pattern):
    """Return each path in the configuration that fits a pattern, which is a list of globs."""
    if not pattern:
        return [()]
    if not isinstance(config, dict | list):
        return []
    keys = config if isinstance(config, dict) else range(len(config))
    keys = [key for key in keys if fnmatchcase(str(key), str(pattern[0]))]
    return [(key, *rest) for key in keys for rest in places(config[key], pattern[1:])]


def look_up(config, path):
    return look_up(config[path[0]], path[1:]) if path else config


def config_of(build):
    script = "import json, sokoban._search.config as c; print(json.dumps(c.CONFIG))"
    done = subprocess.run([sys.executable, "-c", script], cwd=build, capture_output=True)
    if done.returncode:
        raise ValueError("that commit has no configuration and counts no work: use --clock")
    return json.loads(done.stdout)


def tree_build(store):
    """Copy the package as it is built now, so that work on it can go on during a run."""
    from tests.conftest import pytest_sessionstart

    pytest_sessionstart()  # It refuses a stale build.
    digest = hashlib.sha256()
    for source in sorted(path for name in SEARCH_SOURCES for path in (ROOT / "sokoban").glob(name)):
        for file in sorted(source.rglob("*")) or [source]:
            digest.update(file.read_bytes() if file.suffix in (".py", ".pyx", ".pxd") else b"")
    return built(
        store / digest.hexdigest()[:16],
        lambda folder: shutil.copytree(ROOT / "sokoban", folder / "sokoban"),
    )


def commit_build(commit, store):
    def compile_in(folder):
        subprocess.run(["git", "clone", "-qn", ROOT, folder], check=True)
        subprocess.run(["git", "checkout", "-q", full], cwd=folder, check=True)
        subprocess.run(
            [sys.executable, "setup.py", "-q", "build_ext", "-i"], cwd=folder, check=True
        )

    full = subprocess.check_output(
        ["git", "rev-parse", "--verify", commit], cwd=ROOT, text=True
    ).strip()
    return built(store / full, compile_in)


def built(folder, make):
    """A build appears whole or not at all."""
    if not folder.exists():
        with TemporaryDirectory(dir=folder.parent) as scratch:
            make(Path(scratch, "build"))
            os.rename(Path(scratch, "build"), folder)
    return folder
