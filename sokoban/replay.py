"""The rules of Sokoban. They share no code with the search, so they can check its answers."""

from __future__ import annotations

from sokoban.errors import IllegalMoveError
from sokoban.level import TARGETS, WITH_BOX, WITH_PLAYER, Level, find_player, trusted_level
from sokoban.moves import DIRECTIONS, Notation, parse, steps

_GROUND_OF = {tile: ground for on in (WITH_BOX, WITH_PLAYER) for ground, tile in on.items()}
_AS_WALK = {move: move.lower() for move in "lurdLURD"}  # `lower` makes a new string a move.


def replay(
    level: Level, moves: str, *, notation: Notation = "lurd", lenient: bool = False
) -> tuple[Level, str]:
    """Return the position after `moves`, and the moves made, in LURD with capitals for pushes.

    A blocked move raises `IllegalMoveError`. If `lenient`, it is left out instead, as in a game.
    """
    position, made, blocked = play(level, parse(moves, notation).upper(), lenient=lenient)
    if blocked and not lenient:
        raise blocked
    return position, made


def play(level: Level, moves: str, *, lenient: bool) -> tuple[Level, str, IllegalMoveError | None]:
    """Return what `replay` does, and the first blocked move, where a strict game stops.

    The moves are bare LURD letters, of which only the capitals may push.
    """
    step_of = steps(level.width)
    board, player = list(level.tiles), find_player(level.tiles)
    board[player] = _GROUND_OF[board[player]]
    made: list[str] = []
    blocked = None
    for move in moves:
        # A valid level is walled in, so no step leaves the board.
        ahead = player + step_of[move]
        tile = board[ahead]
        if tile in WITH_BOX:
            player = ahead
            made.append(_AS_WALK[move])
        elif tile != "#" and move.isupper() and board[beyond := ahead + step_of[move]] in WITH_BOX:
            board[ahead], board[beyond] = _GROUND_OF[tile], WITH_BOX[board[beyond]]
            player = ahead
            made.append(move)
        elif not blocked:
            cause = _obstacle(board, ahead, step_of[move])
            blocked = IllegalMoveError(len(made) + 1, DIRECTIONS[move.lower()], cause)
            if not lenient:
                break
    board[player] = WITH_PLAYER[board[player]]
    position = trusted_level("".join(board), level.width, level.title, level.author)
    return position, "".join(made), blocked


def moves_to_win(level: Level, moves: str) -> int | None:
    """Return after how many of these legal moves the level is first solved, if it ever is."""
    tiles, step_of = level.tiles, steps(level.width)
    player, off_target = find_player(tiles), tiles.count("$")
    for number, move in enumerate(moves):
        if not off_target:
            return number
        player += step_of[move]
        if move.isupper():
            off_target += (tiles[player] in TARGETS) - (tiles[player + step_of[move]] in TARGETS)
    return None if off_target else len(moves)


def _obstacle(board: list[str], ahead: int, step: int) -> str:
    if board[ahead] == "#":
        return "walks into a wall"
    return f"pushes a box into {'a wall' if board[ahead + step] == '#' else 'another box'}"
