"""The README and every page in docs/ are true: their examples run, and what they point to exists.

A page's blocks run in order, in a folder of their own. A guide's folder is empty, and any other
holds a copy of examples/.

- `pycon` blocks run under doctest, and share their names.
- In `console` blocks, each `$ ` line runs in a shell, with any `> ` lines that continue it. What
  follows is its output, both streams together. `$?` is the status of the line before.
- `...` matches anything. Other blocks, such as `sh`, do not run.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.process import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(pycon|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*\n(?:>(?: .*)?\n)*)((?:(?!\$ ).*\n)*)", re.MULTILINE)
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
RELATIVE_LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
SOURCE_PATH = re.compile(r"`([\w./-]+(?:/|\.(?:pyi?|pyx|pxd))|(?:\.ci|benchmarks)/[\w./-]+)`")
SOURCE_FOLDERS = ("sokoban", "tests", "benchmarks", "examples")
EXTRAS = ("numpy", "PIL", "gymnasium", "distributed")

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def folder(page, tmp_path, monkeypatch):
    """Work in a scratch folder, where `python` and `sokoban` are the ones under test."""
    programs = tmp_path / "bin"
    programs.mkdir()
    for name, words in {"python": "", "sokoban": "-m sokoban"}.items():
        script = programs / name
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {words} "$@"\n')
        script.chmod(0o755)
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")  # keeps the two streams in order
    (tmp_path / "page").mkdir()
    if page.parent.name != "guides":
        shutil.copytree(ROOT / "examples", tmp_path / "page" / "examples")
    monkeypatch.chdir(tmp_path / "page")


@pytest.mark.usefixtures("folder")
@every_page
def test_examples(page):
    text = page.read_text(encoding="utf-8")
    names = {}
    for block in BLOCK.finditer(text):
        if block[1] == "console":
            run_console(block[2])
        else:
            names = run_python(block[2], names, page, text.count("\n", 0, block.start(2)))


@every_page
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in RELATIVE_LINK.findall(prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@every_page
def test_source_paths_exist(page):
    """A path may leave out its first folders, as `storage/heap.pxd` does."""
    sources = [path for name in SOURCE_FOLDERS for path in (ROOT / name).rglob("*")]
    for name in SOURCE_PATH.findall(prose(page)):
        assert (ROOT / name).exists() or any(path.match(name) for path in sources), name


def test_the_readme_lists_every_page():
    readme, *manual = PAGES
    assert set(manual) <= {ROOT / path for path, _ in RELATIVE_LINK.findall(prose(readme))}


def test_the_sources_name_pages_that_exist():
    for source in (ROOT / "sokoban").rglob("*"):
        if source.suffix in (".py", ".pyx", ".pxd"):
            for name in re.findall(r"docs/[\w/]+\.md", source.read_text(encoding="utf-8")):
                assert ROOT / name in PAGES, source


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """Name a page's headings as GitHub does."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def run_python(source, names, page, line):
    test = doctest.DocTestParser().get_doctest(source, names, page.name, str(page), line)
    report = []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS, verbose=False)
    if runner.run(test, out=report.append, clear_globs=False).failed:
        fail("".join(report))
    return test.globs


def run_console(source):
    if sys.platform == "win32":
        pytest.skip("needs a POSIX shell")
    status = 0
    for command, expected in COMMAND.findall(source):
        script = re.sub(r"\n> ?", "\n", command)
        done = subprocess.run(
            ["sh", "-c", f"(exit {status}); {script}"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        status = done.returncode
        if not doctest.OutputChecker().check_output(
            tidy(expected), tidy(done.stdout), doctest.ELLIPSIS
        ):
            fail(f"$ {command}Expected:\n{expected}Got:\n{done.stdout}")


def tidy(output):
    return "\n".join(line.rstrip() for line in output.rstrip().splitlines())


def fail(report):
    """Fail, unless the example failed for want of an extra."""
    for module in EXTRAS:
        if re.search(rf"No module named '{module}'|: pip install ", report):
            pytest.importorskip(module)
    pytest.fail(report, pytrace=False)
