"""What became of a game: it is solved, has an illegal move, or is unfinished and perhaps dead."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sokoban._limits import Limits
from sokoban._path import numbered_pushes
from sokoban.analysis.deadlocks import RelaxedGame
from sokoban.analysis.oracle import USUAL_LIMITS, Oracle
from sokoban.errors import IllegalMoveError, counted
from sokoban.level import Cell, Level
from sokoban.moves import DIRECTIONS, Notation, parse, steps
from sokoban.replay import play

Outcome = Literal["solved", "illegal", "solvable", "dead", "unknown"]

_MOST_CELLS_NAMED = 6


class Diagnosis(NamedTuple):
    """What became of a game. Its `str` says that in words, with rows and columns from 1.

    Attributes:
        outcome: "solved", "illegal" or, for an unfinished game, "solvable", "dead" (both are
            proofs) or "unknown".
        moves: The legal moves, in LURD with capitals for pushes.
        position: The position after them.
        error: The illegal move that follows them. If they had lost the game, the rest is set too.
        dead_after: The fewest moves after which the game was proved dead. With 0, the level has
            no solution.
        losing_move: The same number, if the game is proved to have been solvable until that move.
        stuck: Boxes of `position` that could not all reach targets even if the others were gone.
        stuck_at_loss: The same for the position after `dead_after` moves.
    """

    outcome: Outcome
    moves: str
    position: Level
    error: IllegalMoveError | None = None
    dead_after: int | None = None
    losing_move: int | None = None
    stuck: tuple[Cell, ...] = ()
    stuck_at_loss: tuple[Cell, ...] = ()

    def __str__(self) -> str:
        if self.outcome == "solved":
            return "the game ends with every box on a target"
        if self.dead_after is not None:
            return f"{self.loss()}; then {self.error}" if self.error else self.loss()
        if self.error:
            return str(self.error)
        left = counted(self.position.tiles.count("$"), "box")
        hope = ", and can still be won" if self.outcome == "solvable" else ""
        return f"the game stops with {left} off target{hope}"

    def loss(self) -> str:
        """Say how a dead game was lost, with the boxes where they stood at that move."""
        words = "; ".join(filter(None, [self._fatal_move(), _stuck_in_words(self.stuck_at_loss)]))
        has_moved = self.stuck and not {*self.stuck} <= {*self.stuck_at_loss}
        return f"{words} (later pushed to {places(self.stuck, 'to')})" if has_moved else words

    def _fatal_move(self) -> str:
        if not self.dead_after:
            return "the level has no solution"
        move = f"move {self.dead_after} ({DIRECTIONS[self.moves[self.dead_after - 1].lower()]})"
        words = "{} lost the game" if self.losing_move else "the game was lost by {} or earlier"
        return words.format(move)


def diagnose(
    level: Level,
    moves: str,
    *,
    notation: Notation = "lurd",
    limits: Limits = USUAL_LIMITS,
    solutions: Iterable[str] = (),
) -> Diagnosis:
    """Play the moves, and say what became of the game. Text that is no moves is a `FormatError`.

    The limits are as an `Oracle` takes them, and the `solutions` spare it searches.
    """
    oracle = Oracle(level, limits, table_limit=0)  # For a yes or a no, a search is the quicker.
    oracle.learn(solutions)
    position, game, error = play(level, parse(moves, notation).upper(), lenient=False)
    after_last_push = level.apply(game.rstrip("lurd"))  # A walk can be taken back.
    outcome = "solved" if position.is_solved() else oracle.solvability(after_last_push)
    found = Diagnosis(outcome, game, position)
    if outcome == "dead":
        found = explain_loss(level, game, oracle.limits)
    return found._replace(outcome="illegal", error=error) if error else found


def explain_loss(level: Level, game: str, limits: Limits = USUAL_LIMITS) -> Diagnosis:
    """Diagnose a game, in legal LURD with capitals for pushes, that is proved to be dead."""
    oracle = Oracle(level, limits, table_limit=0)
    dead_after, losing_move = find_loss(level, game, oracle)
    lost, position, since = level.apply(game[:dead_after]), level.apply(game), game[dead_after:]
    at_loss = RelaxedGame(lost, oracle.limits).stuck_boxes()
    # Blame the boxes that lost the game, wherever they went since, before any later casualty.
    tiles, step_of = set(at_loss), steps(level.width)
    for number, push in numbered_pushes(lost, since):
        if (tile := push // 4) in tiles:
            tiles ^= {tile, tile + step_of[since[number - 1]]}
    if position != lost:
        tiles = set(RelaxedGame(position, oracle.limits).stuck_boxes(among=tiles))
    stuck = (tuple(divmod(tile, level.width) for tile in sorted(each)) for each in (tiles, at_loss))
    return Diagnosis("dead", game, position, None, dead_after, losing_move, *stuck)


def find_loss(level: Level, game: str, oracle: Oracle) -> tuple[int, int | None]:
    """Return a dead game's `dead_after` and `losing_move`. It stays dead, so bisect its pushes."""
    lengths = [0, *(number for number, _ in numbered_pushes(level, game))]
    low, high, position, is_proved = -1, len(lengths) - 1, level, False  # `position` is at `low`.
    while high - low > 1:
        middle = (low + high) // 2
        later = play(position, game[lengths[max(low, 0)] : lengths[middle]], lenient=False)[0]
        if (solvability := oracle.solvability(later)) == "dead":
            high = middle
        else:
            low, position, is_proved = middle, later, solvability == "solvable"
    return lengths[high], lengths[high] if is_proved else None


def _stuck_in_words(stuck: tuple[Cell, ...]) -> str:
    if len(stuck) < 2:
        return f"the box at {places(stuck)} can reach no target" if stuck else ""
    every = "both" if len(stuck) == 2 else "all"
    return f"the boxes at {places(stuck)} cannot {every} reach targets"


def places(cells: tuple[Cell, ...], preposition: str = "at") -> str:
    named = [f"row {row + 1}, column {column + 1}" for row, column in cells[:_MOST_CELLS_NAMED]]
    more = f" and {len(cells) - len(named):,} more" if len(cells) > len(named) else ""
    return f" and {preposition} ".join(named) + more
