"""`sokoban check LEVELS ANSWERS`, with every kind of answers."""

import json
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from tests.process import ROOT, run
from tests.samples import ROOM

BOARDS = ["#####\n#@$.#\n#####", "####\n#@*#\n####", "###\n#@#\n#$#\n# #\n#.#\n###"]
XSB = "".join(f"; T{number}\n{board}\n\n" for number, board in enumerate(BOARDS, 1))
JUDGE = "3\n3 5\n#####\n#ox.#\n#####\n3 4\n####\n#oX#\n####\n6 3\n###\n#o#\n#x#\n# #\n#.#\n###\n"
ALL_RIGHT = "3 of 3 right: 3 moves and 3 pushes\n"


def record(index, solution, file="levels"):
    return json.dumps({"file": file, "index": index, "title": "#", "solution": solution}) + "\n"


@pytest.mark.parametrize(
    ("levels", "answers", "words"),
    [
        (XSB, "R\n\nDD\n", []),
        (XSB, "\ufeffr \r\n \r\n2d\r\n\r\n\r\n", []),
        (XSB, "r\r\rd d", []),
        (XSB, "D\n\nSS\n", ["--notation", "wasd"]),
        (XSB, "ulrr\nr\nddd\n", ["--lenient"]),
        (JUDGE, "D\n\nSS\n", []),
        (JUDGE, "R\n\nDD\n", ["--notation", "LURD"]),
        (JUDGE, record(3, "DD") + record(1, "R") + record(2, ""), []),
    ],
)
def test_accepts_right_answers(check, levels, answers, words):
    assert check(levels, answers, *words) == (0, ALL_RIGHT)


def test_names_each_level_and_its_first_fault(check):
    assert check(XSB, "Rrr\n-\nd\n") == (
        1,
        "level 1 (T1): move 2 (right) pushes a box into a wall, though move 1 had solved it\n"
        "level 2 (T2): no answer\n"
        "level 3 (T3): ends with 1 box off target: the game can still be won\n"
        "0 of 3 right\n",
    )


def test_the_player_cannot_walk_onto_a_blocked_box(check):
    status, text = check("#####\n#.@$#\n#####", "R")
    assert (status, text[:48]) == (1, "level 1: move 1 (right) pushes a box into a wall")


def test_the_final_position_decides(check):
    board = "######\n#@$. #\n######"
    assert [check(board, moves)[0] for moves in ("R", "Rl", "RR")] == [0, 0, 1]
    assert "1 box off target, though move 1 had solved it\n" in check(board, "RR")[1]


def test_a_lenient_game_ends_at_its_win(check):
    right = 0, "1 of 1 right: 1 move and 1 push\n"
    assert check("######\n#@$. #\n######", "uRRR", "--lenient") == right


LOST = "#######\n#.@$  #\n###   #\n#######\n\n"
WHY = "move 2 (right) lost the game; the box at row 2, column 6 can reach no target"


@pytest.mark.parametrize(("answer", "words"), [("RRl", []), ("uRRRl", ["--lenient"])])
def test_says_which_move_lost_the_game(check, answer, words):
    lines = check(LOST, answer, *words)[1].splitlines()
    assert lines[0] == f"level 1: ends with 1 box off target: {WHY}"


def test_an_illegal_move_does_not_hide_an_earlier_loss(check):
    assert check(LOST, "RRR")[1].startswith(
        f"level 1: move 3 (right) pushes a box into a wall: {WHY}"
    )
    assert check(LOST, "RU")[1].startswith("level 1: move 2 (up) walks into a wall\n")


def test_diagnoses_only_the_first_wrong_games_unless_verbose(check):
    levels, answers = LOST * 12, "RR\n" * 12
    for words, count in [
        ([], 10),
        (["-v"], 12),
        (["--json"], 0),
        (["--json", "-v"], 12),
        (["--table", "--json", "-v"], 12),
    ]:
        assert check(levels, answers, *words)[1].count(WHY) == count
    assert check(LOST * 2, "RR\nRR", "--table")[1].count(WHY) == 1


def test_never_guesses_what_d_means(check):
    status, text = check(JUDGE, "R\n\nDD\n")
    assert status == 2
    assert "level 1: move 1 is 'R', which is not in WASD (see --notation)" in text
    assert "level 3: move 1 (right) walks into a wall" in text


def test_an_invalid_level_does_not_stop_the_rest(check):
    status, text = check(f"######\n#@$$.#\n######\n\n{BOARDS[0]}", "-\nR\n", "-v")
    assert status == 2
    assert "2 boxes but 1 target\nlevel 2: right, 1 move and 1 push\n1 of 2 right" in text


def test_answers_that_powershell_wrote(tmp_path):
    (tmp_path / "answers").write_text(run("examples/judge.txt").stdout, "utf-16")
    assert run("check", "examples/judge.txt", tmp_path / "answers").stdout.startswith(
        "1 of 1 right"
    )


def test_a_last_empty_answer_needs_no_line(check):
    assert check(XSB, "R\n", "--levels", "1-2") == (0, "2 of 2 right: 1 move and 1 push\n")


@pytest.mark.parametrize("words", [[], ["--answers-format", "replies"]])
def test_answers_that_stop_early_keep_their_credit(check, words):
    levels = f"{BOARDS[0]}\n\n{XSB}"
    assert check(levels, "R\n", *words) == (
        1,
        "level 2 (T1): no answer: the file ends at line 1\n"
        "level 3 (T2): no answer: the file ends at line 1\n"
        "level 4 (T3): no answer: the file ends at line 1\n"
        "1 of 4 right: 1 move and 1 push\n",
    )


def test_an_empty_line_is_no_answer_unless_the_level_starts_solved(check):
    assert check(JUDGE, "\n\n \r\n") == (
        1,
        "level 1: no answer\nlevel 3: no answer\n1 of 3 right: 0 moves and 0 pushes\n",
    )


def test_a_saved_solution_fits_the_boards_copy_in_the_judges_format(check):
    judge = run("convert", "--to", "judge", stdin=ROOM).stdout
    assert check(judge, f"{ROOM}\nSolution\nRR\n") == (0, "1 of 1 right: 2 moves and 2 pushes\n")


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ("R\n\nDD\n\nR\n", "line 5: an extra line, 'R': expected a line a level, 3 in all"),
        (record(1, "R") + '{"index": 2, "sol', "line 2: expected one JSON object a line"),
        ("R\n\nDD\n".encode("utf-16-le").decode(), "UTF-16 with no byte order mark"),
        (record(1, 5), 'line 1: "solution" is neither text nor null'),
        (record(4, "R"), "answers: answers level 4, but the last is 3"),
        (record(0, "R"), 'line 1: expected an "index" in every record'),
        (record(1, "R", "a") + record(1, "R", "b"), "answers 2 files, and does not tell which"),
        ("level 1: solved with 1 move and 1 push, 1 ms\n", "the file that --output named"),
        ("level 1: invalid\nand so on\n", "line 2: expected a line of `sokoban solve`"),
        ('{"board": "5#|#@$.#|5#"}\n{"board": "#",}', "answers, line 2: expected one JSON object"),
        (f"{BOARDS[2]}\nDD\n\n###\n#@#\n###\n", "line 9: this board is not among the levels"),
        (None, "has no saved solutions"),
    ],
)
def test_refuses_answers_that_do_not_fit(check, answers, cause):
    status, text = check(XSB if answers is not None else BOARDS[0], answers)
    assert status == 2
    assert cause in text
    assert text.count("\n") == 1


@pytest.mark.parametrize("answers", [record(3, "DD"), f"{BOARDS[2]}\nDD\n"])
def test_a_level_that_is_left_out_has_no_answer(check, answers):
    assert check(XSB, answers) == (
        1,
        "level 1 (T1): no answer\nlevel 2 (T2): no answer\n1 of 3 right: 2 moves and 2 pushes\n",
    )
    assert check(XSB, answers, "--levels", "3")[0] == 0


JUNK = [
    "### U",
    "{U}",
    "# . #",
    '{"move": "up"}',
    'The "solution" is R',
    "5#|#@$.#|5#",
    "Solution",
    "Comment:",
]


@pytest.mark.parametrize("junk", JUNK)
def test_a_line_of_junk_spoils_only_its_own_level(check, junk):
    status, text = check(XSB, f"R\n{junk}\nDD\n")
    assert (status, text.splitlines()[1:]) == (2, ["2 of 3 right: 3 moves and 3 pushes"])
    for answers in f"{junk}\nr\nDD\n", f"R\nr\n{junk}\n":
        status, text = check(XSB.replace("#@*#", "#@ *#").replace("\n####\n", "\n#####\n"), answers)
        assert (status, text.count("level"), "2 of 3 right" in text) == (2, 1, True)


AWKWARD_FILES = {
    "an indented first row": "  ###\n### #\n#@$.#\n#####\n",
    "a long header": "Comment:\n" + "A note\n" * 3000 + f"Comment-End:\n\n{BOARDS[0]}\n",
    "a malformed board": f"{BOARDS[0]}\n\n#####\n#@$.#\n#(3##\n",
}


@pytest.mark.parametrize("format", ["sok", "xsb", "rle", "json"])
@pytest.mark.parametrize("levels", AWKWARD_FILES.values(), ids=AWKWARD_FILES)
def test_reads_saved_solutions_in_any_format(check, levels, format):
    solved = run("solve", "--output", "-", stdin=levels).stdout
    answers = run("convert", "--to", format, stdin=solved).stdout
    assert check(levels, answers, "--levels", "1") == (0, "1 of 1 right: 1 move and 1 push\n")


def test_any_selection_allows_answers_beyond_it(check):
    assert check(BOARDS[0], record(1, "R") + record(2, "R"), "--levels", "1-")[0] == 0


def test_records_of_several_runs_add_up(check):
    first = record(1, "R") + record(2, "") + record(3, None) + record(1, "L", "other")
    assert check(XSB, first + record(3, "DD", "./levels") + record(1, "L")) == (0, ALL_RIGHT)


def test_a_fault_in_the_levels_is_not_blamed_on_the_answers(check):
    status, text = check(JUDGE.replace("3", "4", 1), "D\n\nSS\nD\n")
    assert (status, text.startswith("sokoban: levels, line 1: gives 4 cases")) == (2, True)


@pytest.mark.parametrize("answer", [None, "R\n"], ids=["saved", "lines"])
def test_memory_is_flat(check, monkeypatch, answer):
    monkeypatch.setattr("sokoban.formats.source._BLOCK_LENGTH", 1000)
    check(XSB, "")  # for the imports
    count = 4000
    levels = f"{BOARDS[0]}\n\nSolution\nR\n\n" * count
    tracemalloc.start()
    status, _ = check(levels, answer and answer * count)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (status, peak < 100 * count) == (0, True)


def test_a_record_without_a_solution_is_no_answer(check):
    assert check(XSB, record(2, None))[0] == 1


def test_one_solution_among_the_saved_games_is_enough(check):
    sok = f"{BOARDS[2]}\n\nSnapshot\nd\n\nSolution\nDuD*D\n\nSolution\n2D\n"
    assert check(sok, None) == (0, "1 of 1 right: 2 moves and 2 pushes\n")


def test_reads_boards_with_solutions_in_json(check):
    answers = json.dumps({"board": BOARDS[2], "solutions": ["DD"]})
    assert check(XSB, answers, "--levels", "3") == (0, "1 of 1 right: 2 moves and 2 pushes\n")


def test_titles_stay_text(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    (tmp_path / "levels").write_text(f"; \x1b[2Jé\n{BOARDS[0]}", encoding="utf-8")
    done = run("check", tmp_path / "levels", "-", stdin="-")
    assert done.returncode == 1
    assert done.stdout.startswith(r"level 1 (\x1b[2J\xe9): no answer")


@pytest.mark.parametrize("words", [["-", "-"], ["a", "b", "c"], ["missing"], []])
def test_usage_errors_are_bad_input(words):
    assert run("check", *words).returncode == 2


@pytest.mark.parametrize("kind", [[], ["--json"], ["--output", "-"]])
@pytest.mark.parametrize(
    "levels", [JUDGE, XSB.replace("T1", "x): invalid: a, level 2 (#")], ids=["judge", "odd title"]
)
def test_reads_whatever_solve_writes(check, tmp_path, levels, kind):
    file, other = tmp_path / "levels", tmp_path / "other, level 1"
    file.write_text(levels)
    other.write_text("#####\n#.$@#\n#####")
    assert check(levels, run("solve", other, file, *kind).stdout) == (0, ALL_RIGHT)
    some = run("solve", file, "--levels", "2-3", *kind).stdout
    assert check(levels, some)[0] == 1
    assert check(levels, some, "--levels", "2-3") == (
        0,
        "2 of 2 right: 2 moves and 2 pushes\n",
    )


def test_an_invalid_board_is_named_before_the_lack_of_solutions(check):
    status, text = check("######|#@$$.#|######", None)
    assert (status, "2 boxes but 1 target" in text) == (2, True)


def test_checking_never_loads_the_core():
    code = "import sys, sokoban.cli.commands.check; sys.exit('sokoban._core' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("name", ["a\0b", "\ud800"])
def test_a_record_of_a_file_that_cannot_exist(check, name):
    status, output = check(XSB, record(1, "R", name) + record(1, "R", "other"))
    assert (status, "answers 2 files" in output) == (2, True)


def test_improve_keeps_the_place_of_a_level_that_is_left_out(tmp_path):
    (tmp_path / "levels").write_text(XSB)
    done = run(
        "improve", tmp_path / "levels", "-", "-o", tmp_path / "out", stdin=record(3, "DuD*D")
    )
    assert (done.returncode, done.stderr.count("no answer")) == (1, 2)
    assert "3 (T3): right, 2 moves" in run("check", tmp_path / "out", "-v").stdout


def test_json_has_a_verdict_for_every_level(check):
    status, text = check(XSB, "r\n-\nddd\n", "--json")
    right, missing, illegal = map(json.loads, text.splitlines())
    assert right == {
        "file": "answers",
        "index": 1,
        "title": "T1",
        "right": True,
        "moves": 1,
        "pushes": 1,
        "error": None,
    }
    assert [*missing.values()] == ["answers", 2, "T2", False, None, None, "no answer"]
    assert (status, illegal["error"]) == (
        1,
        "move 3 (down) pushes a box into a wall, though move 2 had solved it",
    )


def test_a_title_that_is_the_position_is_not_repeated(check):
    assert check(f"; 1\n{BOARDS[0]}", "-", "--level", "1")[1].startswith("level 1: no answer")


def test_each_level_of_a_mixed_folder_has_its_own_files_notation(tmp_path):
    (folder := tmp_path / "set").mkdir()
    (folder / "a.in").write_text("1\n3 5\n#####\n#ox.#\n#####\n")
    (folder / "b.xsb").write_text(BOARDS[2])
    for words in [], ["--answers-format", "replies"]:
        assert run("check", folder, "-", *words, stdin="D\nDD\n").stdout.startswith("2 of 2 right")
    assert run("hint", folder, "--level", 2, "--moves", "D").stdout.endswith(": D\n")


@pytest.mark.parametrize("words", [[], ["--json"], ["-v"]])
def test_a_misfit_is_refused_before_any_verdict_however_many_levels(check, monkeypatch, words):
    monkeypatch.setattr("sokoban.cli.commands.check.MOST_DIAGNOSED", 0)
    levels = f"{BOARDS[0]}\n\n" * 2100
    status, text = check(levels, "Enter T:\n" + "R\n" * 2100, *words)
    assert (status, text.count("\n"), text[:26]) == (2, 1, "sokoban: answers, line 1: ")


@pytest.mark.parametrize(
    ("output", "fault"),
    [
        ("D\n\nSS\nTime: 0.3s\n", "line 4: an extra line, 'Time: 0.3s'"),
        ("D\n\nSS\nSS\n", "line 4: an extra line, 'SS'"),
        ("D\n\nnone\nDone\n", "line 4: an extra line, 'Done'"),
        ("D\n\nsearching\nSS\n", "line 3: an extra line, 'searching'"),
        ("Enter T:\nD\n\nSS\nDone\n", "line 1: a banner or prompt above the answers, 'Enter T:'"),
        ("\nD\n\nSS\n", "line 1: a banner or prompt above the answers, ''"),
    ],
)
def test_an_extra_line_has_one_judgement(check, output, fault):
    for words in [], ["--table"], ["--csv"]:
        status, text = check(JUDGE, output, *words)
        assert (status, fault in text) == (2, True)
    row = json.loads(check(JUDGE, output, "--table", "--json")[1])
    assert (row["right"], row["error"].startswith(fault)) == (0, True)
    assert check(JUDGE, output, "levels", "report", "--testlib")[0] == 2
    assert Path("report").read_text().startswith(fault)


def test_a_banner_is_found_when_the_last_answer_is_empty(check):
    assert "line 1: a banner" in check(JUDGE, "Enter T:\nD\n\n", "--levels", "1-2")[1]


def test_results_for_other_boards_are_refused(check):
    results = run("solve", "--json", stdin=ROOM).stdout
    assert check(run("convert", "--to", "judge", stdin=ROOM).stdout, results)[0] == 0
    status, text = check(BOARDS[2], results)
    assert (status, "line 1: this result is for another board than level 1" in text) == (2, True)


def test_moves_under_another_key_are_named(check):
    record = json.dumps({"map": BOARDS[0], "lurd": "R", "elapsed": 2}, indent=1)
    for status, text in check(record, None), check(BOARDS[0], record):
        assert (status, 'no "solution" among the fields "lurd", "elapsed"' in text) == (2, True)


@pytest.mark.parametrize(
    "table", ["index,solution\n1,R\n", f'Board;Solution\n"{BOARDS[0]}";R\n'], ids=["index", "board"]
)
def test_answers_in_csv(check, table):
    assert check(BOARDS[0], table) == (0, "1 of 1 right: 1 move and 1 push\n")


def test_verbose_lists_every_saved_solution(check):
    sok = f"{BOARDS[0]}\n\nSolution\nR\n\nSolution\nU\n"
    assert check(sok, None, "-v")[1].splitlines()[:3] == [
        "level 1: right, 1 move and 1 push",
        "  level 1, solution 1: right, 1 move and 1 push",
        "  level 1, solution 2: move 1 (up) walks into a wall",
    ]
    listed = json.loads(check(sok, None, "-v", "--json")[1])["errors"]
    assert listed == [None, "move 1 (up) walks into a wall"]
