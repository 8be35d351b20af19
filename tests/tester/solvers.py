"""Students' solvers. Each is one textbook program, with a mistake edited into its source."""

from typing import NamedTuple

BFS_OVER_MOVES = """\
STEPS = {"W": (-1, 0), "A": (0, -1), "S": (1, 0), "D": (0, 1)}

def cells(grid, tiles):
    return {(r, c) for r in range(n) for c in range(m) if grid[r][c] in tiles}

def is_stuck(r, c, boxes):
    if (r, c) in targets: return False
    return {(r - 1, c), (r + 1, c)} & walls and {(r, c - 1), (r, c + 1)} & walls

def path(state):
    moves = ""
    while seen[state]:
        state, letter = seen[state]
        moves = letter + moves
    return moves

def search(start):
    queue = [start]
    seen[start] = None
    for state in queue:
        (r, c), boxes = state
        if boxes == targets: return path(state)
        for letter, (dr, dc) in STEPS.items():
            ahead, beyond, after = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc), boxes
            if ahead in walls: continue
            if ahead in boxes:
                if beyond in walls or beyond in boxes: continue
                after = boxes - {ahead} | {beyond}
                if is_stuck(*beyond, after): continue
            if (key := (ahead, after)) not in seen:
                seen[key] = state, letter
                queue.append(key)
    return ""

walls, seen = set(), {}
for case in range(int(input())):
    n, m = map(int, input().split())
    grid = [input() for _ in range(n)]
    walls = cells(grid, "#")
    targets = cells(grid, ".XO")
    boxes = frozenset(cells(grid, "xX"))
    player = min(cells(grid, "oO"))
    seen = {}
    answer = search((player, boxes))
    print(answer)
"""


class Mistake(NamedTuple):
    """`bounds` are the cases, boxes and cells that a shrunk input must not exceed."""

    verdict: str
    old: str
    new: str
    bounds: tuple[int, int, int] = (1, 2, 40)

    def source(self):
        assert BFS_OVER_MOVES.count(self.old) == 1
        return BFS_OVER_MOVES.replace(self.old, self.new)


WRONG, FORM, CRASH = "wrong-answer", "presentation", "crash"
TIME, MEMORY = "time-limit", "memory-limit"
READ, PRINT, SOLVE = "input() for _", "print(answer)", "answer = search((player, boxes))"
STUCK = "if is_stuck(*beyond, after)"
BLOCKED = "if beyond in walls"
NEW_LINE = "\n" + " " * 16
FURTHER = "if beyond in boxes: beyond = r + 3 * dr, c + 3 * dc"
FAR = "far = lambda at: min(abs(at[0] - y) + abs(at[1] - x) for y, x in targets)"
BLOCK = "if any({(y + 1, x), (y, x + 1), (y + 1, x + 1)} <= after for y, x in after)"
PAIR = 2, 2, 40
RECURSIVE_DFS = """\
def search(state):
    seen[state] = None
    (r, c), boxes = state
    if boxes == targets: return ""
    for letter, (dr, dc) in STEPS.items():
        ahead, beyond = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
        if ahead in walls or ahead in boxes and beyond in walls | boxes: continue
        key = ahead, boxes - {ahead} | {beyond} if ahead in boxes else boxes
        if key not in seen and (rest := search(key)) is not None: return letter + rest

def unused(start):"""

MISTAKES = {
    # Reading
    "rows and columns swapped": Mistake(CRASH, "n, m = map", "m, n = map"),
    "a row read as a word": Mistake(CRASH, READ, "input().split()[0] for _"),
    "spaces stripped": Mistake(WRONG, READ, "input().replace(' ', '').ljust(m, '#') for _"),
    "last inner column lost": Mistake(
        WRONG, "if ahead in walls", "if c + dc >= m - 2 or ahead in walls"
    ),
    "sizes of one digit": Mistake(CRASH, "input().split())", "input()[:3:2])", (1, 1, 30)),
    "a fixed 16x16 array": Mistake(
        CRASH, "    walls = c", "    ([[0] * 16] * 16)[n - 1][m - 1]\n    walls = c", (1, 1, 51)
    ),
    "rows cut at 64 tiles": Mistake(CRASH, READ, "input()[:64].ljust(m, '#') for _", (1, 1, 198)),
    "at most 64 cases": Mistake(
        FORM, "range(int(input()))", "range(min(int(input()), 64))", (65, 2, 40)
    ),
    "target under the player lost": Mistake(WRONG, '".XO"', '".X"'),
    "target under a box lost": Mistake(WRONG, '".XO"', '".O"'),
    "O is no player": Mistake(CRASH, '"oO"', '"o"'),
    "X is no box": Mistake(WRONG, '"xX"', '"x"'),
    "at most 4 boxes": Mistake(
        WRONG, 'cells(grid, "xX")', 'sorted(cells(grid, "xX"))[:4]', (1, 5, 40)
    ),
    # Between cases
    "visited set kept": Mistake(WRONG, "    seen = {}\n", "", PAIR),
    "walls kept": Mistake(WRONG, "    walls = c", "    walls |= c", PAIR),
    "no line for a solved start": Mistake(FORM, PRINT, "if answer: print(answer)", PAIR),
    # Rules and pruning
    "goal tested only after a move": Mistake(
        WRONG, "return path(state)", "return path(state) or 'W'"
    ),
    "one box on a target wins": Mistake(WRONG, "boxes == targets", "boxes & targets"),
    "pushes two boxes at once": Mistake(WRONG, BLOCKED, f"{FURTHER}{NEW_LINE}{BLOCKED}"),
    "boxes on targets are stuck": Mistake(
        WRONG, STUCK, "if ahead in targets or is_stuck(*beyond, after)"
    ),
    "a target in a corner is dead": Mistake(WRONG, "if (r, c) in targets: return False", "pass"),
    "two boxes side by side are dead": Mistake(
        WRONG,
        "    return {(r - 1",
        "    return (r, c + 1) in boxes and (r - 1, c) in walls or {(r - 1",
    ),
    "a 2x2 block is dead, on targets too": Mistake(
        WRONG, STUCK, f"{BLOCK} or {STUCK[3:]}", (1, 4, 42)
    ),
    "never pushes away from the targets": Mistake(
        WRONG, STUCK, f"{FAR}{NEW_LINE}if far(beyond) > max(1, far(ahead))"
    ),
    "visited set ignores the player": Mistake(
        WRONG, STUCK, "if any(after == old for _, old in seen) or is_stuck(*beyond, after)"
    ),
    "cells kept in 7 bits": Mistake(
        WRONG,
        "if ahead in walls",
        "if ahead[0] * m + ahead[1] > 127 or ahead in walls",
        (1, 1, 256),
    ),
    "visited set trusts a 20-bit hash": Mistake(
        WRONG,
        "if (key := (ahead, after)) not in seen:",
        "if (code := hash(key := (ahead, after)) % 1000003) not in seen and key != start:"
        f"{NEW_LINE}seen[code] = None",
        (1, 5, 256),
    ),
    # Writing
    "up and down swapped": Mistake(WRONG, PRINT, "print(answer.translate({87: 83, 83: 87}))"),
    "path backwards": Mistake(WRONG, "letter + moves", "moves + letter"),
    "answer cut at 255 moves": Mistake(WRONG, PRINT, "print(answer[:255])", (1, 3, 256)),
    "recursion depth": Mistake(CRASH, "def search(start):", RECURSIVE_DFS, (1, 2, 256)),
    "letters UDLR": Mistake(FORM, PRINT, "print(answer.translate(str.maketrans('WASD', 'ULDR')))"),
    "lower case": Mistake(FORM, PRINT, "print(answer.lower())"),
    "case numbers": Mistake(FORM, PRINT, "print(f'Case {case + 1}: {answer}')"),
    "blank line between cases": Mistake(FORM, PRINT, "print(answer + '\\n')", PAIR),
    # Limits
    "BFS over moves": Mistake(TIME, PRINT, "print(answer, flush=True)", (100, 5, 256)),
    "visited set as a list": Mistake(TIME, "not in seen:", "not in list(seen):", (100, 5, 256)),
    "hangs on a solved start": Mistake(TIME, PRINT, "while not answer: pass\n    print(answer)"),
    "memory hog": Mistake(MEMORY, SOLVE, f"table = b'1' * (400 << 20)\n    {SOLVE}"),
    "flood": Mistake(FORM, PRINT, "while True: print(answer * 999 + 'W' * 999)"),
    "leaves a child and fails": Mistake(
        CRASH,
        PRINT,
        "from subprocess import Popen\n    Popen(['sleep', '60'], start_new_session=True)"
        "\n    raise SystemExit(3)",
    ),
}
