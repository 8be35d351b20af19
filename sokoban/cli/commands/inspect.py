"""`sokoban inspect`: a report on each level, for its author."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Generator, Iterator
from functools import partial
from itertools import chain

from sokoban._limits import Limits
from sokoban.analysis.diagnosis import places
from sokoban.analysis.inspection import DEFAULT_TIME_LIMIT, Cells, Inspection, inspect_within
from sokoban.cli import exit_status, inputs, options
from sokoban.cli.messages import printable
from sokoban.cli.writing.report import Report
from sokoban.cli.writing.suffixes import output_format
from sokoban.cli.writing.wording import OUTCOMES
from sokoban.errors import counted
from sokoban.formats.entry import Entry
from sokoban.formats.records.json_lines import encode
from sokoban.generator.generated import fingerprint
from sokoban.level import Level, split_rows
from sokoban.parallel.batch import map_in_order

Place = tuple[str, int]  # A level's file and its number there.

_UNKNOWN = dict.fromkeys(Inspection._fields) | {"status": "invalid"}

_LIMITS = options.time_limit(DEFAULT_TIME_LIMIT), options.MEMORY_LIMIT, options.JOBS
_WRITING = options.JSON, options.output("JSON file"), options.FORCE
OPTIONS = options.FILES, options.LEVELS, *_LIMITS, *_WRITING, options.READING


def run(arguments: Namespace) -> int:
    output_format(arguments.output, "json", ["json"])
    arguments.json = arguments.json or bool(arguments.output)
    describe = _record if arguments.json else _in_words
    first_of: dict[int, Place] = {}
    unproved = duplicates = 0
    with Report(arguments, arguments.files, partial(inputs.count, arguments)) as report:
        search = partial(_inspect_all, options.limits_of(arguments, report.tick), arguments.jobs)
        for file, entry, found in inputs.searched(inputs.read(arguments, report), search, report):
            original = None
            if entry.level:
                original = first_of.get(key := fingerprint(entry.level))
                first_of.setdefault(key, (file, entry.index))
            report.write(file, entry, describe(file, entry, found, original))
            status = "invalid" if not found else "solved" if found.solvable else found.status
            report.count(entry, status)
            unproved += found is not None and found.status != status
            duplicates += original is not None
        remark = f"; {unproved:,} with no proved optimum" if unproved else ""
        remark += f"; {counted(duplicates, 'duplicate')}" if duplicates else ""
        return report.summarise(remark) or exit_status.LIMIT * bool(unproved)


def _inspect_all(limits: Limits, jobs: int, entries: Iterator[Entry]) -> Generator[Inspection]:
    return map_in_order(_inspect, ((e.level, e.solutions) for e in entries), limits, jobs)


def _inspect(task: tuple[Level, list[str]], limits: Limits) -> Inspection:
    return inspect_within(*task, limits)


def _record(file: str, entry: Entry, found: Inspection | None, original: Place | None) -> str:
    fields: dict[str, object] = {"file": file, "index": entry.index, "title": entry.title}
    fields |= found._asdict() if found else _UNKNOWN | {"error": str(entry.error)}
    fields["duplicate_of"] = original and {"file": original[0], "index": original[1]}
    fields["board"] = entry.level and str(entry.level)
    return encode(fields)


def _in_words(file: str, entry: Entry, found: Inspection | None, original: Place | None) -> str:
    if not (found and entry.level):
        return "invalid\n"
    level, facts = entry.level, list(_facts(found))
    tiles = list(level.tiles)
    for mark, cells, words in _marks(found):
        for row, column in cells:
            tiles[row * level.width + column] = mark
        if cells:
            facts.append(f"{mark} {words}")
    if original:
        source = "" if original[0] == file else f" of {printable(original[0])}"
        facts.append(f"a duplicate of level {original[1]}{source}")
    board = map(str.rstrip, split_rows("".join(tiles), level.width))
    return "\n  ".join([facts[0], *board, *facts[1:]]) + "\n"


def _marks(found: Inspection) -> Iterator[tuple[str, Cells, str]]:
    """Yield each mark for the board, with its cells and its meaning."""
    unused, idle, rooms = found.unused_floor or (), found.idle_boxes or (), found.sealed_rooms
    corners, walled_off = tuple(room[0] for room in rooms), found.walled_off_boxes
    yield "!", found.stuck, "stuck"
    yield "x", unused, f"{counted(len(unused), 'cell')} of floor that it does not use"
    yield "I", idle, f"{counted(len(idle), 'box')} that it never moves, at {places(idle)}"
    yield "~", (*chain(*rooms),), f"{counted(len(rooms), 'sealed room')}, at {places(corners)}"
    yield "W", walled_off, f"{counted(len(walled_off), 'walled-off box')}, at {places(walled_off)}"


def _facts(found: Inspection) -> Iterator[str]:
    if not (found.move_bounds and found.push_bounds):
        yield found.reason or f"undecided: {OUTCOMES[found.status]}"
        return
    limit = "" if found.status == "solved" else f" ({OUTCOMES[found.status]})"
    yield f"solvable, difficulty {_at_most(found.difficulty, found.fewest_moves)}{limit}"
    moves, pushes = _span(*found.move_bounds), _span(*found.push_bounds)
    detours = _at_most(found.detours, found.fewest_pushes)
    yield f"fewest moves {moves}, fewest pushes {pushes}, detours {detours}"
    which = "the shortest solution found" if found.fewest_moves is None else "a shortest solution"
    yield f"{which}: {found.solution}".rstrip()
    lines, changes = found.box_lines or 0, found.box_changes or 0
    yield f"it has {counted(lines, 'box line')} and {counted(changes, 'change')} of box"


def _at_most(measure: int | None, fewest: int | None) -> str:
    return "unknown" if measure is None else f"{'at most ' * (fewest is None)}{measure}"


def _span(least: int, most: int) -> str:
    return f"{most:,}" if least == most else f"{least:,} to {most:,}"
