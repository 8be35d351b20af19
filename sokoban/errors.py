"""The exceptions that the package raises, and the wording that its messages share."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection


def counted(count: int, noun: str) -> str:
    """Return "1 box", "2 boxes" or "1,000 moves"."""
    ending = "" if count == 1 else "es" if noun.endswith(("x", "sh")) else "s"
    return f"{count:,} {noun}{ending}"


def check_choice(name: str, value: object, choices: Collection[str | None]) -> None:
    if value not in choices:
        listed = ", ".join(filter(None, choices))
        raise InputError(f"{name} must be one of {listed}, not {value!r}")


class SokobanError(Exception):
    """The base of every error that this package raises on purpose."""


class InputError(SokobanError, ValueError):
    """Input that cannot be used: the `cause`, and the `file` and `line` where known."""

    def __init__(self, cause: str, *, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.cause}" if place else self.cause


class FormatError(InputError):
    """Text that does not follow its format."""


class InvalidLevelError(InputError):
    """A board that is not a Sokoban level. If it stands alone, `line` is the row at fault."""


class IllegalMoveError(SokobanError, ValueError):
    """A move that the rules forbid: its `number`, from 1, its `direction` and the `cause`."""

    def __init__(self, number: int, direction: str, cause: str) -> None:
        super().__init__(number, direction, cause)
        self.number = number
        self.direction = direction
        self.cause = cause

    def __str__(self) -> str:
        return f"move {self.number} ({self.direction}) {self.cause}"


class MissingExtraError(SokobanError, ImportError):
    """A feature whose optional library is not installed. The message has the install command."""


class SokobanWarning(UserWarning):
    """News of a run that goes on, such as that it waits for a worker."""
