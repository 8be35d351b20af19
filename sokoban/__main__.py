"""`python -m sokoban`: pick the command, and end every failure with a message."""

from __future__ import annotations

import gc
import os
import sys

from sokoban.cli import COMMANDS, exit_status
from sokoban.cli.messages import cause_of, complain, discard_unwritable, is_closed_pipe
from sokoban.errors import InputError, SokobanError


def main() -> int:
    """Run the command line and return its exit status."""
    _replace_closed_streams()
    words = sys.argv[1:]
    cause: object
    try:
        if sys.platform == "win32":
            from sokoban.cli import windows

            windows.use_plain_streams()
            words = windows.expand_wildcards(words)
        status = _run(words)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return exit_status.INTERRUPTED
    except OSError as error:
        if is_closed_pipe(error):
            return exit_status.CLOSED_PIPE
        cause = f"{error.filename}: {cause_of(error)}" if error.filename else cause_of(error)
        status = exit_status.BAD_INPUT
    except SokobanError as error:
        cause, status = str(error), exit_status.BAD_INPUT
    except ImportError as error:
        is_unbuilt = (error.name or "").startswith("sokoban._")
        cause = f"{error.name} is not compiled here: run `pip install .`" if is_unbuilt else error
        status = exit_status.BAD_INPUT
    except MemoryError:
        cause, status = "out of memory", exit_status.LIMIT
    except RuntimeError as error:
        if "start new thread" not in str(error):
            raise
        cause, status = "the system allows no more threads: lower --jobs", exit_status.LIMIT
    finally:
        gc.freeze()  # The collections at exit take a millisecond, and 0.1 s once Dask is loaded.
        discard_unwritable(sys.stdout)
    complain(cause)  # Only here has the exception let go of its memory.
    return status


def _run(words: list[str]) -> int:
    if not words and os.isatty(0):
        words = ["--help"]
    if words[:1] == ["help"]:
        words = [word for word in words[1:2] if word != "help"] + ["--help"]
    if words and not (words[0].startswith("-") or words[0] in COMMANDS or os.path.exists(words[0])):
        raise InputError("No such file or command (see --help)", file=words[0])
    if len(words) > 1 or any(word.startswith("-") or word in COMMANDS for word in words):
        from sokoban.cli import parser

        return parser.run(words)
    # With no options to read, the judge's batch does not wait for argparse.
    from sokoban import judge

    return judge.run(*words)


def _replace_closed_streams() -> None:
    """Keep files from taking their numbers. Input and output then fail, and messages vanish."""
    for name, access in ("stdin", os.O_WRONLY), ("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), "w", errors="replace"))


if __name__ == "__main__":
    sys.exit(main())
