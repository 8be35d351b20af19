"""Files that 0.2.0 (version_1/) and 0.3.0 (version_2/) wrote open whole. They never change."""

import json
import shutil
from pathlib import Path

import pytest

import sokoban
from sokoban.formats.entry import Game
from tests.process import run

FOLDER = Path(__file__).parent / "version_1"
SECOND = Path(__file__).parent / "version_2"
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


@pytest.mark.parametrize("suffix", ["sok", "slc", "jsonl"])
def test_a_collection_with_lines_that_look_like_titles(suffix):
    levels = sokoban.load(SECOND / f"levels.{suffix}")
    assert (levels.title, levels.notes) == ("Level, Café & <Co>", '"Board\nof three')
    assert [level.title for level in levels] == ["", "", "a: b", "lull", "Last"]
    assert [level.author for level in levels] == ["", "Zoë", "", "", ""]
    if suffix != "slc":
        assert [(entry.notes, entry.games) for entry in levels.entries] == [
            ("ID: 7", ()),
            ("", (Game("lUruL", "Dull", "Date: 2020"), Game("l*U"))),
            ("", (Game("R"),)),
            ("Free text", ()),
            ("", ()),
        ]


@pytest.mark.parametrize("folder", [FOLDER, SECOND], ids=["1", "2"])
def test_generated_levels(folder):
    assert run("check", folder / "generated.jsonl").stdout.startswith("2 of 2 right")


@pytest.mark.parametrize("folder", [FOLDER, SECOND], ids=["1", "2"])
def test_labels_resume(tmp_path, folder):
    labels = Path(shutil.copy(folder / "labels.jsonl", tmp_path))
    (before,) = labels.read_text().splitlines()
    run("solve", folder / "levels.sok", "--optimal", "moves", "--json", "-o", labels, "--resume")
    first, second, *_ = labels.read_text().splitlines()
    assert (first, json.loads(second)["index"]) == (before, 2)
