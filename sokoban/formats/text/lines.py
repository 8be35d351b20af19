"""What kind of thing each line of the prose between two boards is."""

from __future__ import annotations

import re

MOVES = re.compile(r"[\d()\[\]{}* \t]*[lurdLURD][lurdLURD\d()\[\]{}* \t]*|\[?\]\*?|[\[*]")
COMMENT_START = "Comment:"
COMMENT_END = "Comment-End:"
LABELS = ("text", "numbered", "quoted")
"""The kinds that can be a title, from the least likely to the most."""

_KEYS = (
    "title|author|copyright|collection|set|comment|description|id|date[a-z ]{0,20}"
    "|e-?mail|homepage|url|web ?site|difficulty|solver|optimizer|time"
)
_LINE = re.compile(
    rf"(?P<moves>{MOVES.pattern})"
    rf"|(?P<solution>(?P<name>(?:best )?solution(?:[ /(][^:]*)?)(?::(?P<inline>{MOVES.pattern})?)?)"
    r"|(?P<end>comment[-_ ]end\s*:?)"
    rf"|(?:;+(?!;)\s*(?!\s))?(?:(?P<property>(?P<key>{_KEYS})\s*:(?P<value>.*))"
    r"|(?P<rule>(?P<mark>[-=*#_~/;:])(?P=mark){2,}|```\w*)"
    r"|(?P<numbered>(?:level|maze|puzzle|screen)?[ :#]*\d+)"
    r"|(?P<quoted>'.+'))",
    re.IGNORECASE,
)


class Line:
    """A stripped line, or all of a `Comment:` block.

    Attributes:
        kind: "blank", "text", "comment" or the name of an outer group in `_LINE`.
        text: What it says, without the `;` that may start it.
        key, value: A property's, or the title and the moves of `Solution: RR`.
    """

    def __init__(self, kind: str, text: str = "", key: str = "", value: str = "") -> None:
        self.kind = kind
        self.is_commented = kind != "comment" and text.startswith(";")
        self.text = text[1:].lstrip(";").lstrip() if self.is_commented else text
        self.key = key
        self.value = value


BLANK = Line("blank")


def lines_in(prose: str) -> list[Line]:
    """Return the lines without rules, and without the `::` comments that no program is to show."""
    lines: list[Line] = []
    texts: list[str] = []  # as they were written, for a comment's sake
    start = None  # of a comment that may yet be closed
    for text in map(str.strip, prose.split("\n")[:-1]):
        if text.startswith("::"):
            continue
        line = line_of(text) if text else BLANK
        if line.kind == "end":
            if start is not None:
                lines[start:], start = _comment(texts), None
            continue
        if start is None and text[: len(COMMENT_START)].title() == COMMENT_START:
            start, texts = len(lines), []
        texts.append(text)
        if line.key != "rule" or text.startswith("; "):
            lines.append(line)
        elif lines and lines[-1].kind == "moves":
            lines.append(BLANK)
    return lines


def line_of(text: str) -> Line:
    if (match := _LINE.fullmatch(text)) is None:
        return Line("text" if text.strip(";") else "property", text)
    if match["rule"]:
        return Line("property", text, "rule")
    if match["key"]:
        return Line("property", text, match["key"].lower(), match["value"].strip())
    return Line(str(match.lastgroup), text, (match["name"] or "").strip(), match["inline"] or "")


def _comment(texts: list[str]) -> list[Line]:
    first = texts[0][len(COMMENT_START) :].strip()
    notes = [*filter(None, [first]), *[text.removeprefix("; ") for text in texts[1:]]]
    return [Line("comment", "\n".join(notes))] if notes else []
