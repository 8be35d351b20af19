"""One JSON document of levels: an array, or an object whose keys are their titles."""

from __future__ import annotations

from collections.abc import Iterator

from sokoban.formats.records.json_values import Object

MAX_DEPTH = 16
BOARD_KEYS = ("board", "rows", "grid", "map", "layout", "level", "puzzle", "lines", "data")


def board_key(value: object) -> str | None:
    """Return the key of the board, if this is one level's object."""
    if not isinstance(value, dict):
        return None
    if "board" in value:
        return "board"
    return next((key for key in BOARD_KEYS if _is_board(value.get(key))), None)


def split(document: object) -> tuple[dict[str, object], list[tuple[str, object]]]:
    """Return what a document says of its collection, and each level with its key."""
    if not isinstance(document, Object):
        return {}, [*_levels("", document, 0)]
    if _may_hold_boards(document.get("levels")):
        inner = document["levels"]
        members = inner.members if isinstance(inner, Object) else [("", inner)]
        about = {key: value for key, value in document.items() if key != "levels"}
    else:
        about = {key: value for key, value in document.items() if _is_detail(key, value)}
        members = [member for member in document.members if not _is_detail(*member)]
    if not members:
        return {}, [("", document)]
    return about, [level for member in members for level in _levels(*member, 0)]


def _is_detail(key: str, value: object) -> bool:
    return key in ("collection", "notes", "description") or not _may_hold_boards(value)


def _levels(key: str, value: object, depth: int) -> Iterator[tuple[str, object]]:
    if isinstance(value, list) and depth < MAX_DEPTH and not _are_rows(value):
        for item in value:
            yield from _levels("", item, depth + 1)
    else:
        yield key, value


def _may_hold_boards(value: object) -> bool:
    return isinstance(value, list | dict) or _is_text_board(value)


def _is_board(value: object) -> bool:
    return _are_rows(value) if isinstance(value, list) else _is_text_board(value)


def _is_text_board(value: object) -> bool:
    return isinstance(value, str) and ("\n" in value.strip() or value.count("|") > 1)


def _are_rows(items: list[object]) -> bool:
    return bool(items) and all(map(_is_row, items))


def _is_row(item: object) -> bool:
    if isinstance(item, list):
        return bool(item) and all(isinstance(c, str | int) and len(str(c)) == 1 for c in item)
    return isinstance(item, str) and not _is_text_board(item)
