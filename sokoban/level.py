"""The immutable `Level`, and what makes a board a valid one."""

from __future__ import annotations

from sokoban import _bits
from sokoban.errors import InvalidLevelError, counted
from sokoban.moves import Notation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

Cell = tuple[int, int]

MAX_CELLS = 65_536

# The tiles of XSB. Each pair is on plain floor, and then on a target.
GROUNDS, BOXES, PLAYERS = " .", "$*", "@+"
TILES = f"#{GROUNDS}{BOXES}{PLAYERS}"
JUDGE_TILES = "# .xXoO"  # The same, as the online judge writes them.
OFF_TARGET, TARGETS = TILES[1::2], TILES[2::2]
WITH_BOX = dict(zip(GROUNDS, BOXES, strict=True))
WITH_PLAYER = dict(zip(GROUNDS, PLAYERS, strict=True))
TO_GROUND = bytes.maketrans((BOXES + PLAYERS).encode(), GROUNDS.encode() * 2)  # For `str` too.

_TILE_BYTES = TILES.encode()
FLOOR = _bits.selector(TILES.replace("#", ""))
_BOXES, _PLAYERS = _bits.selector(BOXES), _bits.selector(PLAYERS)
_FROM_TEXT = str.maketrans("-_|", "  \n")


class Level:
    """A valid Sokoban position. Levels are equal when their boards are, whatever their titles.

    `text` is a board in XSB: `#` wall, `.` target, `$` box, `*` box on a target, `@` player,
    `+` player on a target, and space, `-` or `_` floor. A line end or `|` ends a row.

    Attributes:
        tiles: Every XSB tile, row after row, with nothing between the rows.
    """

    __slots__ = ("author", "tiles", "title", "width")
    tiles: str
    width: int
    title: str
    author: str

    def __new__(cls, text: str, *, title: str = "", author: str = "") -> Level:
        if not isinstance(text, str):
            raise TypeError(f"expected a board as a string, not {type(text).__name__}")
        return cls.from_rows(text.translate(_FROM_TEXT).splitlines(), title=title, author=author)

    @staticmethod
    def from_rows(rows: Sequence[str], *, title: str = "", author: str = "") -> Level:
        """Make a level from rows of XSB tiles, with spaces for floor."""
        tiles, width = _checked_board(rows)
        return trusted_level(tiles, width, title, author)

    @property
    def height(self) -> int:
        return len(self.tiles) // self.width

    @property
    def rows(self) -> tuple[str, ...]:
        """The rows in XSB, each `width` long."""
        return tuple(split_rows(self.tiles, self.width))

    @property
    def walls(self) -> frozenset[Cell]:
        """Cells are (row, column), from (0, 0) at the top left."""
        return self._cells("#")

    @property
    def boxes(self) -> frozenset[Cell]:
        return self._cells(BOXES)

    @property
    def targets(self) -> frozenset[Cell]:
        return self._cells(TARGETS)

    @property
    def player(self) -> Cell:
        return divmod(find_player(self.tiles), self.width)

    @property
    def legal_moves(self) -> str:
        """Each move that can be made now, in LURD with capitals for pushes."""
        from sokoban.replay import play

        return "".join([play(self, move, lenient=True)[1] for move in "LURD"])

    def apply(self, moves: str, *, notation: Notation = "lurd", lenient: bool = False) -> Level:
        """Return the position after `moves`, which are in LURD (in either case) or WASD.

        A blocked move raises `IllegalMoveError`, or is ignored if `lenient`.
        """
        from sokoban.replay import replay

        return replay(self, moves, notation=notation, lenient=lenient)[0]

    def canonical(self) -> Level:
        """Return the one level that stands for this puzzle, with no title.

        It is the same for every rotation and mirror image, whatever lies outside the walls, and
        wherever the player can walk to without a push.
        """
        from sokoban.canonical import canonical

        return canonical(self)

    def replace(self, *, title: str | None = None, author: str | None = None) -> Level:
        """Return the same board with another title or author."""
        title = self.title if title is None else title
        author = self.author if author is None else author
        return trusted_level(self.tiles, self.width, title, author)

    def is_solved(self) -> bool:
        """Return whether every box is on a target."""
        return "$" not in self.tiles

    def _cells(self, wanted: str) -> frozenset[Cell]:
        width = self.width
        return frozenset(divmod(i, width) for i, tile in enumerate(self.tiles) if tile in wanted)

    def _repr_svg_(self) -> str:
        from sokoban.render.svg import to_svg

        return to_svg(self)

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError(f"cannot change {name!r}: a Level is immutable")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[object, ...]:
        return trusted_level, (self.tiles, self.width, self.title, self.author)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Level):
            return NotImplemented
        return self.width == other.width and self.tiles == other.tiles

    def __hash__(self) -> int:
        return hash(self.tiles)

    def __str__(self) -> str:
        return "\n".join([row.rstrip() for row in self.rows])

    def __repr__(self) -> str:
        board = str(self).replace("\n", "|")
        return f"Level({board!r}, title={self.title!r})" if self.title else f"Level({board!r})"


_set_author, _set_tiles, _set_title, _set_width = (
    vars(Level)[name].__set__ for name in Level.__slots__
)


def trusted_level(tiles: str, width: int, title: str = "", author: str = "") -> Level:
    """Make a level, unchecked, of tiles that are known to be valid and to have no blank margins."""
    level = object.__new__(Level)
    _set_tiles(level, tiles)
    _set_width(level, width)
    _set_title(level, title)
    _set_author(level, author)
    return level


def split_rows(tiles: str, width: int) -> list[str]:
    return [tiles[start : start + width] for start in range(0, len(tiles), width)]


def find_player(tiles: str) -> int:
    """Return the index of the player's tile."""
    return max(tiles.find("@"), tiles.find("+"))


def find_boxes(level: Level) -> int:
    """Return, as bits, the cells of the boxes."""
    return _bits.cells(level.tiles, _BOXES)


def find_room(level: Level) -> int:
    """Return, as bits, the cells inside the walls."""
    return _bits.flood(1 << find_player(level.tiles), _bits.cells(level.tiles, FLOOR), level.width)


def find_outside(tiles: str, width: int) -> int:
    """Return, as bits, the cells that are neither wall nor inside the walls.

    `tiles` may be several valid boards of one width, one below another.
    """
    floor = _bits.cells(tiles, FLOOR)
    return floor ^ _bits.flood(_bits.cells(tiles, _PLAYERS), floor, width)


def walled_up(tiles: str, width: int) -> str:
    """Make those cells wall. A loose box or target stays, since it makes the level unsolvable."""
    outside = find_outside(tiles, width)
    return _bits.replaced(tiles, outside, b" *", b"##") if outside else tiles


def check_level(level: object) -> None:
    if not isinstance(level, Level):
        raise TypeError(f"expected a Level, not {type(level).__name__}: use Level(text) or load")


def check_size(height: int, width: int) -> None:
    """Refuse a board that is too large, before anything is spent on it."""
    if height * width > MAX_CELLS:
        raise InvalidLevelError(
            f"a board of {height} by {width} is too large: the limit is {MAX_CELLS:,} cells"
        )


def check_tiles(rows: Sequence[str], legend: str, advice: str = "") -> None:
    """Name the first character that is neither in the legend nor a space."""
    for number, row in enumerate(rows, 1):
        # Tabs may indent a row, but between tiles their width is anybody's guess.
        if unknown := row.strip(" \t").lstrip(f"{legend} "):
            raise InvalidLevelError(f"unknown tile {unknown[0]!r}{advice}", line=number)


def _checked_board(rows: Sequence[str]) -> tuple[str, int]:
    """Return a valid board's tiles and width, without blank margins."""
    tiles = "".join(rows)
    if not tiles.isascii() or tiles.encode().translate(None, _TILE_BYTES):
        check_tiles(rows, TILES)
        rows = [row.expandtabs() for row in rows]
    elif _is_walled_rectangle(rows, tiles):
        check_size(len(rows), len(rows[0]))
        _check_pieces(tiles)
        return tiles, len(rows[0])
    _check_pieces(tiles)
    rows = _trimmed(rows)
    tiles, width = "".join(rows), len(rows[0])
    _check_enclosed(tiles, width)
    return tiles, width


def _is_walled_rectangle(rows: Sequence[str], tiles: str) -> bool:
    if not tiles or len(set(map(len, rows))) > 1:
        return False
    width = len(rows[0])
    return not (rows[0] + rows[-1] + tiles[::width] + tiles[width - 1 :: width]).strip("#")


def _trimmed(rows: Sequence[str]) -> list[str]:
    rows = "\n".join([row.rstrip() for row in rows]).strip("\n").split("\n")
    indent = min([len(row) - len(row.lstrip()) for row in rows if row])
    width = max(map(len, rows)) - indent
    check_size(len(rows), width)
    return [row[indent:].ljust(width) for row in rows]


def _check_pieces(tiles: str) -> None:
    players_on_target = tiles.count("+")
    players = tiles.count("@") + players_on_target
    if players != 1:
        raise InvalidLevelError(f"{players or 'no'} players, where a level needs exactly one")
    if tiles.count("$") != tiles.count(".") + players_on_target:
        boxes, targets = (sum(map(tiles.count, kind)) for kind in (BOXES, TARGETS))
        raise InvalidLevelError(f"{counted(boxes, 'box')} but {counted(targets, 'target')}")


def _check_enclosed(tiles: str, width: int) -> None:
    inner_row = "0" + "1" * (width - 2) + "0"
    inner = int(inner_row * (len(tiles) // width - 2) + "0" * width, 2) if width > 2 else 0
    floor = _bits.cells(tiles, FLOOR)
    player = 1 << find_player(tiles)
    inside = _bits.flood(player, floor & inner, width)
    if gaps := player & ~inner or _bits.beside(inside, width) & floor & ~inner:
        row, column = divmod(gaps.bit_length() - 1, width)
        raise InvalidLevelError(
            f"the player can walk off the board at row {row + 1}, column {column + 1}"
        )
