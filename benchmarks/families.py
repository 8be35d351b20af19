"""Kinds of judge-size level that are likely to be slow, for `adversary.py` to start from."""

from itertools import takewhile

import sokoban
from sokoban.level import trusted_level

CELLS = 256
BOXES = 5


def puzzle_in_hall(random, puzzles=()):
    """A tight puzzle with a door into a hall, where boxes can stand almost anywhere."""
    puzzle = random.choice(puzzles) if puzzles else _generated(random, 8, 9, "narrow", 30)
    rows = random.randint(puzzle.height, CELLS // puzzle.width)
    board = _room(rows, CELLS // rows)
    for row, tiles in enumerate(puzzle.rows):
        board[row][: puzzle.width] = tiles
    _put(random, board, "#", " " * random.randint(1, 3))
    return _walled(board)


def puzzle_between_halls(random, puzzles=()):
    """A tight puzzle in the middle, with up to three doors into the halls on either side."""
    puzzle = random.choice(puzzles) if puzzles else _generated(random, 8, 9, "narrow", 30)
    rows = random.randint(puzzle.height, max(puzzle.height, min(16, CELLS // (puzzle.width + 4))))
    board = _room(rows, max(puzzle.width, CELLS // rows))
    _put(random, board, " ", "#" * int(random.uniform(0, 0.15) * CELLS))
    top, left = random.randint(0, rows - puzzle.height), (len(board[0]) - puzzle.width) // 2
    for row, tiles in enumerate(puzzle.rows, top):
        board[row][left : left + puzzle.width] = tiles
    for _ in range(random.randint(1, 3)):
        row = board[top + random.randrange(1, puzzle.height - 1)]
        columns = [*range(left, left + puzzle.width)][:: random.choice([1, -1])]
        for column in takewhile(lambda column, row=row: row[column] == "#", columns):
            row[column] = " "
    return _walled(board)


def corridor_with_bays(random):
    """Long, narrow ways, where the order of the boxes can change only in a bay."""
    rows = random.choice([5, 7, 9, 11, 15])
    board = _room(rows, CELLS // rows)
    for row in range(2, rows - 1, 2):
        board[row][1:-1] = [random.choice("####  ") for _ in board[row][1:-1]]
    return _with_pieces(random, board, "@" + "$." * BOXES)


def many_end_regions(random):
    """Targets in doorways, which part the solved board."""
    board = _room(16, 16)
    for line in 5, 10:
        for index in range(1, 15):
            board[line][index] = board[index][line] = "#"
    _put(random, board, "#", "." * BOXES + " " * 14)
    return _with_pieces(random, board, "@" + "$" * BOXES)


def boxes_on_targets(random):
    """All boxes but one start on targets, so the matching says little."""
    board = _room(*_shape(random))
    return _with_pieces(random, board, "#" * random.randint(10, 40) + "@$." + "*" * (BOXES - 1))


def any_shape(random):
    """A generated room, from 3x85 to 16x16."""
    rows, cols = _shape(random, 3)
    if min(rows, cols) < 5:
        return _with_pieces(random, _room(rows, cols), "@" + "$." * BOXES)
    return _generated(random, rows, cols, random.choice(["narrow", "rooms", "rubble", "open"]))


HALLS = [puzzle_in_hall, puzzle_between_halls]
FAMILIES = [*HALLS, corridor_with_bays, many_end_regions, boxes_on_targets, any_shape]


def _shape(random, least=5):
    side = random.randint(least, 16)
    return (side, CELLS // side)[:: random.choice([1, -1])]


def _generated(random, rows, cols, style, min_pushes=None):
    options = {"style": style, "seed": random.getrandbits(32), "min_pushes": min_pushes}
    return next(iter(sokoban.generate(rows=rows, cols=cols, boxes=BOXES, count=1, **options)))


def _room(rows, cols):
    return [
        [*"#" * cols],
        *([*"#" + " " * (cols - 2) + "#"] for _ in range(rows - 2)),
        [*"#" * cols],
    ]


def _put(random, board, old, new):
    """Put each of the `new` tiles in place of a random inner tile that is `old`."""
    inner = [(row, col) for row in range(1, len(board) - 1) for col in range(1, len(board[0]) - 1)]
    places = [(row, col) for row, col in inner if board[row][col] == old]
    random.shuffle(places)
    for (row, col), tile in zip(places, new, strict=False):
        board[row][col] = tile


def _with_pieces(random, board, pieces):
    _put(random, board, " ", pieces)
    return _level(board)


def _walled(board):
    board[0], board[-1] = [*"#" * len(board[0])], [*"#" * len(board[0])]
    for row in board:
        row[0] = row[-1] = "#"
    return _level(board)


def _level(board):
    return trusted_level("".join(map("".join, board)), len(board[0]))
