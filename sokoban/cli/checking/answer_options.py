"""The options that say how to read answers, which `check` and `improve` share."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterable, Iterator

from sokoban.answers.answer import Answer, saved_answer
from sokoban.answers.reader import FORMATS, read_answers
from sokoban.cli import options
from sokoban.cli.options import option
from sokoban.errors import InputError
from sokoban.formats.entry import Entry, Header
from sokoban.formats.records.json_lines import lacking
from sokoban.moves import Notation

ANSWERS_HELP = (
    "one line a level (- for none), a model's replies or what `sokoban solve` wrote "
    "(default: the solutions saved in LEVELS)"
)
_FORMAT_HELP = f"{', '.join(FORMATS)}; replies are free text (default: lines, unless it cannot be)"
_FIELD_HELP = "the field of a JSON or CSV log with the reply, such as choices.message.content"
_ANSWERS = options.group(
    "answers",
    option("--answers-format FORMAT", _FORMAT_HELP, choices=FORMATS),
    option("--reply-field NAME", _FIELD_HELP),
    options.NOTATION,
    option("--lenient", "ignore blocked moves and end at a win, as games do"),
)
OPTIONS = _ANSWERS, options.LEVELS, options.READING


def open_answers(
    levels_file: str, answers_file: str | None, arguments: Namespace
) -> tuple[Header, Iterator[Answer]]:
    """Return the levels' header, and lazily an answer for each selected level.

    No answer counts until the last has come, since an error may show that they do not fit.
    """
    options.check_one_stdin([levels_file, answers_file])
    if answers_file is None and (arguments.answers_format or arguments.reply_field):
        given = "--reply-field" if arguments.reply_field else "--answers-format"
        raise InputError(f"{given} needs a file of ANSWERS, or - for standard input")
    levels = options.open_levels(levels_file, arguments)
    entries = arguments.levels.pick(levels)
    if answers_file is None:
        return levels.header, _saved_answers(entries, levels.name, arguments.notation or "lurd")
    return levels.header, answers_in(answers_file, entries, levels_file, arguments)


def answers_in(
    file: str, entries: Iterable[Entry], levels_file: str, arguments: Namespace
) -> Iterator[Answer]:
    """Return this file's answer to each of the entries. It is opened only for the first."""
    if arguments.reply_field and arguments.answers_format not in (None, "replies"):
        raise InputError("--reply-field is for replies: leave out --answers-format")
    return read_answers(
        file,
        entries,
        levels_file=levels_file,
        notation=arguments.notation,
        format="replies" if arguments.reply_field else arguments.answers_format,
        reply_field=arguments.reply_field,
        encoding=arguments.encoding,
        legend=arguments.legend or "",
        is_selection=arguments.levels is not options.EVERY_LEVEL,
    )


def _saved_answers(entries: Iterable[Entry], file: str, notation: Notation) -> Iterator[Answer]:
    has_games, last = False, None
    for answer in map(saved_answer, entries):
        has_games |= bool(answer.games)
        last = answer.entry if answer.entry.level else last
        yield answer._replace(notation=notation)
    if last and not has_games:  # With no valid level, the invalid boards are the news.
        keys = f" ({lacking('solution', last.fields)})" if last.fields.keys() - {"solution"} else ""
        raise InputError(f"has no saved solutions{keys}: name a file of answers too", file=file)
