"""A player's games, and all else that a file says, go through the commands or are named."""

import json

import pytest

import sokoban
from sokoban.formats.entry import Game
from tests.process import run
from tests.samples import CORRIDOR, ROOM, SOLVED

SAVED = """\
Collection: Mine

Two ways
#######
# .   #
##@$  #
# #   #
##    #
#######
Author: A designer

Best pushes 10/2
urrddlUruL
Date: 2020-01-02

Solution 12/4
RlrdrUduruLL
Optimizer: YASO 2.1

Snapshot half-way
ur*rd

Reverse try
[rd]ul
a note on the reverse game

Second
######
#@$ .#
######

My best
RR
Author: A player
"""
FIRST = (
    Game("urrddlUruL", "Best pushes 10/2", "Date: 2020-01-02"),
    Game("RlrdrUduruLL", "Solution 12/4", "Optimizer: YASO 2.1"),
    Game("ur*rd", "Snapshot half-way"),
    Game("[rd]ul", "Reverse try", "a note on the reverse game"),
)
SECOND = (Game("RR", "My best", "Author: A player"),)


def test_each_game_has_its_own_title_and_notes(load):
    first, second = load(SAVED).entries
    assert (first.games, second.games) == (FIRST, SECOND)
    assert (first.author, first.notes, second.author, second.notes) == ("A designer", "", "", "")
    assert first.solutions == ("urrddlUruL", "RlrdrUduruLL")


@pytest.mark.parametrize(
    "command", [["convert"], ["solve"], ["solve", "--optimal", "moves"], ["improve"]], ids=" ".join
)
def test_every_game_survives_a_command(tmp_path, command):
    done = run(*command, "-", "-o", tmp_path / "out.sok", stdin=SAVED)
    assert (done.returncode, done.stderr) == (0, "")
    first, second = sokoban.load(tmp_path / "out.sok").entries
    assert (first.games[:4], second.games) == (FIRST, SECOND)
    if command not in (["convert"], ["solve"]):
        (new,) = first.games[4:]
        assert (len(new.moves), new.title[:22]) == (8, "Solution (fewest moves")
    assert run("check", tmp_path / "out.sok").stdout.startswith("2 of 2 right")


@pytest.mark.parametrize("own", ["", "\nMine\nrlR*\n"])
def test_improve_keeps_the_games_of_its_answers(tmp_path, load, own):
    boards = [f"{level}\n{own}" for level in load(SAVED)]
    (tmp_path / "levels").write_text("\n".join(boards))
    run("improve", tmp_path / "levels", "-", "-o", tmp_path / "out.sok", stdin=SAVED)
    first, second = sokoban.load(tmp_path / "out.sok").entries
    kept = (Game("rlR*", "Mine"),) if own else ()
    assert (first.games[:-1], second.games) == (kept + FIRST, kept + SECOND)


def test_improve_repeats_no_game_that_both_files_have(tmp_path):
    (tmp_path / "levels").write_text(SAVED)
    run("improve", tmp_path / "levels", "-", "-o", tmp_path / "out.sok", stdin=SAVED)
    assert sokoban.load(tmp_path / "out.sok").entries[1].games == SECOND


def test_a_collections_notes_are_the_same_after_slc(load):
    text = f"Comment:\n\nOne\n\nTwo\n\nComment-End:\n\n{ROOM}"
    as_slc = run("convert", "--to", "slc", stdin=text).stdout
    assert load(text).notes == load(as_slc).notes == "One\n\nTwo"


def test_games_go_through_json(load):
    as_json = run("convert", "--to", "json", stdin=SAVED).stdout
    assert json.loads(as_json.splitlines()[0])["solutions"] == ["urrddlUruL", "RlrdrUduruLL"]
    assert run("convert", "--to", "sok", stdin=as_json).stdout == f"{SAVED}\n"


def test_a_proof_that_meets_a_limit_saves_its_best(tmp_path):
    rows = ["#" * 14, "", "@ $ $ $ $ $", "", " $ $ $ $ $", *[""] * 8, ". . . . . . ", "", ". . . ."]
    board = "".join(f"#{row:^14}#\n" for row in [*rows, "", "#" * 14])
    limits = "--optimal", "moves", "--memory-limit", "8M", "--time-limit", "1"
    done = run("solve", "-", *limits, "-o", tmp_path / "out.sok", stdin=board)
    assert "best found" in done.stdout
    (entry,) = sokoban.load(tmp_path / "out.sok").entries
    assert [game.title for game in entry.games] == ["Solution"]
    assert entry.level.apply(entry.solutions[0]).is_solved()


@pytest.mark.parametrize(
    ("text", "solutions"),
    [
        ("R*R", ("R*R",)),
        ("Snapshot\nRR", ("RR",)),
        ("ul", ("ul",)),
        ("R*", ()),
        ("*ul", ()),
        ("Snapshot 1/1\nR", ()),
        ("Saved game 2\nR", ()),
        ("Solution\n[]RR", ()),
        ("[]", ()),
    ],
)
def test_a_snapshot_is_a_solution_only_if_it_solves(load, text, solutions):
    (entry,) = load(f"{ROOM}\n{text}\n").entries
    assert (entry.solutions, len(entry.games)) == (solutions, 1)


@pytest.mark.parametrize(
    ("text", "author", "notes", "games"),
    [
        ("Mine\nRR", "", "", [Game("RR", "Mine")]),
        (
            "A note\n\nMine\n\nRR\n\nMore\n\nDate: 1",
            "",
            "A note",
            [Game("RR", "Mine", "More\nDate: 1")],
        ),
        ("A note\nAnother\nRR", "", "A note\nAnother", [Game("RR")]),
        ("Author: Ann\nRR", "Ann", "", [Game("RR")]),
        ("ID: 7\nSolution/Moves\nR\nR", "", "ID: 7", [Game("RR", "Solution/Moves")]),
        ("Solution: RR\nAuthor: Ann", "Ann", "", [Game("RR")]),
        ("\nSolution (2): RR\nAuthor: Bo", "", "", [Game("RR", "Solution (2)", "Author: Bo")]),
        ("\nRR\nBy: Bo\n\nlr", "", "", [Game("RR", notes="By: Bo"), Game("lr")]),
        ("\nRR\n-----\nlr", "", "", [Game("RR"), Game("lr")]),
        ("\nRR\nComment:\nlull\n\nA\nComment-End:", "", "", [Game("RR", notes="lull\n\nA")]),
        ("\nHalf\nR\n*\nR", "", "", [Game("R*R", "Half")]),
        ("\nBack\n[r\n]\nl", "", "", [Game("[r]l", "Back")]),
        ("Solution is easy", "", "Solution is easy", []),
        ("Author: Ann\nCopyright: Bo", "Ann", "Copyright: Bo", []),
    ],
)
def test_whose_a_line_is(load, text, author, notes, games):
    entry = load(f"One\n{ROOM}{text}\n\nTwo\n{CORRIDOR}").entries[0]
    assert (entry.author, entry.notes, [*entry.games]) == (author, notes, games)


def test_a_solved_level_keeps_one_empty_solution(tmp_path):
    run("solve", "-", "-o", tmp_path / "a.sok", stdin=SOLVED)
    run("solve", tmp_path / "a.sok", "-o", tmp_path / "b.sok")
    assert sokoban.load(tmp_path / "b.sok").entries[0].games == (Game(""),)


RECORD = {"board": ROOM, "solution": "2r", "fewest_moves": 2, "optimal": "moves", "mine": [{}]}


def test_json_keeps_its_other_fields():
    record = {**RECORD, "collection": {"title": "All", "year": 1999}}
    done = run("convert", "--json", stdin=json.dumps(record))
    expected = {**record, "board": ROOM[:-1], "solution": "RR", "solutions": ["RR"]}
    assert (json.loads(done.stdout).items() >= expected.items(), done.stderr) == (True, "")
    assert run("convert", "--json", stdin=done.stdout).stdout == done.stdout


def test_slc_keeps_its_email_and_url():
    about = "<Description>Hello</Description>\n  <Email>a@b.c</Email>\n  <Url>http://b.c</Url>"
    rows = "".join(f"<L>{row}</L>" for row in CORRIDOR.split())
    text = f"<SokobanLevels>{about}<Level>{rows}</Level></SokobanLevels>"
    for format in "slc", "sok", "json":
        between = run("convert", "--to", format, stdin=text).stdout
        assert about in run("convert", "--to", "slc", stdin=between).stdout


@pytest.mark.parametrize(
    ("text", "format", "names"),
    [
        (SAVED, "slc", "saved games"),
        (SAVED, "judge", "the collection's title, titles, authors, saved games"),
        (f"{ROOM}ID: 7\n", "slc", "notes"),
        (json.dumps(RECORD), "sok", '"fewest_moves", "optimal", "mine"'),
    ],
)
def test_what_has_no_place_is_named(text, format, names):
    done = run("convert", "--to", format, stdin=text)
    message = f"sokoban: left out, as the {format} file has no place for them: {names}\n"
    assert (done.returncode, done.stderr) == (0, message)


@pytest.mark.parametrize("command", ["solve", "improve"])
def test_results_in_json_say_that_they_leave_out_saved_games(command):
    message = "sokoban: left out, as the results file has no place for them: saved games\n"
    assert run(command, "--json", stdin=SAVED).stderr == message
    assert run("solve", "--json", stdin=f"{ROOM}ID: 7\n").stderr == ""


def test_solve_names_what_its_sok_has_no_place_for(tmp_path):
    (tmp_path / "a").write_text(json.dumps(RECORD))
    (tmp_path / "b").write_text(SAVED)
    done = run("solve", tmp_path / "a", tmp_path / "b", "--jobs", "1", "-o", tmp_path / "out.sok")
    assert done.stderr.endswith(""": "fewest_moves", "optimal", "mine", the collection's title\n""")
