"""`sokoban show`, as a user runs it."""

import re

import pytest

from sokoban import Level
from sokoban.render import to_gif, to_html, to_png, to_svg
from tests.process import COMMAND, ROOT, run
from tests.render.test_render import screen
from tests.terminal import IS_WINDOWS, OBEYS_ESCAPES, at_terminal

BOARD = "######\n#@$ .#\n######"
SOK = f"One\n\n#####\n#.$@#\n#####\n\nTwo\n\n{BOARD}\nAuthor: Us\n\nSolution\nrl2r\n"
SLOW = (ROOT / "benchmarks/levels/slow.txt").read_text()
LEVEL = Level(BOARD, title="Two", author="Us")


def show(*words, levels=SOK):
    done = run("show", "-", *words, stdin=levels)
    return done.returncode, done.stdout + done.stderr


def test_plays_the_saved_solution():
    assert show("--level", 2) == (0, f"Two, by Us\n{BOARD}\n4 moves and 2 pushes: RlrR\n")


def test_solves_a_level_that_has_none():
    assert show() == (0, "One\n#####\n#.$@#\n#####\n1 move and 1 push: L\n")


def test_solves_afresh_if_the_saved_game_is_no_solution():
    status, text = show(levels=f"{BOARD}\nSolution\nr\n")
    assert status == 0
    assert "pushes: RR\n" in text
    assert "the saved game is no solution: ends with 1 box off target" in text


def test_still_draws_an_unsolvable_level():
    status, text = show(levels="#####\n#.@$#\n#####")
    assert status == 1
    assert "#.@$#" in text
    assert "unsolvable" in text
    assert show("--still", levels="#####\n#.@$#\n#####") == (0, "#####\n#.@$#\n#####\n")


@pytest.mark.parametrize(
    ("name", "draw"), [("a.svg", to_svg), ("a.HTML", to_html), ("a.gif", to_gif)]
)
def test_writes_the_picture_that_the_name_asks_for(tmp_path, name, draw):
    if draw is to_gif:
        pytest.importorskip("PIL")
    assert show("--level", 2, "--speed", 3, "--output", tmp_path / name) == (0, "")
    expected = draw(LEVEL, "RlrR", speed=3.0)
    assert (tmp_path / name).read_bytes() == (expected if draw is to_gif else expected.encode())


def test_a_png_is_the_start_or_the_position_after_the_moves(tmp_path):
    pytest.importorskip("PIL")
    file = tmp_path / "a.png"
    assert show("--level", 2, "-o", file) == (0, "")
    assert file.read_bytes() == to_png(LEVEL)
    assert show("--level", 2, "--moves", "RR", "--tile-size", 7, "-o", file, "--force") == (0, "")
    assert file.read_bytes() == to_png(LEVEL.apply("RR"), tile_size=7)
    status, text = show("--level", 2, "--tile-size", 2000, "-o", file, "--force")
    assert (status, text) == (2, "sokoban: a tile must be from 1 to 1,024 pixels wide, not 2000\n")


@pytest.mark.parametrize("option", ["--moves", "--after"])
def test_prints_the_position_after_the_moves(option):
    def printed(*words):
        return run("show", "--level", 2, option, "R", *words, stdin=SOK).stdout

    assert printed("--to", "xsb") == "######\n# @$.#\n######\n"
    assert printed("--still") == "Two, by Us\n######\n# @$.#\n######\n"
    assert printed("--still", "--to", "svg") == to_svg(LEVEL.apply("R"))


def test_writes_a_picture_to_standard_output():
    assert show("--level", 2, "--still", "--to", "svg") == (0, to_svg(LEVEL))


def test_an_undecoded_byte_in_a_title_names_the_encoding_option():
    status, text = show("--still", "--to", "svg", levels=f"; Café\n{BOARD}".encode("latin-1"))
    assert status == 0
    assert "<title>Caf\ufffd</title>" in text
    assert "--encoding" in text


def test_destroys_nothing(tmp_path):
    file = tmp_path / "levels.svg"
    file.write_text(BOARD)
    assert "use --force" in show("--still", "--output", file)[1]
    assert "is also an input" in run("show", file, "--output", file, "--force").stderr
    assert file.read_text() == BOARD
    assert show("--still", "--output", file, "--force") == (0, "")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--level 3", "no level 3: the last is 2"),
        ("--level 1-2", "expected one number"),
        ("--level 0", "from 1"),
        ("--speed nan", "speed must be from 0.1 to 50"),
        ("--output a.jpg", "name it .svg, .gif, .html, .png or .xsb"),
        ("--tile-size 8", "--tile-size is for a PNG"),
    ],
)
def test_refuses_what_it_cannot_do(words, cause):
    status, text = show(*words.split())
    assert status == 2
    assert cause in text


@pytest.fixture
def in_terminal(tmp_path, monkeypatch):
    def in_terminal(columns):
        (tmp_path / "levels").write_text(SOK)
        for name, value in {"TERM": "xterm", "COLUMNS": str(columns), "LINES": "24"}.items():
            monkeypatch.setenv(name, value)
        command = [*COMMAND, "show", tmp_path / "levels", "--level", "2", "--speed", "50"]
        return at_terminal(command, "4 moves and 2 pushes: RlrR", ROOT)

    return in_terminal


def test_plays_in_a_terminal(in_terminal):
    output = in_terminal(columns=12)
    if IS_WINDOWS:  # Wine 8's console has the mode, and prints the sequences all the same.
        assert "4 moves and 2 pushes: RlrR" in output
        assert output.endswith(OBEYS_ESCAPES)
    else:
        lines = screen(output).splitlines()
        assert (lines[2].strip("# "), lines[-1]) == (":){}", "4 moves and 2 pushes: RlrR")


def test_says_when_the_terminal_is_too_small(in_terminal):
    output = in_terminal(columns=11)
    assert "too small" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(("words", "moves"), [([], "D"), (["--notation", "lurd"], "R")])
def test_moves_are_given_and_printed_in_the_files_notation(words, moves):
    case = "1\n3 5\n#####\n#ox.#\n#####\n"
    shown = run("show", *words, stdin=case).stdout
    assert shown.endswith(f"1 move and 1 push: {moves}\n")
    assert run("show", *words, "--moves", moves, stdin=case).stdout == shown


@pytest.mark.parametrize(
    ("moves", "status", "played", "reason"),
    [
        ("RlU", 1, "2 moves and 1 push: Rl", "move 3 (up) walks into a wall"),
        (
            "R",
            0,
            "1 move and 1 push: R",
            "the game stops with 1 box off target, and can still be won",
        ),
    ],
)
def test_plays_a_wrong_answer_and_says_why(moves, status, played, reason):
    text = f"Two, by Us\n{BOARD}\n{played}\nsokoban: level 2 (Two): {reason}\n"
    assert show("--level", 2, "--moves", moves) == (status, text)


def test_a_picture_stops_at_the_illegal_move(tmp_path):
    assert show("--level", 2, "--moves", "RuR", "-o", tmp_path / "a.svg")[0] == 1
    assert (tmp_path / "a.svg").read_text() == to_svg(LEVEL, "R")


def test_text_that_is_no_moves_is_bad_input():
    assert show("--moves", "Lx") == (2, "sokoban: move 2 is 'x', which is not in LURD\n")


@pytest.mark.parametrize(
    ("levels", "words", "status", "headline"),
    [
        (BOARD, [], 0, "Solved"),
        ("####|#@*#|####", [], 0, "Solved"),
        (BOARD, ["--moves", "RRR"], 1, "Wrong"),
        (BOARD, ["--moves", ""], 0, "Not solved"),
        ("#####|#.@$#|#####", [], 1, "Unsolvable"),
        (SLOW, ["--time-limit", "1e-9"], 3, "Out of time"),
        (BOARD, ["--memory-limit", "1K"], 3, "Out of memory"),
        (BOARD, ["--still"], 0, None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_the_page_has_the_verdict(levels, words, status, headline):
    done = run("show", "--to", "html", *words, stdin=levels)
    assert done.returncode == status
    assert re.findall(r"<strong>(.*)\.</strong>", done.stdout) == [headline] * bool(headline)


def test_an_untitled_page_is_headed_by_its_place(tmp_path):
    (tmp_path / "a&b.in").write_text("2\n" + "3 5\n#####\n#ox.#\n#####\n" * 2)
    page = run("show", tmp_path / "a&b.in", "--level", 2, "--to", "html").stdout
    assert ">Level 2 of a&amp;b.in</h1>" in page
    assert tmp_path.name not in page
