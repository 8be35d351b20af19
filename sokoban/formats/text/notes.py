"""The prose between two boards: whose it is, and the title, author and saved games in it.

The .sok specification is the rule. Below a board come its notes, then each saved game with a title
above it and notes below it, then the next board's title. Other files put more than a title above
a board, so a board's heading is a whole paragraph.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import dropwhile

from sokoban.errors import SokobanError
from sokoban.formats.entry import Game
from sokoban.formats.text.lines import BLANK, LABELS, Line
from sokoban.level import Level
from sokoban.replay import replay

_IN_HEADINGS = (*LABELS, "property")
_WORD = re.compile(r"[\w ]{1,12}")
_NAME = re.compile(r"[LURDlurd][lurd]{2,5}")  # such as `Dull`, above a game


class Details:
    """What the lines above and below a board say about it."""

    def __init__(self, heading: str = "", lines: Iterable[Line] = ()) -> None:
        self.heading = heading
        self.lines = [line for line in lines if line is not BLANK]
        self.games: list[Game] = []

    def take(self, *keys: str) -> str:
        """Remove from the notes the first of these properties that they have, and return it."""
        for key in keys:
            for line in self.lines:
                if line.key == key and line.value:
                    self.lines.remove(line)
                    return line.value
        return ""

    def take_title(self) -> str:
        """Return the `Title:` or the heading. A heading that says more stays as a note."""
        title = self.take("title") or self.heading
        if self.heading.lower() not in title.lower() and not self.heading.isdecimal():
            self.lines.insert(0, Line("comment", self.heading))
        return title

    @property
    def notes(self) -> str:
        return _notes(self.lines)

    def read_below(self, lines: list[Line], level: Level | None) -> None:
        """Take the notes and the saved games."""
        is_untitled = not (self.heading or has_title(self.lines))
        if is_untitled and lines and lines[0].is_commented and lines[0].kind in LABELS:
            self.heading, lines = _title(lines[0]), lines[1:]
        for index in range(len(lines) - 1):
            is_first = index == 0 or lines[index - 1] is BLANK
            if is_first and _NAME.fullmatch(name := lines[index].text):
                # Below a blank line a game may be another game, so there it takes a capital.
                below = lines[index + 1 : index + 2 + name.istitle()]
                if next((line for line in below if line is not BLANK), BLANK).kind == "moves":
                    _relabel(lines, index, level)
        (_, _, notes), *games = _split_games(lines, level is not None and level.is_solved())
        self.lines += [line for line in notes if line is not BLANK]
        is_untitled = not (self.heading or has_title(self.lines))
        for title, moves, notes in games:
            if is_untitled:  # Only a board has a `Title:`.
                is_untitled = not has_title(notes)
                self.lines += [line for line in notes if line.key == "title"]
                notes = [line for line in notes if line.key != "title"]
            self.games.append(Game("".join("".join(moves).split()), title, _notes(notes)))


def heading_of(lines: list[Line]) -> Details:
    """Read the lines above a board. Its title is the quoted, the numbered or else the last."""
    details = Details(lines=lines)
    if labels := [line for line in reversed(lines) if line.kind in LABELS]:
        label = max(labels, key=lambda line: LABELS.index(line.kind))
        details.lines.remove(label)
        details.heading = _title(label)
    return details


def has_title(lines: Iterable[Line]) -> bool:
    return any(line.key == "title" and line.value for line in lines)


def title_start(lines: list[Line]) -> int | None:
    """Return where the last `Title:`'s paragraph starts, if no other title or game is below it."""
    for index in reversed(range(len(lines))):
        if has_title([lines[index]]):
            below = dropwhile(lambda line: line.kind in _IN_HEADINGS, lines[index:])
            is_last = all(line.kind in ("blank", "property", "comment") for line in below)
            return _run_start(lines, index, *_IN_HEADINGS) if is_last else None
    return None


def _run_start(lines: list[Line], end: int, *kinds: str) -> int:
    """Return where the lines of these kinds start that go on up to `end`."""
    while end and lines[end - 1].kind in kinds:
        end -= 1
    return end


def heading_start(lines: list[Line], above: Details | None, titles_lead: bool) -> int:
    """Return where the lines stop being about what is above, and start on the board below.

    `above` is the previous board's, if there is one. If `titles_lead`, the file puts `Title:`
    above its boards.
    """
    if titles_lead and (start := title_start(lines)) is not None:
        return start
    end = _run_start(lines, len(lines), "blank")
    start = _run_start(lines, end, *_IN_HEADINGS)
    paragraph, touches_board = lines[start:end], end == len(lines)
    if not paragraph:
        return start
    last = paragraph[-1]
    if above is None or (start and lines[start - 1] is BLANK):
        names = LABELS if len(paragraph) == 1 else ("numbered", "quoted")
        is_heading = any(line.kind in names for line in paragraph)
        return start if touches_board or is_heading else end
    # The paragraph touches what is above, which keeps all of it but a title.
    if touches_board:
        numbers = (index for index in range(start, end) if lines[index].kind == "numbered")
        return next(numbers if above.heading else iter(()), end - (last.kind in LABELS))
    is_next_title = above.heading and _is_plain(last) and (end == 1 or last.kind == "numbered")
    return end - 1 if is_next_title else end


def relabel_word(lines: list[Line], above: Details, level: Level | None) -> None:
    """Make a title of a word such as `lull` that stands where one would, and is no legal game."""
    last = _run_start(lines, len(lines), "blank") - 1
    if last < 0 or (last and lines[last - 1] is not BLANK):
        return
    word = lines[last].text
    is_name = word.istitle() and _NAME.fullmatch(word)
    if (above.heading or last == len(lines) - 1 or is_name) and _WORD.fullmatch(word):
        _relabel(lines, last, level)


def _relabel(lines: list[Line], index: int, level: Level | None) -> None:
    """Make text of a line of moves, unless `Solution` announces it or it can be played."""
    word, before = lines[index].text, _run_start(lines, index, "blank")
    if lines[index].kind != "moves" or (before and lines[before - 1].kind == "solution"):
        return
    with suppress(SokobanError):
        made = replay(level, word)[1] if level else ""
        if made == word if word.istitle() and word.isalpha() else made:
            return
    lines[index] = Line("text", word)


def _split_games(lines: list[Line], is_solved: bool) -> list[tuple[str, list[str], list[Line]]]:
    """Return each game's title, lines of moves and notes. The first has only the board's notes."""
    notes: list[Line] = []
    games: list[tuple[str, list[str], list[Line]]] = [("", [], notes)]
    is_in_game = False
    for index, line in enumerate(lines):
        if line.kind == "moves" and is_in_game:
            games[-1][1].append(line.text)
        elif line.kind == "moves":
            title, notes = _take_game_title(notes), []
            games.append((title, [line.text], notes))
        elif line.kind == "solution" and (line.value or (is_solved and _is_bare(lines, index))):
            games.append((line.key, [line.value], []))
            # Among other properties, `Solution: RR` is one more, and the notes go on below it.
            notes = games[-1][2] if index and lines[index - 1] is BLANK else notes
        else:
            notes.append(line)
        is_in_game = line.kind == "moves" or (line.kind == "solution" and line.value != "")
    return games


def _is_bare(lines: list[Line], heading: int) -> bool:
    """A heading with no moves below it is a solution, where none are needed."""
    below = [line for line in lines[heading + 1 : heading + 3] if line is not BLANK]
    return not below or below[0].kind != "moves"


def _take_game_title(notes: list[Line]) -> str:
    """Remove the last line of text, if a blank one precedes it or it is the only one."""
    last = _run_start(notes, len(notes), "blank") - 1
    if last < 0:
        return ""
    line, touches_game = notes[last], last == len(notes) - 1
    if line.kind == "solution":
        return notes.pop(last).key
    is_label = line.kind in LABELS
    if last == 0:
        is_title = _is_plain(line) or (is_label and touches_game)
    else:
        is_title = notes[last - 1] is BLANK and (is_label or (line.is_commented and touches_game))
    return notes.pop(last).text if is_title else ""


def _is_plain(line: Line) -> bool:
    """Return whether a line could be a title, and could be no `Key: value`."""
    return line.kind in LABELS and ":" not in line.text


def _title(line: Line) -> str:
    return line.text[1:-1] if line.kind == "quoted" else line.text


def _notes(lines: list[Line]) -> str:
    empty = ("title", "author", "copyright", "rule")
    kept = [line for line in lines if line.value or line.key not in empty]
    return "\n".join([line.text for line in kept if line is not BLANK])
