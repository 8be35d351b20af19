"""From a program's source files to the command that runs it."""

from __future__ import annotations

import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from sokoban.errors import InputError
from sokoban.tester.program import Program

_COMPILERS = {
    ".c": "cc -O2 -Wfatal-errors -pthread {} -lm",
    **dict.fromkeys([".cpp", ".cc", ".cxx"], "c++ -O2 -Wfatal-errors -pthread -std=gnu++20 {}"),
    ".rs": "rustc -O --edition 2021 --crate-name program --error-format short {}",
}
_INTERPRETERS = {".py": [sys.executable, "-B"], ".js": ["node"], ".sh": ["bash"]}
SUFFIXES = (*_COMPILERS, ".java", *_INTERPRETERS)

_BUILD_SECONDS, _BUILD_MEMORY = 60, 2 << 30
_FOLDERS = re.compile(r"^.*?[/\\](?=[^/\\]+:\d)")  # Before the file and line of a message.
_PUBLIC_CLASS = re.compile(rb"^\s*public\s+(?:final\s+)?class\s+(\w+)", re.MULTILINE)
_MAIN_METHOD = b"\x01\x00\x04main", b"([Ljava/lang/String;)V"  # As a class file spells it.


class CompileError(InputError):
    """Sources that their compiler refuses."""


def command_for(path: Path, scratch: Path) -> list[str]:
    """Build a file, or a folder of one program's files, in `scratch`. Any other file is run."""
    path = path.absolute()
    files = _files_in(path) if path.is_dir() else [path]
    sources = [file for file in files if file.suffix.lower() in SUFFIXES and file.is_file()]
    if not sources and not path.is_dir():
        return [str(path)]
    suffixes = {file.suffix.lower() for file in sources}
    if len(suffixes) != 1:
        raise InputError(f"expected source files of one kind, among {', '.join(SUFFIXES)}")
    (suffix,) = suffixes
    if suffix == ".java":
        return _java_command(sources, scratch)
    if suffix in _INTERPRETERS:
        return [*_INTERPRETERS[suffix], str(_entry_point(sources))]
    before, after = map(str.split, _COMPILERS[suffix].split("{}"))
    binary = str(scratch / "program.exe")
    inputs = [_entry_point(sources)] if suffix == ".rs" else sources
    _build([*before, *inputs, *after, "-o", binary])
    return [binary]


def _files_in(folder: Path) -> list[Path]:
    """Leave out what is hidden, such as all of a `.venv`."""
    names = (file.relative_to(folder) for file in sorted(folder.rglob("*")))
    return [folder / name for name in names if not any(p.startswith(".") for p in name.parts)]


def _entry_point(files: Sequence[Path]) -> Path:
    mains = [file for file in files if len(files) == 1 or file.stem.strip("_").lower() == "main"]
    if len(mains) != 1:
        raise InputError("of several files to start from, exactly one must be named main")
    return mains[0]


def _java_command(sources: list[Path], scratch: Path) -> list[str]:
    # A file that was renamed for its student must get back the name of its public class.
    if len(sources) == 1 and (public := _PUBLIC_CLASS.search(sources[0].read_bytes())):
        sources = [Path(shutil.copyfile(sources[0], scratch / f"{public[1].decode()}.java"))]
    _build(["javac", "-encoding", "UTF-8", "-Xmaxerrs", "1", "-d", scratch, *sources])
    classes = sorted(scratch.rglob("*.class"))
    mains = [file for file in classes if all(map(file.read_bytes().__contains__, _MAIN_METHOD))]
    if not mains:
        raise CompileError("no class has a main method")
    name = ".".join(_entry_point(mains).relative_to(scratch).with_suffix("").parts)
    return ["java", "-cp", str(scratch), name]


def _build(command: Sequence[str | Path]) -> None:
    run = Program([*map(str, command)], _BUILD_SECONDS, _BUILD_MEMORY).run("")
    if run.status or run.limit_met:
        lines = run.errors.decode(errors="replace").splitlines()
        first = next((line for line in lines if "error" in line), "it failed or met a limit")
        raise CompileError(_FOLDERS.sub("", first))
