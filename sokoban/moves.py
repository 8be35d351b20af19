"""The notations for moves. `D` is down in LURD and right in WASD, so none is ever guessed."""

from __future__ import annotations

from sokoban.errors import FormatError, check_choice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Notation = Literal["lurd", "wasd"]
    Measure = Literal["moves", "pushes"]
else:
    Notation = Measure = str

NOTATIONS = ("lurd", "wasd")
MEASURES = ("moves", "pushes")
DIRECTIONS = {"l": "left", "u": "up", "r": "right", "d": "down"}

_LETTERS = {"lurd": "lurdLURD", "wasd": "AWDS"}
_TO_LURD = str.maketrans("AWDS", "lurd")
_TO_WASD = bytes.maketrans(b"uldrULDR", b"WASDWASD")


class NotationError(FormatError):
    """Moves that are in another notation than the one asked for."""


def parse(text: str, notation: Notation = "lurd") -> str:
    """Return the moves in lower-case LURD. Raises `FormatError` for anything that is no move.

    LURD is read as players save it: in either case, with spaces, line ends and run lengths.
    WASD is read as the judge does: four capitals, and nothing between them.
    """
    if not isinstance(text, str):  # Such as the `solution` of a level that was not solved.
        raise TypeError(f"expected moves as a string, not {type(text).__name__}")
    check_choice("notation", notation, NOTATIONS)
    letters = text.strip() if notation == "wasd" else _written_out(text)
    if rest := letters.lstrip(_LETTERS[notation]):
        number = len(letters) - len(rest) + 1
        advice = ": it has only capitals" if rest[0] in _LETTERS[notation].lower() else ""
        error = FormatError if letters.lower().strip("lurdwas ") else NotationError
        raise error(f"move {number} is {rest[0]!r}, which is not in {notation.upper()}{advice}")
    return letters.translate(_TO_LURD) if notation == "wasd" else letters.lower()


def _written_out(text: str) -> str:
    letters = "".join(text.split()).replace("*", "")  # In a saved game, `*` is only a bookmark.
    if letters.isalpha():
        return letters
    if _is_numbered_list(text, letters):
        raise FormatError("the numbers 1, 2, ... count the steps, and are no run lengths")
    from sokoban.formats.run_length import expand

    return expand(letters)


def _is_numbered_list(text: str, letters: str) -> bool:
    """Return whether this is `1 U 2 R 3 R`. Those who write run lengths leave out a 1."""
    if not letters.startswith("1") or len(text.split()) == 1 or "2" not in letters:
        return False
    moves = enumerate(filter(str.isalpha, letters), 1)
    return letters == "".join([f"{step}{move}" for step, move in moves])


def to_wasd(moves: str) -> str:
    """Return LURD in the judge's letters."""
    return moves.encode().translate(_TO_WASD).decode()


def steps(width: int) -> dict[str, int]:
    """Return how far each LURD letter moves the player through a level's tiles."""
    return dict(zip("lurdLURD", (-1, -width, 1, width) * 2, strict=True))


def count_pushes(moves: str) -> int:
    """Count the capitals in LURD."""
    return len(moves.encode().translate(None, b"lurd"))


def cost(moves: str, objective: Measure) -> tuple[int, int]:
    """Return the length of LURD in one measure and then, to break ties, in the other."""
    pushes = count_pushes(moves)
    return (len(moves), pushes) if objective == "moves" else (pushes, len(moves))


def is_shorter(solution: str, other: str, objective: Measure) -> bool:
    """Compare two solutions by their `cost`. An empty string stands for none, which is worst."""
    return bool(solution) and (not other or cost(solution, objective) < cost(other, objective))
