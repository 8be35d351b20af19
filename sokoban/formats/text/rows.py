"""What a board's rows look like in a text file, as patterns. Every line has its end.

Few files need most of these, so `re` is left to compile them when one does.
"""

from __future__ import annotations

import re

from sokoban.formats.boards.parsing import FLOORS, LETTERS

TILE_CLASS = rf" \t{re.escape(f'{FLOORS}.$*@+{LETTERS}')}"
"""Every spelling of a tile but the wall, for a pattern's brackets."""

# Two letters in a row make a word, unless they are ones that legends use.
_NO_WORD = r"(?!.*[^\W\d_bgopwxBGOPWX]{2})"
_COUNTED = rf"{TILE_CLASS}0-9()|"
_HAS_PIECE = r"(?!.*\d[ \t]*\n).*[$@]"

_PLAIN_ROW = rf"[{TILE_CLASS}]*#[{TILE_CLASS}#]*\n"
_ROW_WITHOUT_WALLS = rf"(?![ \t]*\n)[{TILE_CLASS}]+\n"
# Unlike a title such as `#2 (14)`, these two end as a row does, or have a piece.
_ROW_WITH_NUMBERS = rf"(?=[{_COUNTED}#]*\n)(?=.*[#*B_-][ \t)|]*\n|(?=.*#)(?:.*\||{_HAS_PIECE})).*\n"
_ROW_WITH_UNKNOWN_TILES = rf"[{_COUNTED}]*#(?=.*#[ \t]*\n|{_HAS_PIECE}){_NO_WORD}.*\n"

RULE = re.compile(r"[-_| \t]*\n|[ \t]*\*{3,}[ \t]*\n|[^\d|]*\d[^|]*\n")
"""A line without walls that, at a board's top or bottom, is more likely a rule or a title."""

BORDERED_BY_BOXES = r"(?:[-_ \t\d]*(?:[*B](?:[^|\n]*[*B])?[-_ \t]*)?[|\n]){3,}"
"""A board without walls. The .sok specification lets a box on a target end a row."""

# In an unknown legend, a row of one symbol starts a board, and that symbol flanks the other rows.
_FOREIGN_TOP = r"""[ \t]*(?P<wall>[^\s;:/=*_~|.'"`>lurdLURD#-])(?: *(?P=wall)){2,}[ \t]*\n"""
# Words between symbols make a banner, but where the wall is a letter, so are the other tiles.
_FOREIGN_ROW = rf"[ \t]*(?P=wall)(?:(?<=[A-Za-z])|(?=\S+\n)|{_NO_WORD}).*(?P=wall)[ \t]*\n"
_ROW_IN_A_MARGIN = rf"(?![ \t>]*(?:;|::))(?=.*#)(?i:row|line)?{_NO_WORD}.*\n"
_COMMENT = r"Comment:\n(?:(?!Comment(?:-End)?:\n).*\n)*Comment-End:"
_RUN = re.compile(r"\n[ \t]*([^\slurdLURD])(?: *\1){2}")

HIDDEN_ROWS = (
    rf"(?m)^(?:(?P<comment>{_COMMENT})|(?P<quoted>[ \t]*>.*#)"
    rf"|{_FOREIGN_TOP}(?:{_FOREIGN_ROW}){{2,}}|(?=.*##)(?:{_ROW_IN_A_MARGIN}){{3,}})"
)
"""A board that only several lines together reveal, a quoted row, or a comment, which hides none."""

HIDDEN_START = rf"{_FOREIGN_TOP}|>.*#|(?=.*##){_ROW_IN_A_MARGIN}"


def row_in(legend: str) -> str:
    """Return the pattern of a row. Without a legend, it is in any of the usual ones."""
    if not legend:
        rarer = f"{_ROW_WITHOUT_WALLS}|{_ROW_WITH_NUMBERS}|{_ROW_WITH_UNKNOWN_TILES}"
        return rf"{_PLAIN_ROW}|(?![;\n]|\d+\n)(?:{rarer})"  # The usual prose fails at once.
    wall, tiles = re.escape(legend[0]), rf" \t{re.escape(legend[1:])}"
    no_word = rf"(?!.*[^\W\d{tiles}{wall}]{{2}})"
    number = "" if any(map(str.isdigit, legend)) else r"(?:[ \t]*\d+[:|.)]?)?"
    return rf"{number}[{tiles}]*{wall}(?:[{tiles}{wall}]*|{no_word}.*{wall}[ \t]*)\n"


def padding_in(legend: str) -> str:
    """Return the pattern of a line of nothing but floor, with which arrays pad a board."""
    return rf"(?m)^[ \t]*(?:{re.escape(legend[1])}[ \t]*){{3,}}$" if legend[1:2].strip() else ""


def may_hide_rows(prose: str) -> bool:
    """Rule out most prose quickly: it has no wall, and no line that starts with a run."""
    return "#" in prose or bool(_RUN.search(f"\n{prose}"))
