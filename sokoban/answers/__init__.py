"""What solvers, players and models offer as solutions: reading it, and judging it."""

from sokoban.answers.answer import (
    Answer,
    NoAnswerError,
    UnfinishedError,
    UnsolvedError,
    saved_answer,
)
from sokoban.answers.pairing import pair_by_line
from sokoban.answers.reader import FORMATS, read_answers

__all__ = [
    "FORMATS",
    "Answer",
    "NoAnswerError",
    "UnfinishedError",
    "UnsolvedError",
    "pair_by_line",
    "read_answers",
    "saved_answer",
]
