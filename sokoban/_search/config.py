"""Which searches run on a level, in what shares, and with what weights and thresholds.

A run can be given another `CONFIG`, as `benchmarks/lab` does. Times are in work, whose unit is
about a nanosecond. A table of kinds of level is read from the top: the first kind applies whose
`at_most` the level keeps to. Members divide the work in proportion to their shares, and one with a
share of 0 does not run.

The numbers of FESS are rounded from this command, on about 650 hard classic levels:

    python -m benchmarks.lab.tune state.json hard.xsb --steps 6000 --limit 0.4 \\
        --setting fess.shares --setting fess.weights --setting fess.delay --setting fess.jitter \\
        --setting fess.first_round --setting fess.batch_size --setting 'fess.*_stops'
"""

from __future__ import annotations

from sokoban._limits import JUDGE_BOXES, JUDGE_CELLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban._search.protocol import Config

MS, MB = 1_000_000, 1 << 20
NEVER = 1 << 62


def kind_of(kinds: Config, **features: int) -> str:
    return next(
        name
        for name, kind in kinds.items()
        if all(features[feature] <= most for feature, most in kind["at_most"].items())
    )


def _member(share: float, after: int = 0, memory: int = NEVER) -> Config:
    """It joins `after` so much of the portfolio's work, or once all the others have left.

    It leaves when it needs more than that `memory`.
    """
    return {"share": share, "after": after, "memory": memory}


# For any solution. The features are the boxes, the tiles, the live cells (where a box may stand on
# its way to a target), and the routes: boxes times floor cells.
# On the judge's size, most members leave early to save memory. If all have left, some start again,
# one at a time, and the last of them needs no more memory however long it runs.
_SMALL = {"boxes": JUDGE_BOXES, "tiles": JUDGE_CELLS}
_LAST_RESORTS = {
    name: _member(1, after=NEVER)
    for name in ("novelty again", "compact again", "abstraction again", "fess again", "deepening")
}
_SATISFICING = {
    "small and tight": {
        "at_most": _SMALL | {"live_cells": 64},
        "guided": _member(3, memory=10 * MB),
        "novelty": _member(4, after=6 * MS, memory=24 * MB),
        "fess": _member(2, after=12 * MS, memory=10 * MB),
        "abstraction": _member(1, after=12 * MS, memory=10 * MB),
        "compact": _member(2, after=40 * MS),
        "subproblems": _member(0.5, after=30 * MS, memory=4 * MB),
        **_LAST_RESORTS,
    },
    "small": {
        "at_most": _SMALL,
        "novelty": _member(6, memory=24 * MB),
        "guided": _member(1, memory=6 * MB),
        "abstraction": _member(2, after=6 * MS, memory=10 * MB),
        "fess": _member(3, after=6 * MS, memory=10 * MB),
        "compact": _member(1, after=60 * MS),
        "subproblems": _member(0.5, after=30 * MS, memory=4 * MB),
        **_LAST_RESORTS,
    },
    "few boxes": {
        "at_most": {"boxes": 5, "routes": 20_000},
        "guided": _member(1),
        "fess": _member(1, after=3 * MS),
        "subproblems": _member(1, after=30 * MS),
    },
    "cramped": {
        "at_most": {"live_cells": 46, "boxes": 12},
        "guided": _member(3),
        "fess": _member(1),
        "parts": _member(1, after=20 * MS),
    },
    "tight": {
        "at_most": {"live_cells": 64, "routes": 20_000},
        "fess": _member(3),
        "guided": _member(1),
        "parts": _member(3, after=20 * MS),
    },
    "roomy": {
        "at_most": {"boxes": 15, "routes": 20_000},
        "fess": _member(6),
        "guided": _member(1),
        "parts": _member(6, after=20 * MS),
    },
    "many boxes": {
        "at_most": {"routes": 20_000},
        "fess": _member(24),
        "guided": _member(1),
        "parts": _member(24, after=20 * MS),
        "endgames": _member(4, after=400 * MS),
    },
    "large": {
        "at_most": {},
        "greedy": _member(64),
        "guided": _member(1),
        "fess": _member(24, after=20 * MS),
        "parts": _member(24, after=20 * MS),
        "endgames": _member(4, after=400 * MS),
    },
}


def _shares(most_boxes: int, *shares: float, restarts_prover: bool = False) -> Config:
    members = zip(("relaxed", "prover", "finder", "vicinity", "restarts"), shares, strict=True)
    return {"at_most": {"boxes": most_boxes}, "restarts_prover": restarts_prover, **dict(members)}


# For the best solution, by task: the objective's first measure, or "improve" for a given solution.
# With `restarts_prover`, the prover starts afresh whenever the solution to beat gets better in that
# measure. The columns are the most boxes, and then the shares of the members that `_shares` names.
_OPTIMAL = {
    "pushes": {
        "few boxes": _shares(6, 1, 1, 0.5, 0.1, 0),
        "many boxes": _shares(NEVER, 4, 1, 2, 2, 2, restarts_prover=True),
    },
    "moves": {
        "few boxes": _shares(6, 0, 1, 0.5, 0.1, 0),
        "some boxes": _shares(20, 4, 16, 2, 2, 2),
        "many boxes": _shares(NEVER, 4, 1, 2, 2, 2, restarts_prover=True),
    },
    "improve": {
        "few boxes": _shares(6, 1, 1, 0, 1, 0),
        "many boxes": _shares(NEVER, 4, 1, 0, 8, 8, restarts_prover=True),
    },
}


# What one more of each feature adds to a position's rank in FESS, which is best when least.
# Distance is to the goals or, for the names in `_FROM_ROOT`, from where the boxes begin.
_FEATURES = "progress", "regions", "loops", "unmoved", "distance", "staleness"
_WEIGHTS = {
    "unpacking": [-8200, 1200, 130, 520, -5, 17000],
    "packing": [-6500, 1700, 730, 0, 2, 4500],
    "packing clear": [-4100, 960, 620, 0, -7, 6300],
    "packing calmly": [-830, 14, 0, 0, 36, 4200],
    "packing by sum": [-3300, 1200, 130, 0, 22, 340],
    "approaching": [0, 1500, 170, 0, 4, 4200],
    "fleeing": [0, 1600, 440, 38, -9, 5600],
    "nearing": [-63, 310, 17, 0, 20, 35],
    "nearing goals": [-78, 90, 24, 0, 11, 24],
    "nearing closely": [-110, 110, 20, 0, 19, 31],
}
_FROM_ROOT = "unpacking", "packing calmly", "packing by sum", "fleeing"

# The sub-searches of FESS. A name ends in ">" for the forward direction, and "<" for the backward.
# Each has a feature set, weights, a source and options. The source is the sub-search whose best
# position it packs by or, front to front, heads for. Without one, it heads for the goals.
#   early: it does not wait for the others to have had a first round;
#   restarts: it starts afresh in every round, which gives its followers other positions.
_SUBSEARCHES = {
    "scatter>": ("scatter", "fleeing", "", "early"),
    "scatter<": ("scatter", "approaching", "", "early"),
    "to scatter>": ("front", "nearing", "scatter<", "early"),
    "to scatter<": ("front", "nearing", "scatter>", "early"),
    "to rescatter>": ("front", "nearing closely", "rescatter<", ""),
    "to rescatter<": ("front", "nearing closely", "rescatter>", ""),
    "rescatter>": ("scatter", "approaching", "", "restarts"),
    "rescatter<": ("scatter", "fleeing", "", "restarts"),
    "pack by sum>": ("pack", "packing by sum", "unpack<", "early"),
    "unpack<": ("unpack", "unpacking", "", "early restarts"),
    "unpack>": ("unpack", "unpacking", "", "restarts"),
    "pack<": ("pack", "packing", "unpack>", ""),
    "calm pack>": ("pack", "packing calmly", "unpack<", ""),
    "to pack<": ("front", "nearing", "pack by sum>", ""),
    "pack>": ("pack", "packing", "unpack<", ""),
    "to pack>": ("front", "nearing", "pack<", ""),
    "clear pack>": ("pack", "packing clear", "unpack<", ""),
    # These are for large boards, which are slow to scatter.
    "goal<": ("front", "nearing goals", "", "early"),
    "goal>": ("front", "nearing goals", "", "early"),
    "to goal<": ("front", "nearing", "goal>", "early"),
    "to goal>": ("front", "nearing", "goal<", "early"),
}

# For each 100 boxes, `touching` counts the empty targets that lie beside another, and `misplaced`
# the boxes that are off the targets.
_FESS_KINDS = {
    "few boxes": {"at_most": {"routes": 30_000, "boxes": 16}},
    "mostly placed": {"at_most": {"routes": 150_000, "misplaced": 30}},
    "strewn": {"at_most": {"routes": 30_000, "touching": 50}},
    "target rooms": {"at_most": {"routes": 30_000}},
    "large, strewn": {"at_most": {"routes": 150_000, "touching": 50}},
    "large, in rooms": {"at_most": {"routes": 150_000}},
    "huge": {"at_most": {}},
}
# The shares of the sub-searches, with a column for each of those kinds. Threads take every second,
# third or fourth of those that run, so the order keeps their totals alike.
_FESS_SHARES = {
    "scatter>": [6, 7, 6, 6, 6, 6, 6],
    "scatter<": [3, 5, 4, 4, 4, 4, 4],
    "to scatter>": [9, 11, 10, 9, 10, 10, 10],
    "to scatter<": [17, 19, 20, 14, 16, 16, 16],
    "to rescatter>": [7, 7, 6, 9, 7, 7, 0],
    "to rescatter<": [10, 8, 8, 8, 8, 8, 0],
    "rescatter>": [2.3, 1.7, 1.9, 2.2, 2, 2, 0],
    "rescatter<": [1.9, 2.1, 3, 2.3, 2.2, 2.2, 0],
    "pack by sum>": [14, 6, 6, 28, 5, 20, 0],
    "unpack<": [2.2, 1, 0.7, 3, 1.1, 4, 0],
    "unpack>": [1.9, 1.1, 0.8, 3, 0.9, 4, 0],
    "pack<": [6, 2.2, 3, 9, 3, 10, 0],
    "calm pack>": [6, 2.2, 1.9, 7, 2, 8, 0],
    "to pack<": [2.1, 1.2, 1.2, 5, 1.1, 5, 0],
    "pack>": [2.3, 0.9, 1.1, 4, 1, 4, 0],
    "to pack>": [1.4, 0.8, 0.9, 3, 0.9, 3, 0],
    "clear pack>": [4, 1.6, 2.2, 8, 1.6, 6, 0],
    "goal<": [2.5, 5, 2.2, 3, 14, 14, 28],
    "goal>": [3, 4, 3, 3, 15, 15, 30],
    "to goal<": [3, 6, 2.1, 3, 15, 15, 30],
    "to goal>": [1.8, 5, 2.2, 2.1, 12, 13, 25],
}

CONFIG: Config = {
    "seed": 0,
    "first_slice": 600_000,  # The guided order has this to itself, on every kind of level.
    "satisficing": _SATISFICING,
    "optimal": _OPTIMAL,
    "push": {
        # The guided order: the weight of the heuristic, and what a path pays beside it.
        "heuristic_weight": 2,
        "line_penalty": 1,  # For a move that does not go straight on, and
        "setback_penalty": 1,  # for one that raises the heuristic. These keep the answers short.
        "detour_penalty": 2,  # For turning to another box, with a move that raises the heuristic.
        # For leaving a box, for a move that was open before that box moved. If it is on a goal:
        "parked_detour_penalty": 4,
        "parked_progress_penalty": 1,  # Less than the progress gains, so easy levels are a dive.
        # If it is not, the freer it is, the likelier that it was left halfway:
        "unfinished_penalty": 4,
        "freedom_penalty": 24,  # For each move that it has,
        "onward_penalty": 64,  # and more if it could go straight on.
        "least_deferred": 6,  # A node with so many moves is expanded in two goes.
        # Pruning.
        "freeze": True,
        "pi_corrals": True,
        "pattern_size": 3,  # The most boxes in a table of the pattern database.
        # Cost partitioning. Tight levels gain little from it, and end before it begins.
        "ascent_iterations": 500,
        "work_before_ascent": 20 * MS,
        "novelty_weight": 6,  # Beside one push, for each doubling of a group's count.
        # The abstraction order.
        "first_round": 2400,  # In expansions. It has no table.
        "first_allowance": 16_000,  # In entries of a table.
        "first_cells": 8,  # The busiest cells that a first table tracks,
        "more_cells": 2,  # and each further table.
        "distance_weight": 4,  # For each move that the table says is left.
        "repeat_weight": 4,  # For each doubling of the expanded nodes that it sees as the same.
        # For tests: even a tiny level goes through many rounds, or has the widest bitboards.
        "is_eager": False,
        "is_wide": False,
    },
    "wavefront": {
        "most_tiles": 256,
        # The axes see no walls, so they are for boards with this much floor,
        "open_percent": 80,
        "placements_a_state": 3,  # and with so many placements for each state of their tables.
        "first_slack": 4,  # Of the first limit, over their bound.
        # It gives up after this work, or at a layer of so many words that has no limit.
        "most_work": 50 * MS,
        "widest_layer": 1 << 15,
    },
    "fess": {
        "features": _FEATURES,
        "weights": _WEIGHTS,
        "from_root": _FROM_ROOT,
        "subsearches": _SUBSEARCHES,
        "kinds": _FESS_KINDS,
        "shares": _FESS_SHARES,
        "delay": 2_400_000,  # For each share of the early sub-searches, before the others join.
        "first_round": 2_000_000,
        "round_growth": 150,  # Per cent.
        "jitter": 41,  # Per cent, by which each start of a sub-search may change each weight.
        "batch_size": 16,  # The moves that a position keeps.
        "most_stops": 240,  # After so many, only the first box that is out of place is traced.
        "parking_stops": 310,  # How far a box that is in place is traced.
        "adoption": True,  # Front to front also sets out from the positions that others reached.
        "pi_corrals": True,
        "bipartite": True,
        "corrals": True,
        "merging_passes": 3,  # Over the solution's macro moves.
    },
    "parts": {
        "most_tiles": 4096,  # On a larger board, "parts" and "endgames" give up at once.
        "endgame_work": 8 * MS,  # The least that one is given.
    },
    "shortening": {
        "merging": True,
        "first_width": 16,  # Of the beam that interleaves the lines.
        "most_width": 200,
        "least_work": 300_000,
        "most_work": 40 * MS,  # It cannot be interrupted.
    },
    "relaxed": {
        "cut_radii": [0, 1, 2, 3, 5, 8],  # Round the pushes that a game paid for.
        "realization_tries": 1 << 20,
    },
    "vicinity": {
        "kept": 3,  # Candidates.
        "displaced": [2, 1, 2, 1, 3, 1, 2, 4],  # The most boxes, for each pair of passes in turn.
        "first_nodes": 24_000,  # A long solution starts narrow, so that a pass gets to its end.
        "good_gain": 0.003,  # After a pass that saves less than this share,
        "widening": 1.4,  # the beam is so much wider.
        "trial_passes": 4,
    },
    "restarts": {
        # Besides the promising pushes, a run may make: those of the best solution or not, a random
        # share of all pushes, but never so many of the best solution's costly ones.
        "restrictions": [
            (False, 0, 0),
            (False, 0.9, 0),
            (True, 0, 0),
            (True, 1, 3),
            (False, 0.1, 0),
            (True, 0.15, 1),
            (True, 0.7, 2),
        ],
        "first_limit": 20 * MS,  # For one run, whose restriction may leave no way.
        "batch": 150 * MS,  # The best solution of so much work has a trial.
        "patience": 20_000 * MS,
    },
}
