"""Files that version 0.2.0 wrote open whole. Those in version_1/ are never written again."""

import json
import shutil
from pathlib import Path

import pytest

import sokoban
from tests.process import run

FOLDER = Path(__file__).parent / "version_1"
PROJECT = "The sokoban project"


@pytest.mark.parametrize("suffix", ["sok", "slc", "jsonl"])
def test_a_collection(suffix):
    levels = sokoban.load(FOLDER / f"levels.{suffix}")
    assert (levels.title, levels.author) == ("Café & <Co>", PROJECT)
    assert levels.notes == "Two small rooms."
    assert [(level.title, level.author, level.rows[1]) for level in levels] == [
        ("Corridor", "Zoë", "#@$ .#"),
        ("Corner", PROJECT, "#.  #"),
    ]
    if suffix != "slc":
        assert [(entry.notes, entry.solutions) for entry in levels.entries] == [
            ("ID: 7", ("RR",)),
            ('Comment: "Quoted", with a backslash \\ too.', ()),
        ]


def test_generated_levels():
    done = run("check", FOLDER / "generated.jsonl")
    assert done.stdout == "2 of 2 right: 27 moves and 7 pushes\n"


def test_labels_resume(tmp_path):
    labels = Path(shutil.copy(FOLDER / "labels.jsonl", tmp_path))
    (before,) = labels.read_text().splitlines()
    run("solve", FOLDER / "levels.sok", "--optimal", "moves", "--json", "-o", labels, "--resume")
    first, second = labels.read_text().splitlines()
    assert (first, json.loads(second)["title"]) == (before, "Corner")
