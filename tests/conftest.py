"""Stops the tests at once if they would run against no build, or an old one."""

import ctypes
import os
import re
import signal
import sys
from importlib.machinery import EXTENSION_SUFFIXES

import pytest

import sokoban
from sokoban.__main__ import main
from tests.process import ROOT

CIMPORT = re.compile(r"^from (sokoban[\w.]*) cimport", re.MULTILINE)


def pytest_sessionstart():
    for module in sorted(ROOT.glob("sokoban/**/*.pyx")):
        binary = module.with_suffix(EXTENSION_SUFFIXES[0])
        if not binary.exists():
            stop(module, "is not compiled for this Python")
        for source in sorted(sources_of(module)):
            if source.stat().st_mtime > binary.stat().st_mtime:
                stop(source, f"is newer than {binary.name}")


@pytest.fixture(scope="session", autouse=True)
def _heed_ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, and each child would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)


@pytest.fixture(scope="session", autouse=True)
def _run_commands_as_users_do():
    """Containers often set these, which hide faults of buffering and slow every start."""
    for name in "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE":
        os.environ.pop(name, None)


@pytest.fixture
def load(tmp_path):
    """Loads text or bytes as a file of levels."""

    def load(content, name="levels.txt", **options):
        data = content.encode(errors="surrogateescape") if isinstance(content, str) else content
        (tmp_path / name).write_bytes(data)
        return sokoban.load(tmp_path / name, **options)

    return load


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Run `sokoban check` in this process, which is quicker."""

    def check(levels, answers, *words):
        files = {"levels": levels} if answers is None else {"levels": levels, "answers": answers}
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode())
        monkeypatch.setattr("sys.argv", ["sokoban", "check", *files, *words])
        return main(), "".join(capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    return check


def sources_of(module):
    """Return a module's source, and every .pxd that it includes by any route."""
    sources = [module]
    for source in sources:
        for name in CIMPORT.findall(source.read_text(encoding="utf-8")):
            header = ROOT / f"{name.replace('.', '/')}.pxd"
            if header.exists() and header not in sources:
                sources.append(header)
    return sources


def stop(source, fault):
    raise pytest.UsageError(f"{source.relative_to(ROOT)} {fault}: run `pip install .`")


pytest.register_assert_rewrite("tests.reference", "tests.searching")
