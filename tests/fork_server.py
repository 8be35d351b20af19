"""Runs each command in a process of its own, forked from one that has imported the commands.

`multiprocessing`'s fork server would import pytest again in every child.
"""

import atexit
import gc
import os
import pickle
import runpy
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile


def run(words, stdin, cwd):
    """Return the command's exit status, standard output and standard error."""
    server = _server()
    try:
        pickle.dump((words, stdin, cwd, dict(os.environ)), server.stdin)
        server.stdin.flush()
        return pickle.load(server.stdout)
    except BaseException:
        _server.cache_clear()  # Or the next command would get this one's reply.
        raise


@cache
def _server():
    command = [sys.executable, "-m", __name__]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    server = subprocess.Popen(command, cwd=Path(__file__).parent.parent, **pipes)
    atexit.register(server.communicate)
    return server


def _serve():
    """Return only in a child, which is then set up as its request asks."""
    while sys.stdin.buffer.peek():
        words, data, cwd, environment = pickle.load(sys.stdin.buffer)
        reader, writer = os.pipe()
        with TemporaryFile() as output, TemporaryFile() as errors:
            if not (child := os.fork()):
                for number, descriptor in enumerate([reader, output.fileno(), errors.fileno()]):
                    os.dup2(descriptor, number)
                os.close(reader)
                os.close(writer)
                os.chdir(cwd)
                os.environ.clear()
                os.environ.update(environment)
                sys.argv[1:] = words
                return
            os.close(reader)
            with suppress(BrokenPipeError), open(writer, "wb") as pipe:
                pipe.write(data)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            output.seek(0)
            errors.seek(0)
            pickle.dump((status, output.read(), errors.read()), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    sys.exit()


if __name__ == "__main__":
    for name in import_module("sokoban.cli").COMMANDS:
        import_module(f"sokoban.cli.commands.{name}")
    gc.freeze()
    _serve()
    runpy.run_module("sokoban", run_name="__main__")
