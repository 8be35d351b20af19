"""The rules of Sokoban. They share no code with the search, so they can check its answers."""

from __future__ import annotations

from sokoban.errors import IllegalMoveError
from sokoban.level import TILES, TO_GROUND, WITH_BOX, WITH_PLAYER, Level, find_player, trusted_level
from sokoban.moves import DIRECTIONS, Notation, parse, steps

_GROUND_OF = {tile: tile.translate(TO_GROUND) for tile in TILES}
_AS_WALK = {move: move.lower() for move in "lurdLURD"}  # `lower` makes a new string a move.


def replay(
    level: Level, moves: str, *, notation: Notation = "lurd", lenient: bool = False
) -> tuple[Level, str]:
    """Return the position after `moves`, and the moves made, in LURD with capitals for pushes.

    A blocked move raises `IllegalMoveError`. If `lenient`, it is left out instead, as in a game.
    """
    return play(level, parse(moves, notation).upper(), lenient=lenient)


def play(
    level: Level, moves: str, *, lenient: bool, until_solved: bool = False
) -> tuple[Level, str]:
    """Do what `replay` does, with bare LURD letters of which only the capitals may push.

    With `until_solved`, the game ends as soon as every box is on a target.
    """
    loose = level.tiles.count("$") if until_solved else 0
    step_of = steps(level.width)
    board, player = list(level.tiles), find_player(level.tiles)
    board[player] = _GROUND_OF[board[player]]
    made: list[str] = []
    for move in moves if loose or not until_solved else "":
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
            if until_solved and not (loose := loose + (board[beyond] == "$") - (tile == "$")):
                break
        elif not lenient:
            cause = _obstacle(board, ahead, step_of[move])
            raise IllegalMoveError(len(made) + 1, DIRECTIONS[move.lower()], cause)
    board[player] = WITH_PLAYER[board[player]]
    return trusted_level("".join(board), level.width, level.title, level.author), "".join(made)


def _obstacle(board: list[str], ahead: int, step: int) -> str:
    if board[ahead] == "#":
        return "walks into a wall"
    return f"pushes a box into {'a wall' if board[ahead + step] == '#' else 'another box'}"
