"""The JSON Lines that `solve` writes."""

from __future__ import annotations

from sokoban.formats.entry import Entry
from sokoban.formats.records.json_lines import encode
from sokoban.result import Result

_NO_SEARCH = Result("unsolvable", None, 0, 0.0)  # the empty fields of an invalid level


def record(
    file: str, entry: Entry, result: Result | None, objective: str | None, memory_limit: int
) -> str:
    """Return a level's line. One that is invalid has no result."""
    fields: dict[str, object] = {"file": file, "index": entry.index, "title": entry.title}
    fields["status"] = "invalid" if result is None else result.status
    if result is None:
        fields["error"], result = str(entry.error), _NO_SEARCH
    elif result.status == "memory-limit":
        fields["memory_limit"] = memory_limit
    fields["solution"] = result.solution
    fields["moves"], fields["pushes"] = result.moves, result.pushes
    fields["nodes"], fields["seconds"] = result.nodes, round(result.seconds, 6)
    fields["optimal"] = result.optimal
    if objective:
        fields["objective"] = objective
        fields["best_solution"], fields["lower_bound"] = result.best_solution, result.lower_bound
    fields["checksum"] = entry.checksum
    return f"{encode(fields)}\n"
