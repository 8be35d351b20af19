"""`sokoban inspect`."""

import json

import pytest

import sokoban
from tests.process import run
from tests.samples import CORRIDOR, DEAD, OPEN_ROOM, ROOM, TWO_BOXES_ONE_TARGET

UPRIGHT = "###\n#.#\n#$#\n#@#\n###\n"


@pytest.mark.parametrize("jobs", [1, 2])
def test_records_name_the_first_of_their_duplicates(tmp_path, jobs):
    train, test = tmp_path / "train.xsb", tmp_path / "test.xsb"
    train.write_text(f"{ROOM}\n{CORRIDOR}")
    test.write_text("\n".join([UPRIGHT, TWO_BOXES_ONE_TARGET, DEAD, CORRIDOR]))
    done = run("inspect", train, test, "--json", "--jobs", jobs)
    assert (done.returncode, done.stderr.count("2 boxes but 1 target")) == (2, 1)
    records = [*map(json.loads, done.stdout.splitlines())]
    first = {"file": str(train), "index": 2}
    assert [fields["duplicate_of"] for fields in records] == [None, None, first, None, None, first]
    assert [fields["status"] for fields in records[2:5]] == ["solved", "invalid", "unsolvable"]
    assert records[0]["unused_floor"] == [[1, 2], [1, 3], [1, 4], [1, 5], [2, 5]]
    assert records[3].keys() == {*records[0], "error"}


def test_the_records_are_a_file_of_levels(tmp_path):
    path = tmp_path / "report.jsonl"
    done = run("inspect", "-o", path, stdin=f"{ROOM}\n{DEAD}")
    assert (done.returncode, done.stdout[:20]) == (1, "Solved 1 of 2 levels")
    assert [*sokoban.load(path)] == [sokoban.Level(ROOM), sokoban.Level(DEAD)]
    assert "--force" in run("inspect", "-o", path, stdin=ROOM).stderr
    assert "another format" in run("inspect", "-o", tmp_path / "a.sok", stdin=ROOM).stderr


def test_words_mark_the_stuck_box_and_keep_a_title_harmless():
    words = run("inspect", stdin=f"; a\x1b[2Jb\n{DEAD}\n{DEAD}").stdout
    assert words.startswith("level 1 (a\\x1b[2Jb): the level has no solution; the box at row 2")
    assert "  #.@!#\n  #####\n  ! stuck\n  a duplicate of level 1\n" in words
    assert words.endswith("; 2 unsolvable; 1 duplicate\n")


def test_words_claim_no_more_than_was_proved():
    done = run("inspect", "--time-limit", 1e-9, stdin=OPEN_ROOM)
    assert done.returncode == 3
    assert done.stdout.startswith("level 1: solvable, difficulty at most ")
    assert "the shortest solution found" in done.stdout
    assert done.stdout.endswith("; 1 with no proved optimum\n")
