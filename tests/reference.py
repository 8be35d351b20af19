"""A naive solver and replay to check the package against. It shares no code with the package.

A level is XSB text, with `|` or a line end between rows, or anything whose `str` is that.
The search tries every single step and prunes nothing, so give it small levels: up to about 30
floor cells with 3 boxes, or 100 with 2.
"""

from functools import cache
from heapq import heappop, heappush
from typing import NamedTuple

STEPS = {"u": (-1, 0), "l": (0, -1), "d": (1, 0), "r": (0, 1)}


class Counts(NamedTuple):
    moves: int
    pushes: int


# What each objective minimises. Tuples compare by their first item, then by their second.
MEASURES = {
    "pushes": lambda counts: (counts.pushes,),
    "moves": lambda counts: (counts.moves,),
    "pushes-moves": lambda counts: (counts.pushes, counts.moves),
    "moves-pushes": lambda counts: (counts.moves, counts.pushes),
}


def parse(level):
    """Return the floor, the targets and the position, which is the player and the boxes."""
    rows = str(level).replace("|", "\n").splitlines()
    tiles = {(r, c): tile for r, row in enumerate(rows) for c, tile in enumerate(row)}

    def cells(wanted):
        return frozenset(cell for cell, tile in tiles.items() if tile in wanted)

    (player,) = cells("@+")
    return cells(" -_.$*@+"), cells(".*+"), (player, cells("$*"))


def step(floor, position, letter):
    """Return the position after one step, or None if the step is blocked."""
    (row, column), boxes = position
    down, right = STEPS[letter]
    ahead, beyond = (row + down, column + right), (row + 2 * down, column + 2 * right)
    if ahead not in floor:
        return None
    if ahead not in boxes:
        return ahead, boxes
    if beyond not in floor or beyond in boxes:
        return None
    return ahead, boxes - {ahead} | {beyond}


def replay(level, solution):
    """Assert that LURD solves the level, with capitals for the pushes. Return its `Counts`."""
    floor, targets, position = parse(level)
    for number, letter in enumerate(solution, 1):
        after = step(floor, position, letter.lower())
        assert after, f"move {number} of {solution} is blocked in\n{level}"
        assert letter.isupper() == (after[1] != position[1]), f"move {number} is in the wrong case"
        position = after
    assert position[1] == targets, f"{solution} does not solve\n{level}"
    return Counts(len(solution), sum(map(str.isupper, solution)))


def solves_in_wasd(level, answer):
    """Return whether a judge's answer is legal and solves the level."""
    floor, targets, position = parse(level)
    for letter in answer:
        position = step(floor, position, "uldr"["WASD".index(letter)])
        if not position:
            return False
    return position[1] == targets


def is_solvable(level):
    return best(level, "moves-pushes") is not None


def optimum(level, objective):
    """Return the least `MEASURES[objective]` of any solution, or None if there is none."""
    counts = best(level, objective)
    return counts and MEASURES[objective](counts)


def best(level, objective):
    """Return the `Counts` of a best solution, ties broken by the other count, or None."""
    return _cheapest(str(level), "moves-pushes" if objective[0] == "m" else "pushes-moves")


@cache
def _cheapest(level, objective):
    """Dijkstra's algorithm over single steps."""
    floor, targets, start = parse(level)
    measure = MEASURES[objective]
    queue, done = [((0, 0), Counts(0, 0), start)], set()
    while queue:
        _, counts, position = heappop(queue)
        if position[1] == targets:
            return counts
        if position in done:
            continue
        done.add(position)
        for letter in STEPS:
            after = step(floor, position, letter)
            if after and after not in done:
                longer = Counts(counts.moves + 1, counts.pushes + (after[1] != position[1]))
                heappush(queue, (measure(longer), longer, after))
    return None


def walled_up_by_cells(level):
    """Return the rows, with wall for the floor and the placed boxes that the player cannot near."""
    walls, room = level.walls, [level.player]
    for row, column in room:
        around = {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
        room += around - walls - {*room}
    return [
        "".join("#" if tile in " *" and (y, x) not in room else tile for x, tile in enumerate(row))
        for y, row in enumerate(level.rows)
    ]
