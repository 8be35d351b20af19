"""The grammar of an answer in lower case. It reads all of a text, or names the word that stops it.

    answer = { [step number] {filler} [count] move [count] [remark] }

Punctuation may stand anywhere, and one answer has one spelling: letters, words or arrows.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from sokoban.errors import FormatError
from sokoban.formats.run_length import MAX_LENGTH, expand
from sokoban.moves import Notation

_KEYS = {"lurd": "lurd", "wasd": "awds"}
_TO_LURD = str.maketrans("awds", "lurd")
_WORDS = ("left", "up", "right", "down", "west", "north", "east", "south")
_ARROWS = (*"←↑→↓⇐⇑⇒⇓⬅⬆➡⬇<^>v", *(rf"\{word}arrow" for word in _WORDS[:4]))
_MOVE_OF = {name: "lurd"[i % 4] for names in (_WORDS, _ARROWS) for i, name in enumerate(names)}
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT_OF = {name: i for row in (_NUMBERS, ("once", "twice")) for i, name in enumerate(row, 1)}

_WORD = "|".join(_WORDS)
_PUNCTUATION = r"""\s,.;:|*_`'"“”\u2018\u2019$\[\](){}•\ufe0f\-"""
_NUMBER = r"[1-9][0-9]{0,2}(?![0-9])"
_TIMES = r"(?: ?(?:x|\u00d7|\\times) ?|\*| \* )"
_AMOUNT = rf"(?:{_NUMBER}|{'|'.join(_NUMBERS)}) (?:time|step|cell|square|tile|space)s?\b"
_AFTER = rf"(?:{_TIMES}|\^\{{?){_NUMBER}|(?:by )?{_AMOUNT}|once\b|twice\b"
_TOKEN = rf"""
    (?P<step>(?:step|move|action)[ ]?[0-9]{{1,9}}\b(?![ ](?:step|time|{_WORD}))
      |[0-9]{{1,9}}(?=[.):]|[ ]\||[ ][lurdwas]\b))
  | (?:(?P<before>{_NUMBER}(?-x:{_TIMES})|(?-x:{_AMOUNT} ))(?:to[ ]the[ ])?)?
    (?P<move>MOVE)
    (?:(?:[ ]?\(|[ ])?(?P<after>(?-x:{_AFTER})|(?<![ (]){_NUMBER}(?![a-z])))?
    (?:[ ]?\((?:push|walk|(?:move[ ]|push[ ])?(?P<remark>{_WORD}|[lurd]))\))?
  | (?P<filler>(?:move|go|walk|push|action|then|and|the[ ]box)(?![a-z]))
  | \([0-9]+[ ]moves\) | \\(?:text[a-z]*|math[a-z]+|boxed|[ ,;])
  | (?P<other>\.\.|[^{_PUNCTUATION}ARROW]+)
"""


class UnreadableError(ValueError):
    """Its message is the word that the grammar does not allow there."""


def read_moves(text: str, notation: Notation) -> str:
    """Return the moves in lower-case LURD, or raise `UnreadableError`."""
    runs: list[tuple[str, int]] = []
    step, length, awaited = None, 0, ""
    for token in _tokens(text, notation):
        if token["other"]:
            raise UnreadableError(token[0])
        if token["step"]:
            number = _count(token["step"])
            # Every step is there, from the first, and has a move.
            is_next = number == step + 1 if step is not None else number <= 1 and not runs
            if not is_next or awaited:
                raise UnreadableError(token[0])
            step, awaited = number, token[0]
        elif token["filler"]:
            awaited = token[0]
        elif token["move"]:
            runs.append(_run(token, notation, length))
            length, awaited = length + len(runs[-1][0]) * runs[-1][1], ""
            if length > MAX_LENGTH:
                raise UnreadableError(token[0])
    unclosed = [opening for opening, end in ("[]", "{}") if text.count(opening) > text.count(end)]
    if cut := awaited or "".join(unclosed) or "," * text.rstrip().endswith(","):
        raise UnreadableError(cut)
    return "".join([moves * count for moves, count in runs])


def plain_moves(text: str, notation: Notation) -> str:
    """Return the moves of the commonest answers, which are quick to read, or else ""."""
    words = text.replace("||", " ").replace(", ", " ").split()
    if len(text) > MAX_LENGTH or text.rstrip().endswith(","):
        return ""
    if len(words) == 1 and not words[0].strip(_KEYS[notation]):
        return _letters(words[0], notation)
    if words[:1] == ["1."] and words[::2] == [f"{n + 1}." for n in range(len(words) // 2)]:
        del words[::2]
    return "".join([word[0] for word in words]) if {*words} <= {*_WORDS[:4]} else ""


def kinds_of(text: str, notation: Notation) -> Iterator[str]:
    """Yield what each word of the text is: a "move", a "step" number, a "filler" or "other"."""
    for token in _tokens(text, notation):
        if kind := "move" if token["move"] else token.lastgroup:
            yield kind


def _tokens(text: str, notation: Notation) -> Iterator[re.Match[str]]:
    """Yield the tokens of the text, in the spelling of its first word or letter, or as arrows."""
    spellings = _spellings(notation)
    first = spellings["first"].search(text)
    return spellings[(first and first.lastgroup) or "arrows"].finditer(text)


def _run(token: re.Match[str], notation: Notation, length: int) -> tuple[str, int]:
    """Return a token's moves and their count. `length` moves come before it."""
    before, after, remark = token["before"], token["after"], token["remark"]
    moves = _MOVE_OF.get(token["move"]) or _letters(token["move"], notation)
    count = _count(before or after or "1")
    is_total = after and "(" in token[0] and "step" in after and count == length + 1 > 2
    is_ambiguous = is_total or (before and after) or (count > 1 and len(moves) > 1)
    if is_ambiguous or (remark and _MOVE_OF.get(remark, remark) != moves):
        raise UnreadableError(token[0])
    return moves, count


def _letters(word: str, notation: Notation) -> str:
    moves = word.translate(_TO_LURD) if notation == "wasd" else word
    if moves.isalpha():
        return moves
    if moves[0].isalpha():  # `r3u2` is `3r2u`.
        moves = re.sub("([a-z])([0-9]+)", r"\2\1", moves)
    try:
        return expand(moves)
    except FormatError:
        raise UnreadableError(word) from None


def _count(text: str) -> int:
    digits = re.search("[0-9]+", text)
    return int(digits[0]) if digits else _COUNT_OF[text.removeprefix("by ").split()[0]]


@cache
def _spellings(notation: Notation) -> dict[str, re.Pattern[str]]:
    key = f"[{_KEYS[notation]}]"
    end = r"(?:(?=x[0-9])|(?![^\W\d_]|['\u2019][a-z]))"  # So `upper` and `I'd` hold no moves.
    start = rf"(?<![a-z])(?<!{key}\))(?!1{key})"  # A failed match is not tried again inside.
    counted = rf"{start}(?:{_NUMBER}(?:{key}+|\({key}+\){key}*))+(?![a-z0-9(])"
    moves = {
        "words": rf"(?:{_WORD}){end}",
        "letters": rf"{counted}|(?:{key}+{_NUMBER})+\b|{key}+{end}",
        "arrows": "|".join(map(re.escape, _ARROWS)),
    }
    first = rf"(?<![a-z\\])(?:(?P<words>{moves['words']})|(?P<letters>{key}+{end}))"
    patterns = {"first": re.compile(first)}
    for spelling, move in moves.items():  # Between words or letters, an arrow is punctuation.
        token = _TOKEN.replace("MOVE", move).replace("ARROW", "" if spelling == "arrows" else "→>")
        patterns[spelling] = re.compile(token, re.VERBOSE)
    return patterns
