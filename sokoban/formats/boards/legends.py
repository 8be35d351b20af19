"""Other alphabets for boards. A legend is seven characters, in the order of `TILES`."""

from __future__ import annotations

from sokoban.level import JUDGE_TILES, TILES, check_tiles

ORDER = "wall, floor, target, box, box on target, player, player on target"
TOOLS = {
    "gym-sokoban": "0124356",  # The digits of its `room_state`, with RAGEN's 6.
    "ragen": "#_OX√PS",
    "vagen": "#_OX√PS",
    "reasoning-gym": "+-X@$*%",
}

_EXTRA_TILES = "@!"  # Some courses have floor that no box may enter, and the player on it.


def tiles_of(legend: str) -> str:
    """Return the seven characters that a user has given or named. Raises `ValueError`."""
    if legend == "jumanji":  # It has seven letters, too.
        raise ValueError("jumanji has two grids and no legend: use sokoban.arrays.from_array")
    tiles = TOOLS.get(legend.lower(), legend)
    is_visible = tiles.isprintable() and " " not in tiles[:1] + tiles[2:]
    if not (len(tiles) == len(set(tiles)) == len(TILES) and is_visible):
        raise ValueError(
            f"a legend is seven different characters ({ORDER}) "
            f"or one of {', '.join(TOOLS)}, not {legend!r}"
        )
    return tiles


def xsb_rows(rows: list[str], legend: str) -> list[str]:
    """Return a board in XSB. A space is floor in any legend, unless one follows every tile."""
    if " " not in legend:
        cells = [row.split() for row in rows]
        if len(set(map(len, cells))) == 1 and all(len(cell) == 1 for row in cells for cell in row):
            rows = ["".join(row) for row in cells]
    return _translated([*map(str.rstrip, rows)], legend, f"--legend has only {legend!r}")


def has_judge_tiles(tiles: set[str]) -> bool:
    """Return whether a board of these characters is the judge's, or a course's variant of it."""
    has_player, has_box = not tiles.isdisjoint("oO!"), not tiles.isdisjoint("xX")
    # `@` is the player in most other legends, so it takes more to show that it is not.
    is_shown = has_player and has_box if "@" in tiles else has_player or has_box
    return is_shown and "#" in tiles and tiles <= {*JUDGE_TILES, *_EXTRA_TILES, "\t", "\n"}


def judge_rows(rows: list[str]) -> list[str]:
    """Return a judge's board in XSB."""
    advice = "--legend reads other tiles"
    if has_judge_tiles({*"".join(rows)}):
        advice = "`@` and `!` are a variant's floor that only the player may enter, not Sokoban"
    return _translated(rows, JUDGE_TILES, advice)


def _translated(rows: list[str], legend: str, advice: str) -> list[str]:
    check_tiles(rows, legend, f": {advice}")
    to_xsb = str.maketrans(legend, TILES)
    return [row.translate(to_xsb) for row in rows]
