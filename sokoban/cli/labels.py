"""The JSON Lines that `solve` writes."""

from __future__ import annotations

from zlib import crc32

from sokoban.formats.entry import Entry
from sokoban.formats.json_lines import encode
from sokoban.result import Result

_NO_SEARCH = Result("unsolvable", None, 0, 0.0)  # the empty fields of an invalid level


def record(
    file: str, entry: Entry, result: Result | None, objective: str | None, memory_limit: int
) -> str:
    """Return a level's line. It is put together by hand, as `json.dumps` rivals a quick search."""
    if result is None:
        status, result = f'"invalid", "error": {encode(str(entry.error))}', _NO_SEARCH
    elif result.status == "memory-limit":
        status = f'"memory-limit", "memory_limit": {memory_limit}'
    else:
        status = f'"{result.status}"'
    moves = result.solution
    solution = (
        '"solution": null, "moves": null, "pushes": null'
        if moves is None
        else f'"solution": "{moves}", "moves": {len(moves)}, "pushes": {result.pushes}'
    )
    proof = f'"optimal": {_word(result.optimal)}'
    if objective:
        bound = "null" if result.lower_bound is None else result.lower_bound
        proof += (
            f', "objective": "{objective}", '
            f'"best_solution": {_word(result.best_solution)}, "lower_bound": {bound}'
        )
    return (
        f'{{"file": {encode(file)}, "index": {entry.index}, "title": {encode(entry.title)}, '
        f'"status": {status}, {solution}, "nodes": {result.nodes}, '
        f'"seconds": {result.seconds:.6f}, {proof}, "checksum": "{checksum(entry)}"}}\n'
    )


def _word(text: str | None) -> str:
    return "null" if text is None else f'"{text}"'


def checksum(entry: Entry) -> str:
    """Tell boards apart. Titles cannot: every Boxoban file numbers its levels from 0."""
    if level := entry.level:
        return f"{crc32(level.tiles.encode(), level.width):08x}"
    return f"{crc32(ascii(entry.rows).encode()):08x}"
