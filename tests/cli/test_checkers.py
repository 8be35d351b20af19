"""`sokoban check` for contests: --kattis and --testlib."""

import argparse
from xml.etree import ElementTree

import pytest

from sokoban.cli.checking import checkers
from tests.cli.test_check import JUDGE
from tests.process import run

RULINGS = [
    ("D\n\nSS\n", 42, 0, "3 of 3 right"),
    ("\ufeffD \r\n\r\nSS\r\n\r\n", 42, 0, "3 of 3 right"),
    ("DD\n\nSS\n", 43, 1, "level 1: move 2 (right) pushes a box into a wall"),
    ("\n\nSS\n", 43, 1, "level 1: no answer"),
    ("D\n\nS\n", 43, 1, "level 3: ends with 1 box off target"),
    ("D\n\n2S\n", 43, 2, "level 3: move 1 is '2', which is not in WASD"),
    ("-\n\nSS\n", 43, 2, "level 1: move 1 is '-'"),
    ("\udcff\0\n\nSS\n", 43, 2, r"level 1: move 1 is '\udcff'"),
    ('{"index": 1, "solution": "R"}\n\nSS\n', 43, 2, "level 1: move 1 is '{'"),
    ("D\nSS\n", 43, 2, "level 3: no answer: the file ends at line 2"),
    ("D\n\nSS\nTime: 0.3s\n", 43, 2, "line 4: an extra line, 'Time: 0.3s'"),
    ("Enter T:\nD\n\nSS\n", 43, 2, "'Enter T:'"),
    ("\0" * 99, 43, 2, "not text"),
]


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / name for name in ("input", "output", "answer")]
    for path, text in zip(paths, [JUDGE, "D\n\nSS\n", ""], strict=True):
        path.write_text(text)
    return paths


@pytest.mark.parametrize(("output", "kattis", "testlib", "reason"), RULINGS)
def test_rulings(files, tmp_path, output, kattis, testlib, reason):
    data = output.encode(errors="surrogateescape")
    flags = "a_flag", "--max-moves", "9"
    done = run("check", "--kattis", files[0], files[2], f"{tmp_path}/", *flags, stdin=data)
    assert done.returncode == kattis
    assert reason in (tmp_path / "judgemessage.txt").read_text()

    files[1].write_bytes(data)
    done = run("check", "--testlib", *files)
    assert (done.returncode, done.stdout) == (testlib, "")
    assert done.stderr.startswith(["ok ", "wrong answer ", "wrong output format "][testlib])
    assert reason in done.stderr


@pytest.mark.parametrize("output", ["D\n\nSS\nTime: 0.3s\n", "Enter T:\nD\n\nSS\n"])
def test_an_extra_line_is_judged_as_check_judges_it(files, output):
    files[1].write_text(output)
    reason = run("check", "--testlib", *files).stderr.removeprefix("wrong output format ").strip()
    assert reason.startswith("line ")
    assert reason in run("check", *files[:2]).stderr
    assert reason in run("check", "--table", *files[:2]).stdout


@pytest.mark.parametrize("text", ["", "1\n3 5\n#####\n#ox #\n#####\n"])
def test_a_bad_input_is_never_the_contestants_fault(files, tmp_path, text):
    files[0].write_text(text)
    assert run("check", "--kattis", files[0], files[2], tmp_path).returncode == 2
    done = run("check", "--testlib", *files)
    assert (done.returncode, done.stderr[:5]) == (3, "FAIL ")


@pytest.mark.parametrize(("missing", "status"), [(0, 3), (1, 2), (2, 3)])
def test_testlib_blames_a_missing_file_on_its_owner(files, missing, status):
    files[missing].unlink()
    assert run("check", "--testlib", *files).returncode == status


@pytest.mark.parametrize(
    "words", ["", "a b", "a b c d e", "a b c -appes", "a b c --bogus", "a b c --kattis", "--help"]
)
def test_a_usage_error_is_testlibs_own_failure(words):
    assert run("check", "--testlib", *words.split()).returncode == 3


def test_a_usage_error_is_no_verdict_for_kattis(files):
    assert run("check", "--kattis", files[0]).returncode == 2


def test_a_crash_is_testlibs_own_failure(monkeypatch, capfd):
    monkeypatch.setattr(checkers, "_judge", lambda *_: 1 / 0)
    assert checkers.run_testlib(argparse.Namespace(files=["a", "b", "c"], appes=False)) == 3
    assert capfd.readouterr().err == "FAIL division by zero\n"


def test_testlib_writes_its_report(files, tmp_path):
    report = tmp_path / "report"
    assert run("check", "--testlib", "--testset", "a", "--group", 1, *files, report).returncode == 0
    assert report.read_text() == "3 of 3 right"
    files[1].write_text("<\n\n\n")
    assert run("check", "--testlib", *files, report, "-appes").returncode == 2
    result = ElementTree.parse(report).getroot()
    assert result.get("outcome") == "presentation-error"
    assert "'<'" in result.text
    assert run("check", "--testlib", *files, tmp_path / "no" / "report").returncode == 3


def test_a_report_never_replaces_an_input(tmp_path):
    answer = tmp_path / "answer"
    answer.write_text("DDAAASAAWDDDD")
    done = run("check", "--testlib", "examples/judge.txt", answer, answer, answer)
    assert (done.returncode, answer.read_text()) == (3, "DDAAASAAWDDDD")
