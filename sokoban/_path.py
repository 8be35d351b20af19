"""From a search's pushes to the player's whole walk, which proves them legal, and back."""

from __future__ import annotations

from sokoban import _bits
from sokoban._core import first_steps
from sokoban.level import BOXES, TARGETS, TILES, Level, find_player
from sokoban.moves import steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

Trip = tuple[str, int, int]  # The moves before a walk, then its first cell and its last.

_MAX_FLOODED_CELLS = 1024  # On a larger board, the engine floods.
_BATCH_CELLS = 4096  # Of the boards that are flooded at once.
_PIECE_PUSHES = 8192
_ROUNDS = range(_MAX_FLOODED_CELLS)

_FREE, _BOX = b" $"
_IS_FREE = _bits.selector(" ")
# A board of walls, free cells and boxes alone: as the level starts, and as it must end.
_AT_START, _AT_END = (
    bytes.maketrans(TILES[1:].encode(), bytes(_BOX if t in boxes else _FREE for t in TILES[1:]))
    for boxes in (BOXES, TARGETS)
)

_SHORT_WALKS: dict[int, dict[int, list[tuple[int, str]]]] = {}  # By the board's width.


def full_walk(level: Level, pushes: Sequence[int]) -> str:
    """Return the moves in LURD, with a shortest walk before each push.

    A push is four times its box's index in `level.tiles`, plus 0 up, 1 left, 2 down or 3 right.
    """
    return "".join(walk_in_pieces(level, pushes))


def walk_in_pieces(level: Level, pushes: Sequence[int]) -> Iterator[str]:
    """Yield the same in pieces, each of which takes a few milliseconds at most."""
    tiles, width = level.tiles.encode(), level.width
    offsets = -width, -1, width, 1
    short_walks = _SHORT_WALKS.get(width) or _SHORT_WALKS.setdefault(width, _short_walks(offsets))
    board = bytearray(tiles.translate(_AT_START))
    player = find_player(level.tiles)
    # Longer walks wait, each with a copy of the board, to be found many at a time.
    trips: list[Trip] = []
    boards = bytearray()
    moves = ""
    for first_push in range(0, len(pushes), _PIECE_PUSHES):
        for push in pushes[first_push : first_push + _PIECE_PUSHES]:
            box, offset = push >> 2, offsets[push & 3]
            stand, ahead = box - offset, box + offset
            if player != stand:
                for first, walk in short_walks.get(stand - player, ()):
                    if board[player + first] == _FREE == board[stand]:
                        moves += walk
                        break
                else:
                    corner = len(boards)
                    trips.append((moves, corner + player, corner + stand))
                    boards += board
                    moves = ""
                    if corner > _BATCH_CELLS or len(board) > _MAX_FLOODED_CELLS:
                        yield _walk_trips(boards, len(board), width, trips)
                        trips, boards = [], bytearray()
            if board[box] != _BOX or board[ahead] != _FREE:
                raise _illegal()
            board[box], board[ahead] = _FREE, _BOX
            moves += "ULDR"[push & 3]
            player = box
        yield (_walk_trips(boards, len(board), width, trips) if trips else "") + moves
        trips, boards, moves = [], bytearray(), ""
    if board != tiles.translate(_AT_END):
        raise _illegal()


def numbered_pushes(level: Level, moves: str) -> Iterator[tuple[int, int]]:
    """Yield each push of legal LURD, after its number among the moves, from 1."""
    step_of, player = steps(level.width), find_player(level.tiles)
    for number, move in enumerate(moves, 1):
        player += step_of[move]
        if move.isupper():
            yield number, 4 * player + "ULDR".index(move)


def list_pushes(level: Level, moves: str) -> Sequence[int]:
    from array import array

    return array("I", (push for _, push in numbered_pushes(level, moves)))


def _short_walks(offsets: tuple[int, ...]) -> dict[int, list[tuple[int, str]]]:
    """By the offset between two cells: each walk of one or two steps, and its first cell."""
    singles = list(zip("uldr", offsets, strict=True))
    walks = {offset: [(offset, letter)] for letter, offset in singles}
    for first, first_offset in singles:
        for second, offset in singles:
            walks.setdefault(first_offset + offset, []).append((first_offset, first + second))
    return walks


def _walk_trips(boards: bytearray, size: int, width: int, trips: list[Trip]) -> str:
    """Return the moves of all the trips, whose boards lie end to end."""
    if size > _MAX_FLOODED_CELLS:
        return _walk_on_large_board(boards, width, *trips[0])
    is_sideways, is_onward = _first_steps(boards, width, trips)
    moves = ""
    for before, cell, end in trips:
        moves += before
        while cell != end:
            if is_sideways[cell] == "1":
                if is_onward[cell] == "1":
                    moves += "r"
                    cell += 1
                else:
                    moves += "l"
                    cell -= 1
            elif is_onward[cell] == "1":
                moves += "d"
                cell += width
            else:
                moves += "u"
                cell -= width
    return moves


def _first_steps(boards: bytearray, width: int, trips: list[Trip]) -> tuple[str, str]:
    """Return two binary digits for each cell, which give its first step toward its trip's end.

    One integer floods every board at once, at little more than the cost of one. Its highest bit
    is the first cell, so that its digits read as the boards do.
    """
    free, top = int(boards.translate(_IS_FREE), 2), 1 << len(boards) - 1
    starts = ends = 0
    for _, start, end in trips:
        starts |= top >> start
        ends |= top >> end
    slant, other_slant = width - 1, width + 1  # Two slanting shifts make all four neighbours.
    even = stripes = ends & free
    for _ in _ROUNDS:
        # The cells that are an odd number of steps away so far, and then an even number.
        odd = even | even << slant
        odd = (odd | odd << other_slant) >> width & free
        even = odd | odd << slant
        even = (even | even << other_slant) >> width & free
        reached = odd | even
        stripes ^= reached
        if reached & starts == starts:
            break
    else:
        raise _illegal()
    # A cell flips in every round from its first, so the stripes are two steps wide. A cell in
    # `even` shares its stripe with its nearer neighbours, and one in `odd` with its farther ones.
    farther = stripes ^ even  # For each cell, the stripe of its farther neighbours.
    # The cells whose neighbour that way is free and not farther. The rest go up.
    right = free << 1 & (stripes << 1 ^ farther)
    down = free << width & (stripes << width ^ farther)
    left = free >> 1 & (stripes >> 1 ^ farther)
    return f"{top | right | left & ~down:b}", f"{top | right | down:b}"


def _walk_on_large_board(board: bytearray, width: int, moves: str, cell: int, end: int) -> str:
    letters, step_of = first_steps(board, width, cell, end).decode(), steps(width)
    if letters[cell] == " ":
        raise _illegal()
    while cell != end:
        moves += letters[cell]
        cell += step_of[letters[cell]]
    return moves


def _illegal() -> RuntimeError:
    return RuntimeError("the search's pushes do not solve the level; please report this as a bug")
