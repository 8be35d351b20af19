"""`sokoban check LEVELS ANSWERS...`: a class in one table."""

import csv
import json
import os

import pytest

from tests.cli.test_check import JUDGE
from tests.process import run

HEADING = "right    wrong  missing    moves   pushes  first fault"


@pytest.fixture
def grade(check, tmp_path):
    def grade(outputs, *words, levels=JUDGE):
        for name, data in outputs.items():
            if data is not None:
                (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return check(levels, None, *outputs, *words)

    return grade


def test_a_row_for_each_file(grade):
    outputs = {"ann": "\ufeffD\r\n\r\nSS\r\n", "bob": "A\n\n\n", "crashed": "D\n", "empty": ""}
    status, text = grade(outputs)
    assert status == 1
    assert text.splitlines() == [
        f"file       {HEADING}",
        "ann            3        0        0        3        3",
        "bob            1        1        1        0        0  "
        "level 1: move 1 (left) walks into a wall",
        "crashed        2        0        1        1        1  "
        "level 3: no answer: the file ends at line 1",
        "empty          0        0        3        0        0  "
        "level 1: no answer: the file is empty",
    ]


def test_a_bad_file_earns_nothing_and_stops_no_other(grade, tmp_path):
    (tmp_path / "folder").mkdir()
    outputs = {
        "absent": None,
        "folder": None,
        "binary": bytes(1000),
        "chatty": "D\n\nSS\nTime: 3 ms\n",
        "flood": "D\n\n" + "W" * (1 << 25),
        "junk": b"D\n\xff\nSS\n",
        "right": "D\n\nSS\n",
    }
    status, text = grade(outputs, "--json", "--table")
    rows = [json.loads(line) for line in text.splitlines()]
    assert (status, [row["file"] for row in rows]) == (2, [*outputs])
    assert [row["right"] for row in rows] == [0, 0, 0, 0, 0, 2, 3]
    assert [bool(row["error"]) for row in rows] == [True] * 5 + [False] * 2
    assert all(row["right"] + row["wrong"] + row["missing"] == 3 for row in rows)
    assert "line 4: an extra line, 'Time: 3 ms'" in grade(outputs)[1]


def test_json_has_each_verdict_as_for_one_file(grade):
    alone = grade({"ann": "D\n\nW\n"}, "--json")[1]
    assert json.loads(grade({"ann": None}, "--json", "--table")[1]) == {
        **{"file": "ann", "levels": 3, "right": 2, "wrong": 1, "missing": 0},
        **{"moves": 1, "pushes": 1, "error": None},
        "verdicts": [json.loads(line) for line in alone.splitlines()],
    }


def test_the_options_apply_to_every_file(grade):
    status, text = grade(
        {"a": "udd", "b": "2d"}, "--levels=3", "--notation=lurd", "--lenient", "-v"
    )
    assert (status, text.count("\n  level 3: right, 2 moves and 2 pushes\n")) == (0, 2)


def test_an_invalid_level_is_nobodys_fault(grade):
    status, text = grade({"a": "D\n\nSS\n", "b": "D\n\nSS\n"}, levels=JUDGE.replace("X", "x"))
    assert (status, text.count("1 box but 0 targets")) == (2, 1)
    assert "b           2        0        0        3        3\n" in text


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
def test_names_stay_text_and_columns_stay_aligned(grade):
    outputs = dict.fromkeys(["\x1b[2J\n", "\u202eb", "王小明", "e\u0301"], "D\n\nSS\n")
    names = [line.split("3   ")[0] for line in grade(outputs)[1].splitlines()[1:]]
    assert names == [
        name + " " * (17 - width)
        for name, width in [(r"\x1b[2J\n", 9), (r"\u202eb", 7), ("王小明", 6), ("e\u0301", 1)]
    ]
    assert grade(outputs, "--json")[1].replace("\n", "").isprintable()


def test_the_levels_may_come_from_a_pipe(tmp_path):
    (tmp_path / "out").write_text("D\n\nSS\n")
    done = run("check", "-", tmp_path / "out", tmp_path / "out", stdin=JUDGE)
    assert (done.returncode, done.stdout.count("\n")) == (0, 3)


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["--table"], "needs a file of ANSWERS"), (["-", "-"], "only one file can be standard input")],
)
def test_usage_errors(grade, words, cause):
    status, text = grade({}, *words)
    assert (status, cause in text) == (2, True)


def test_json_is_a_record_a_level_however_many_files(grade):
    outputs = {"ann": "D\n\nW\n", "chatty": "D\n\nSS\nBye\n", "absent": None, "bob": "D\n\nSS\n"}
    alone = "".join(grade({name: outputs[name]}, "--json")[1] for name in ("ann", "bob"))
    status, text = grade(outputs, "--json")
    assert (status, text.startswith(alone)) == (2, True)
    assert [json.loads(line)["file"] for line in alone.splitlines()] == ["ann"] * 3 + ["bob"] * 3
    assert [line.split()[1] for line in text.removeprefix(alone).splitlines()] == [
        "chatty:",
        "absent:",
    ]


def test_csv_has_the_same_rows_and_keeps_names_as_text(grade):
    status, text = grade({"=1+A1": "D\n\nSS\n", "bob": "D\n\n\n"}, "--csv")
    assert status == 1
    assert [*csv.reader(text.splitlines())] == [
        ["file", "right", "wrong", "missing", "moves", "pushes", "first fault"],
        ["'=1+A1", "3", "0", "0", "3", "3", ""],
        ["bob", "2", "0", "1", "1", "1", "level 3: no answer"],
    ]
