"""What `sokoban check` finds for each answer, and the totals of a file."""

from __future__ import annotations

from sokoban.answers.answer import Answer, NoAnswerError, WrongAnswerError
from sokoban.cli import exit_status
from sokoban.cli.writing.output import as_unicode
from sokoban.cli.writing.wording import length_of, name_of
from sokoban.errors import FormatError, InputError
from sokoban.moves import Measure, NotationError, count_pushes

COUNTS = ("right", "wrong", "missing", "moves", "pushes")


class Verdict:
    """An answer's `solution`, or else None and its `fault`. `status` is the exit status for it.

    `number` tells apart the several games of a level, from 1.
    """

    def __init__(
        self, answer: Answer, lenient: bool, objective: Measure = "moves", number: int = 0
    ) -> None:
        self.entry = answer.entry
        self._answer = answer
        self._lenient = lenient
        self._number = number
        outcome = answer.outcome(lenient, objective)
        self.solution = outcome if isinstance(outcome, str) else None
        self.fault = None if isinstance(outcome, str) else outcome
        failure = exit_status.BAD_INPUT if isinstance(outcome, InputError) else exit_status.FAILURE
        self.status = failure if self.fault else exit_status.SUCCESS

    def diagnosis(self) -> str | None:
        """Search a wrong game, and say whether and how it was lost, if that can be proved."""
        if not isinstance(self.fault, WrongAnswerError) or self.fault.moves is None:
            return None
        from sokoban.analysis.diagnosis import diagnose  # Other answers never load the core.

        found = diagnose(self.entry.valid_level(), self.fault.moves, solutions=self.entry.solutions)
        hope = None if self.fault.is_illegal else "the game can still be won"
        return {"dead": str(found), "solvable": hope}.get(found.outcome)

    def line(self, *, diagnose: bool = False) -> str:
        kind = "reply" if self._answer.is_reply else "solution"
        name = name_of(self.entry) + (f", {kind} {self._number}" if self._number else "")
        if self.solution is not None:
            return f"{name}: right, {length_of(self.solution)}"
        line = f"{name}: {self.fault}"
        if isinstance(self.fault, FormatError) and self.entry.level:
            option = "--notation" if isinstance(self.fault, NotationError) else "--answers-format"
            return f"{line} (see {option})"
        return f"{line}: {why}" if diagnose and (why := self.diagnosis()) else line

    def in_full(self) -> list[str]:
        """Return its line, and below that one for each of several saved solutions."""
        each = [f"  {v.line(diagnose=True)}" for v in _of_each_game(self._answer, self._lenient)]
        return [self.line(diagnose=not each), *each]

    def fields(self, file: str, verbose: bool) -> dict[str, object]:
        """Return the members of its JSON object."""
        file, title = map(as_unicode, (file, self.entry.title))
        fields: dict[str, object] = {"file": file, "index": self.entry.index, "title": title}
        if (moves := self.solution) is not None:
            fields.update(right=True, moves=len(moves), pushes=count_pushes(moves), error=None)
        else:
            error = as_unicode(str(self.fault))
            fields.update(right=False, moves=None, pushes=None, error=error)
        if self._answer.is_reply:
            del fields["pushes"]  # A score's moves are letters, whose capitals are the pushes.
            fields.update(self._score(), attempt=self._number or 1)
        if verbose:
            each = _of_each_game(self._answer, self._lenient) or [self]
            fields["diagnosis"] = self.diagnosis()
            fields["errors"] = [verdict.fault and str(verdict.fault) for verdict in each]
        return fields

    def _score(self) -> dict[str, object]:
        from sokoban.analysis.scoring import Score, score

        level, answer = self.entry.level, self._answer
        if level is None or not answer.games:
            return Score()._asdict()
        found = score(level, answer.games[0], notation=answer.notation, lenient=self._lenient)
        return found._asdict()

    def add_to(self, counts: dict[str, int]) -> None:
        """An invalid level is in no count. Moves and pushes are right answers'."""
        if self.solution is not None:
            counts["right"] += 1
            counts["moves"] += len(self.solution)
            counts["pushes"] += count_pushes(self.solution)
        elif self.entry.level:
            counts["missing" if isinstance(self.fault, NoAnswerError) else "wrong"] += 1


def verdicts_on(answer: Answer, lenient: bool) -> list[Verdict]:
    """Each of a model's replies is judged. Of a player's saved solutions, the best stands."""
    return (_of_each_game(answer, lenient) if answer.is_reply else []) or [Verdict(answer, lenient)]


def _of_each_game(answer: Answer, lenient: bool) -> list[Verdict]:
    games = enumerate(answer.games if answer.entry.level and len(answer.games) > 1 else (), 1)
    return [Verdict(answer._replace(games=[game]), lenient, number=n) for n, game in games]
