"""What `sokoban check` finds for each answer, and the totals of a file."""

from __future__ import annotations

from collections.abc import Callable

from sokoban.answers import Answer, NoAnswerError, UnfinishedError
from sokoban.cli import exit_status
from sokoban.cli.answer_options import describe, status_of
from sokoban.cli.wording import length_of, name_of
from sokoban.errors import SokobanError
from sokoban.moves import count_pushes


class Verdict:
    """An answer's `outcome` is the moves that solve its level, or else the fault."""

    __slots__ = ("answer", "outcome")

    def __init__(self, answer: Answer, lenient: bool) -> None:
        self.answer = answer
        self.outcome: str | SokobanError
        try:
            self.outcome = answer.solution(lenient=lenient)
        except SokobanError as fault:
            self.outcome = fault.with_traceback(None)

    @property
    def is_right(self) -> bool:
        return isinstance(self.outcome, str)

    @property
    def is_unfinished(self) -> bool:
        return isinstance(self.outcome, UnfinishedError)

    def diagnosis(self) -> str | None:
        """Search an unfinished game, and say whether and how it was lost, if that can be proved."""
        if not isinstance(self.outcome, UnfinishedError):
            return None
        from sokoban.diagnosis import diagnose  # Other answers never load the core.

        found = diagnose(self.answer.entry.valid_level(), self.outcome.moves)
        return {"dead": str(found), "solvable": "the game can still be won"}.get(found.outcome)

    def line(self, *, diagnose: bool) -> str:
        if isinstance(self.outcome, str):
            return f"{name_of(self.answer.entry)}: right, {length_of(self.outcome)}"
        line = describe(self.outcome, self.answer.entry)
        return f"{line}: {why}" if diagnose and (why := self.diagnosis()) else line

    def fields(self, readable: Callable[[str], str], *, diagnose: bool) -> dict[str, object]:
        """Return the members of its JSON object."""
        entry, outcome = self.answer.entry, self.outcome
        fields: dict[str, object] = {"index": entry.index, "title": readable(entry.title)}
        if isinstance(outcome, str):
            fields.update(right=True, moves=len(outcome), pushes=count_pushes(outcome), error=None)
        else:
            fields.update(right=False, moves=None, pushes=None, error=str(outcome))
        if diagnose:
            fields["diagnosis"] = self.diagnosis()
        return fields


class Totals:
    """An invalid level counts only among the `levels`. Moves and pushes are the right answers'."""

    def __init__(self) -> None:
        self.levels = self.right = self.wrong = self.missing = self.moves = self.pushes = 0
        self.status = exit_status.SUCCESS

    def add(self, verdict: Verdict) -> None:
        outcome = verdict.outcome
        self.levels += 1
        if isinstance(outcome, str):
            self.right += 1
            self.moves += len(outcome)
            self.pushes += count_pushes(outcome)
            return
        self.status = max(self.status, status_of(outcome))
        if isinstance(outcome, NoAnswerError):
            self.missing += 1
        elif verdict.answer.entry.level:
            self.wrong += 1
