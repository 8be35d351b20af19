"""Finding the answer in a reply: free text, as language models and other solvers print it.

The answer is in one place, which the text alone picks. So listing several gains nothing.
"""

from __future__ import annotations

import re
from typing import Literal, NamedTuple, cast

from sokoban.answers.grammar import UnreadableError, kinds_of, plain_moves, read_moves
from sokoban.errors import check_choice
from sokoban.moves import NOTATIONS, Notation

Place = Literal["tags", "boxed", "json", "label", "block"]

_THINKING = re.compile(  # Its one group says whether the tag ends the thinking.
    r"[<\[](?=(/|\|channel\|>final)?)"
    r"(?:/?(?:think(?:ing)?|thought|reasoning)>|/?think\]|\|channel\|>\w+)"
)
# A model's special tokens, a terminal's colours, and code fences.
_UNSEEN = re.compile(r"<\|\w+\|>|\x1b\[[\d;]*m|\r|\ufeff|```(?:[a-z]+(?=\r?\n(?!```)))?")
_BOARD = re.compile(r"\n\n?(?: {0,99}[#+][-#+ .$*@_√%oxps]*[#+] *\n{0,2})+")
_MARK = re.compile(
    r"""<(?P<tag>answer|solution|actions?)>(?!(?:\W{0,5}|`?\ and\ `?)(?:</\w+>`?)?\ tags?\b)
        (?:(?P<tags>(?:[^<]|(?!</?(?P=tag)>)<|</(?P=tag)>\s*<action>)*)</(?P=tag)>|\s*answer:)?
    | \\boxed\s?(?P<boxed>\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\}?)*\}?)*\}?)
    | "(?P<field>answer|final_answer|solution|moves|actions|(?P<step>action|move))"\s*:\s*
        (?P<json>\[[^\]]*\]?|"[^"]*"?)
    | \n[*#\ ]{0,9}(?:final\ )?(?:(?P<heading>answer)|solution|lurd)
        (?:\ \([^()\n]*\))?[*#\ ]*(?::|(?=\n))
    | (?P<phrase>answer)(?:\ is)?[*\ ]*:
    """,
    re.VERBOSE,
)
# All that may stand in a clause before "answer". Other words may disown it, as "wrong" does.
_LEAD_IN = re.compile(
    r"(?:[\n.;!?>{]|,(?!\W*\Z))(?:[^a-z]|\b(?:so|thus|therefore|hence|instead|and|here|is|s"
    r"|the|my|our|final|correct|corrected|revised|right|best|actual)\b)*\Z"
)
_OPENINGS = {"tags": "<answer>", "label": "answer:"}
_NEXT_OBJECT = re.compile(r"\},\s*\{")
_INNER_MARK = re.compile(r'^(\W*)(?:answer|solution|moves|actions?)"?:')
# These announce a block, but are too common in reasoning to mark an answer with prose after it.
_WEAK_LABEL = re.compile(
    r"(?:\b(?:solution|moves|actions|path|plan|sequence)(?: is| are)?|\d m?s)[* ]*:(?! *\d+\b)"
    r"|\b(?:answer|solution) is (?=\W?\W?[lurd]+\b)"
)
_DISOWNING_LABEL = re.compile(
    r"\b(?:wrong|incorrect|invalid|failed|previous|example|sample)(?:\W+\w+)?(?: is| are|\W*:)\W*$"
)
# No list has every word that disowns, so a label's qualifier must be one that is known not to.
_UNKNOWN_QUALIFIER = re.compile(
    r"""(?<![\w-])(?!(?:a|an|the|my|our|your|its|this|these|of|in|as|so|and|is|are|s|all|one
      |following|final|full|complete|whole|entire|overall|combined|total|detailed|exact|actual
      |correct|corrected|revised|updated|right|valid|possible|proposed|working|winning|required
      |resulting|found|best|optimal|shortest|minimal|step|step-by-step|move|action|push|solution
      |player|sokoban|lurd|wasd|bfs|dfs|ucs|ida|astar|greedy)[*\ ])
    ([a-z][a-z-]*)[*\ ]+(?:answer|solution|moves|actions|path|plan|sequence)
    (?:\ is|\ are|\W*:)\W*$""",
    re.VERBOSE,
)
_LIST_ITEM = re.compile(r"\W{0,9}(?:(?:step|move|action) ?)?\d+[.):| ]|\s*[-*•] |(?:action|move):")
_MISTYPED = re.compile(r"\W*[lurd]{2}\w*\W*$")
_FIGURES = re.compile(
    r"(?=.{0,120}$)(?=.*\d)(?!.*(?: [a-z]+){6}|.*\(\d+,).*\b(?:nodes|states|moves|pushes|steps"
    r"|boxes|(?:run)?time|seconds?|memory|cost|length|depth|reward|expanded|explored|visited)\b"
    r"|\W*(?:state|board|solved|done)\W*$"
)


class Reading(NamedTuple):
    """A reply's moves in lower-case LURD, the place of its answer, and a word that is no move."""

    moves: str = ""
    found_in: Place | None = None
    unreadable: str | None = None


def read_reply(reply: str | None, notation: Notation = "lurd") -> Reading:
    """Find the answer and read it. No text raises an error, and the time is linear."""
    check_choice("notation", notation, NOTATIONS)
    if not isinstance(reply, str | None):
        raise TypeError(f"expected a reply as a string, not {type(reply).__name__}")
    text = "\n" + _without_thinking((reply or "").lower()).rstrip()
    # A shortcut for the commonest replies: a plain list that is tagged, labelled or numbered.
    place: Place = "tags" if text.endswith("</answer>") else "label"
    head, mark, last = text.removesuffix("</answer>").rpartition(_OPENINGS[place])
    is_plain = "\n" not in last if mark else text.startswith("\n1. ") and place != "tags"
    if mark and place == "label":  # It may be in a sentence, or in a place that was cut off.
        is_plain = is_plain and _is_label(head, len(head)) and "{" not in head and "<" not in head
    if is_plain and (moves := plain_moves(last, notation)):
        return Reading(moves, place if mark else "block")
    marked, lines = _last_marked(_BOARD.sub("\n", _UNSEEN.sub("", text)), notation)
    later = block = _pop_block(lines, notation)
    while marked.found_in and lines and not later.moves:
        if _is_prose(lines[-1], notation):
            lines.pop()
        else:
            later = _pop_block(lines, notation)
    if later.moves and later.moves == marked.moves:
        return marked
    if later.moves or block.found_in:  # Other moves withdraw a marked answer, even before prose.
        return block if block.unreadable is None else block._replace(moves="")
    return marked


def _without_thinking(reply: str) -> str:
    """A chat template may have opened the thinking. If it is never closed, nothing is left."""
    parts = _THINKING.split(reply)
    ends = [True, *map(bool, parts[1::2]), False]
    kept = [text for i, text in enumerate(parts[::2]) if ends[i] and not ends[i + 1]]
    return "\n\n".join(kept) if ends[-2] else ""


def _last_marked(text: str, notation: Notation) -> tuple[Reading, list[str]]:
    """Return the last answer that has a mark, and the lines after it."""
    marks = list(_MARK.finditer(text))
    for mark in reversed(marks):
        place, end = mark.lastgroup, mark.end()
        if place == "json" and _is_one_of_several(mark, marks):
            return Reading("", "json", mark["field"]), []
        if place in ("tags", "boxed", "json"):
            content = _INNER_MARK.sub(r"\1", mark[place])
            return _read(cast("Place", place), [content], notation), text[end:].split("\n")[1:]
        is_final = mark["heading"] or text.endswith("final ", 0, mark.start())
        if is_final or _opens_with_move(text[end : end + 99], notation):  # Or it is a mention.
            if place == "tag":
                return Reading("", "tags", f"<{mark['tag']}>"), []  # It is never closed.
            if place == "phrase" and not _is_label(text, mark.start()):
                break  # It is no answer, but it may withdraw an earlier one.
            lines = text[end:].split("\n")[::-1]
            passage = _pop_passage(lines, notation, edges=[0]) or lines[-1:]
            return _read("label", passage, notation), lines[::-1]
    return Reading(), text.split("\n")


def _is_label(text: str, start: int) -> bool:
    return bool(_LEAD_IN.search(text, max(start - 60, 0), start))


def _is_one_of_several(field: re.Match[str], marks: list[re.Match[str]]) -> bool:
    """Return whether a JSON field has one move among others, or is in a list's later object."""
    if field["step"]:
        return sum(bool(other["step"]) for other in marks) > 1
    alike = [other for other in marks if other["field"] == field["field"]]
    return len(alike) > 1 and bool(_NEXT_OBJECT.search(field.string, alike[-2].end(), field.end()))


def _pop_block(lines: list[str], notation: Notation) -> Reading:
    """Read the moves that the lines end with. Remove them, and the line of prose before them.

    If a word of their label may disown them, it is returned beside them as `unreadable`.
    """
    passage = _pop_passage(lines, notation, edges=[0, -1])[::-1]
    prose = lines.pop() if lines else ""
    *before, after = _WEAK_LABEL.split(prose)
    label = (prose.removesuffix(after) if before else prose)[-60:]
    if _DISOWNING_LABEL.search(label):
        return Reading()
    if before and _opens_with_move(after, notation):
        block = _read("label", [after, *[line for line in passage if line != prose]], notation)
    else:
        block, text = _read("block", passage, notation), "\n".join(passage).lstrip()
        # After prose, these are more often the start of a sentence or of a plan than an answer.
        is_slight = len(block.moves) == 1 or "filler" in kinds_of(text, notation)
        if prose and is_slight and not text.startswith("action"):
            return Reading()
    qualifier = block.moves and _UNKNOWN_QUALIFIER.search(label)
    return block._replace(unreadable=qualifier[1]) if qualifier else block


def _pop_passage(lines: list[str], notation: Notation, edges: list[int]) -> list[str]:
    """Pop lines while they have nothing but moves or figures, and return those with moves.

    So that no part passes for the whole, the line that stops this is returned too if it goes on
    with a list, or is adjacent and looks like moves at one of its `edges`.
    """
    passage: list[str] = []
    last = ""
    while lines:
        line, kinds = lines[-1], [*kinds_of(lines[-1], notation)]
        if "other" not in kinds:
            last = line if kinds else last
            passage.append(line if kinds or line.strip() in ("[", "]") else "")
        elif _LIST_ITEM.match(line) and last:
            return [*passage, line] if _LIST_ITEM.match(last) or last[0] == " " else passage
        elif kinds[0] == "move" or _WEAK_LABEL.search(line) or not _FIGURES.match(line):
            is_like = _MISTYPED.match(line) or any(kinds[edge] != "other" for edge in edges)
            passage += [line] if last and passage[-1] and is_like else []
            break
        lines.pop()
    return passage if last else []


def _opens_with_move(text: str, notation: Notation) -> bool:
    return next((k for k in kinds_of(text, notation) if k in ("move", "other")), "") == "move"


def _is_prose(line: str, notation: Notation) -> bool:
    """Tell quickly, by its first words, that a line is no block and has no label of one."""
    has_label = (":" in line or " is " in line) and _WEAK_LABEL.search(line)
    return not has_label and (not line or "other" in kinds_of(line, notation))


def _read(place: Place, lines: list[str], notation: Notation) -> Reading:
    """Read each list or paragraph by itself. If there are several, they must all say the same."""
    parts: list[list[str]] = []
    for above, line in zip(["", *lines], lines, strict=False):
        is_item, in_list = _LIST_ITEM.match(line), parts and _LIST_ITEM.match(parts[-1][0])
        if line and (in_list if is_item else above and not in_list):
            parts[-1].append(line)
        elif line:
            parts.append([line])
    try:
        answers = [read_moves("\n".join(part), notation) for part in parts] or [""]
        for part, moves in zip(parts, answers, strict=False):
            is_wrapped = part[1:] and not _LIST_ITEM.match(part[0])
            last = read_moves(part[-1], notation) if is_wrapped else ""
            if moves != answers[0] or (last[1:] and moves in (last * 2, last * len(part))):
                raise UnreadableError(part[-1].strip())  # It may go on, restate or correct.
    except UnreadableError as error:
        return Reading("", place, str(error)[:40])
    return Reading(answers[0], place if answers[0] else None)
