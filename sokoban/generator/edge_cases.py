"""The levels that programs forget about: odd starts, extreme shapes and long answers."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sokoban._path import full_walk
from sokoban.generator.generated import GeneratedLevel, generated_level
from sokoban.generator.mutation import Mutator, moved, with_tile
from sokoban.generator.reverse_play.levels import reverse_play
from sokoban.generator.rng import RandomGenerator
from sokoban.generator.sizes import Shape, Size, Sizes
from sokoban.level import GROUNDS, OFF_TARGET, PLAYERS, TARGETS, Level, find_player, trusted_level
from sokoban.result import Result

_TRIES = 60  # For one level of a kind. A kind that the sizes rule out is passed over after these.
_LENGTHENING_MUTANTS = 150
_NO_AIM = 1 << 30, 1 << 30


class _NoDraftError(Exception):
    """Ends a try whose random board does not suit its kind."""


class EdgeCases:
    """Makes one level of any kind. `solve` may stop at a limit, which only costs a try."""

    def __init__(
        self, sizes: Sizes, style: str, rng: RandomGenerator, solve: Callable[[Level], Result]
    ) -> None:
        self._sizes = sizes
        self._style = style
        self._rng = rng
        self._solve = solve

    def make(self, kind: str) -> GeneratedLevel | None:
        for _ in range(_TRIES):
            with suppress(_NoDraftError):
                level = KINDS[kind](self)
                if (solution := self._solve(level).solution) is not None:
                    return generated_level(level, solution)
        return None

    def already_solved(self) -> Level:
        level, solution = self._draft()
        level = level.apply(solution)
        return self._with_player(level, self._cell(level, " @"))

    def one_move(self) -> Level:
        level, solution = self._draft()
        return level.apply(solution[:-1])

    def player_on_target(self) -> Level:
        level, _ = self._draft()
        return self._with_player(level, self._cell(level, ".+"))

    def box_leaves_target(self) -> Level:
        """The proof is that no solution is left once that box is a wall."""
        level = self._draft_with_a_box_to_spare()
        cell = self._cell(level, " ")
        _require(self._solve(with_tile(level, cell, "#")).status == "unsolvable")
        return with_tile(level, cell, "*")

    def box_in_corner(self) -> Level:
        level = self._draft_with_a_box_to_spare()
        tiles, width = level.tiles, level.width

        def is_corner(cell: int) -> bool:
            return all("#" in (tiles[cell - step], tiles[cell + step]) for step in (1, width))

        return with_tile(level, self._cell(level, " ", is_corner), "*")

    def boxes_end_in_block(self) -> Level:
        """Boxes end frozen, as four cells in a square hold only walls and two or more targets."""
        level, solution = self._draft()
        tiles, width = level.apply(solution).tiles, level.width
        wanted = min(4, max(2, tiles.count("*")) // 2 * 2)

        def is_block(cell: int) -> bool:
            square = tiles[cell : cell + 2] + tiles[cell + width : cell + width + 2]
            return square.count("*") >= wanted and not square.strip("*#")

        self._cell(level, "#.*+", is_block)
        return level

    def most_boxes(self) -> Level:
        size = self._sizes.draw(self._rng)
        return self._draft(size._replace(boxes=self._sizes.boxes[-1]))[0]

    def long_answer(self) -> Level:
        level, _ = self._draft(self._sizes.draw(self._rng, self._sizes.largest()), "narrow")
        mutator = Mutator(self._rng.below(1 << 53), 0)
        length = self._solve(level).moves or 0
        for _ in range(_LENGTHENING_MUTANTS):
            mutant = mutator.mutant(level)
            if mutant and (moves := self._solve(mutant).moves) and moves >= length:
                level, length = mutant, moves
        return level

    def extreme_shape(self, extreme: Callable[[Sizes], Shape]) -> Level:
        """Half are bare rooms, with the player and a target in opposite corners."""
        level, _ = self._draft(self._sizes.draw(self._rng, extreme(self._sizes)), "open")
        if self._rng.below(2):
            return level
        top, *rows, bottom = level.rows
        tiles = top + "".join(f"#{row[1:-1].replace('#', ' ')}#" for row in rows) + bottom
        first, last = self._rng.shuffled([level.width + 1, len(tiles) - level.width - 2])
        tiles = moved(tiles, self._cell(level, ".+"), last, TARGETS, OFF_TARGET)
        return self._with_player(trusted_level(tiles, level.width), first)

    def _draft(self, size: Size | None = None, style: str = "") -> tuple[Level, str]:
        size, seed = size or self._sizes.draw(self._rng), self._rng.below(1 << 53)
        _require(0 < size.boxes < size.rows * size.cols)
        draft = reverse_play(*size, style or self._style, seed, 0, _NO_AIM, _NO_AIM)
        if draft is None:
            raise _NoDraftError
        level = trusted_level(draft[0], size.cols)
        return level, full_walk(level, draft[1])

    def _draft_with_a_box_to_spare(self) -> Level:
        size = self._sizes.draw(self._rng)
        return self._draft(size._replace(boxes=size.boxes - 1))[0]

    def _cell(self, level: Level, tiles: str, suits: Callable[[int], object] = bool) -> int:
        cells = [cell for cell, tile in enumerate(level.tiles) if tile in tiles and suits(cell)]
        _require(cells)
        return self._rng.choice(cells)

    def _with_player(self, level: Level, cell: int) -> Level:
        tiles = moved(level.tiles, find_player(level.tiles), cell, PLAYERS, GROUNDS)
        return trusted_level(tiles, level.width)


def _require(condition: object) -> None:
    if not condition:
        raise _NoDraftError


KINDS: dict[str, Callable[[EdgeCases], Level]] = {
    "already solved": EdgeCases.already_solved,
    "player on a target": EdgeCases.player_on_target,
    "a box must leave its target": EdgeCases.box_leaves_target,
    "smallest": partial(EdgeCases.extreme_shape, extreme=Sizes.smallest),
    "largest": partial(EdgeCases.extreme_shape, extreme=Sizes.largest),
    "widest": partial(EdgeCases.extreme_shape, extreme=Sizes.widest),
    "tallest": partial(EdgeCases.extreme_shape, extreme=Sizes.tallest),
    "one move": EdgeCases.one_move,
    "a box starts in a corner": EdgeCases.box_in_corner,
    "boxes end in a block": EdgeCases.boxes_end_in_block,
    "most boxes": EdgeCases.most_boxes,
    "long answer": EdgeCases.long_answer,
}
