"""`sokoban hint`: the next push from a position, or why it is dead."""

from __future__ import annotations

import json
from argparse import Namespace

from sokoban.analysis.hints import DEFAULT_TIME_LIMIT, Hint, hint
from sokoban.cli import exit_status, options
from sokoban.cli.writing.wording import OUTCOMES, spelt
from sokoban.errors import counted

_GAME = options.FILE, options.LEVEL, options.MOVES, options.NOTATION
_LIMITS = options.time_limit(DEFAULT_TIME_LIMIT), options.MEMORY_LIMIT
OPTIONS = *_GAME, options.JSON, *_LIMITS, options.READING


def run(arguments: Namespace) -> int:
    (entry,) = arguments.level.pick(options.open_levels(arguments.file, arguments))
    notation = arguments.notation or entry.notation
    found = hint(
        entry.valid_level(),
        arguments.moves or "",
        notation=notation,
        time_limit=arguments.time_limit,
        memory_limit=arguments.memory_limit,
        solutions=entry.solutions,
    )
    found = found._replace(moves=spelt(found.moves, notation))
    print(json.dumps(found._asdict()) if arguments.json else _in_words(found))
    return exit_status.of_run([found.status])


def _in_words(found: Hint) -> str:
    if found.box and found.pushes_left:
        row, column = found.box
        push = f"push the box at row {row + 1}, column {column + 1} {found.direction}"
        bound = "" if found.is_fewest else "at most "
        return f"{push} ({bound}{counted(found.pushes_left, 'push')} to go): {found.moves}"
    if found.status == "solved":
        return "solved: every box is on a target"
    if found.status == "dead":
        return f"dead: no solution is left from this position\n{found.reason}"
    return f"no hint: {OUTCOMES[found.status]}"
