"""A board is the one that was meant, under its own title, or the cause is named."""

import csv
import io
import json
import random

import pytest

import sokoban
from sokoban import FormatError, Level, arrays
from sokoban.formats import judge, writer
from sokoban.formats.entry import Entry, Game
from sokoban.level import TILES
from tests.process import run
from tests.samples import CORRIDOR, ROOM, random_level

A, B = CORRIDOR, ROOM
ONE = "########\n#  .   #\n# #$## #\n#   $ .#\n#@  ####\n#####\n"
TALL = " ####\n #@ #\n" + " #  #\n" * 6 + "## $#\n#  .#\n#####\n"


def with_margin(text, template, first=1, step=1):
    rows = text.splitlines()
    return "".join(f"{template.format(first + step * n, row)}\n" for n, row in enumerate(rows))


def in_legend(text, legend):
    return text.translate(str.maketrans(TILES, legend))


MARGINS = [
    *("{:3} {}", "{} {}", "{}{}", "{:02}{}", "{}\t{}", "{}: {}", "{:2}. {}", "{}) {}", "{:2}|{}"),
    *("{:2} | {}", "[{:2}] {}", "Row {}: {}", "{1:9} {0}", "{0:2} {1:9} {0}"),
    *("({:2}) {}", "{:2}> {}", "{:2},{}", "R{:02}: {}", "y={:02} {}", "{:6}→{}"),
    *(">{1}", "> {1}", "> > {1}", ">>{1}", "| {1}", "> {:2} {}"),
]


@pytest.mark.parametrize("template", MARGINS)
@pytest.mark.parametrize(("first", "step"), [(0, 1), (1, 1), (11, -1), (10, 10)])
@pytest.mark.parametrize(
    "board", [ONE, TALL, in_legend(ONE, "# .xXoO")], ids=["one", "tall", "judge"]
)
def test_a_margin_is_no_part_of_a_board(load, template, first, step, board):
    levels = load(f"First\n{A}\nSecond\n{with_margin(board, template, first, step)}\nThird\n{B}")
    assert [level.title for level in levels.entries] == ["First", "Second", "Third"]
    if levels.errors:  # Spaces that may pad a number, or may be floor.
        assert "row numbers differ in width" in levels.errors[1].cause
        assert template[1] in "}" or step == 10
    else:
        assert levels[1] == load(board)[0]


def test_numbers_aligned_on_the_left_are_read_or_named(load):
    square = "#####\n" + "#   #\n" * 9 + "#@$.#\n#####\n"
    assert load(with_margin(square, "{:<3}{}"))[0] == Level(square)
    assert "align them" in load(with_margin(f"{square}###", "{:<3}{}")).errors[0].cause


@pytest.mark.parametrize("template", ["{:6}\t{}", "{}:{}", ">{1}", "> {1}", ">> {1}"])
def test_a_whole_file_may_have_a_margin(load, template):
    text = f"Try this\n\n{ONE}\nSolution\nurrUdRR\n\nNext\n{B}Author: Bo\n"
    entries = load(with_margin(text, template)).entries
    assert [(e.level, e.line, e.title, e.author, e.solutions) for e in entries] == [
        (Level(ONE), 3, "Try this", "", ("urrUdRR",)),
        (Level(B), 14, "Next", "Bo", ()),
    ]


@pytest.mark.parametrize("numbers", ["122456", " 1234 ", "111111"])
def test_numbers_that_do_not_count_the_rows_are_named(load, numbers):
    text = "".join(map("{} {}\n".format, numbers, ONE.splitlines()))
    assert "do not count them" in load(text).errors[0].cause


def test_run_lengths_are_no_margin(load):
    assert load("2 5#\n3 #@*#\n3 4#\n#\n")[0] == Level("  #####|   #@*#|   ####|#")
    assert len(load("4#|#@*#|4#\n5#|#@$.#|5#\n6#|#@$-.#|6#\n").valid()) == 3


def test_a_board_quoted_in_a_comment_stays_a_note(load):
    quoted = with_margin(B, "> {1}")
    (entry,) = load(f"{A}Comment:\n{quoted}Comment-End:\n").entries
    assert entry.notes == quoted[:-1]


@pytest.mark.parametrize(
    ("text", "collection", "titles"),
    [
        (f"Title: One\n\n{A}\nTitle: Two\n\n{B}", "", ["One", "Two"]),
        (f"Title: All\n\nTitle: One\n\n{A}\nTitle: Two\n\n{B}", "All", ["One", "Two"]),
        (f"Title: One\n\n{A}\nR\n\nID: 2\nTitle: Two\n\n{B}", "", ["One", "Two"]),
        (f"Title: One\n{A}\nTitle: Two\n\n{B}", "", ["One", "Two"]),
        (f"Title: One\n\n{A}", "", ["One"]),
        (f"Title: One\n\n{A}\n{B}\nTitle: Three\n\n{ONE}", "", ["One", "", "Three"]),
        (f"Title: All\n\n{A}\nTitle: One\n\n{B}\nTitle: Two\n", "All", ["One", "Two"]),
        (f"Title: All\n\n{A}Title: One\n\n{B}", "All", ["One", ""]),
        (f"Title: All\n\n{A}\n{B}", "All", ["", ""]),
        (f"{A}\nTitle: One\n\n{B}", "", ["One", ""]),
        (f"One\n{A}Two\n\n{B}", "", ["One", "Two"]),
        (f"{A}\nlull\n{B}", "", ["", "lull"]),
        (f"{A}\nL 2\n{B}", "", ["", "L 2"]),
        (f"One\n{A}Level 2\nAuthor: Bo\n{B}", "", ["One", "Level 2"]),
        (f"{A}\nR\nTitle: One\n\n{B}", "", ["One", ""]),
        (f"{A}\nlull\n\n{B}", "", ["", ""]),
        (f"{A}\nRudd\n\n{B}", "", ["", "Rudd"]),
        (f"dull\n\n{A}\nlull\n\n{B}", "", ["dull", "lull"]),
        (f"{A}\nR\n{B}", "", ["", ""]),
        (f"One\n{A}\nSolution\n\nlull\n\n{B}", "", ["One", ""]),
        *[
            (f"One\n\n{A}\n{title}\n{gap}{B}", "", ["One", title])
            for title in ("#2 (14)", "#2.", "#2: b", "# 2 - 3", "## 2", "(2)", "2-", "5*", "#2 *2")
            for gap in ("", "\n")
        ],
        *[
            (f"One\n{A}{mark}{B}{mark}", "", ["One", ""])
            for mark in ("\0\n", "\0", "\f\n", "\f", "\x1a", "\n\0\0\n")
        ],
        (f"One\n```\n{A}```\n\nTwo\n```text\n{B}```\n", "", ["One", "Two"]),
    ],
)
def test_titles_go_to_their_own_boards(load, text, collection, titles):
    levels = load(text)
    assert list(levels) == [Level(A), Level(B), Level(ONE)][: len(titles)]
    assert (levels.title, [level.title for level in levels]) == (collection, titles)


def test_authors_stay_with_titles_above(load):
    text = f"Title: One\nAuthor: First\n\n{A}\nTitle: Two\nAuthor: Second\n\n{B}\nlull\n{ONE}"
    assert [(e.title, e.author, e.games) for e in load(text).entries] == [
        ("One", "First", ()),
        ("Two", "Second", ()),
        ("lull", "", ()),
    ]


@pytest.mark.parametrize("end", ["|", ""])
def test_an_empty_row_with_a_run_length_splits_no_board(load, end):
    rows = ["2-2#", "3-", "6#", "#@$-.#", "6#"]
    (level,) = load("Flag\n\n" + "".join(f"{row}{end}\n" for row in rows))
    assert (level.title, level) == ("Flag", Level("  ##||######|#@$ .#|######"))


def test_a_border_of_boxes_is_written_as_it_was_read(load):
    board = " ***\n*@  *\n* $.*\n ***"
    assert "".join(writer.write(load(f"B\n{board}\n").entries, "sok")).strip() == f"B\n{board}"


BARE = in_legend(ONE, "# .xXoO")


@pytest.mark.parametrize(
    "text", [BARE, f"\ufeff\n{BARE}".replace("\n", "\r\n"), f"6 8\n{BARE}", f"Case 1\n{BARE}"]
)
def test_a_judges_board_needs_no_header(tmp_path, text):
    path = tmp_path / "case"
    path.write_bytes(f"{text}\n{in_legend(A, '# .xXoO')}".encode())
    for format in None, "judge":
        assert list(sokoban.load(path, format=format)) == [Level(ONE), Level(A)]
    assert sokoban.load(path).entries[0].notation == "wasd"
    answers = run(path).stdout
    assert Level(ONE).apply(answers.split()[0], notation="wasd").is_solved()
    assert run("check", path, "-", stdin=answers).stdout.startswith("2 of 2 right")


@pytest.mark.parametrize("header", ["", "1\n3 6\n"])
@pytest.mark.parametrize("row", ["#ox@.#", "#@ox.#", "#! x.#"])
@pytest.mark.parametrize("command", [[], ["solve"]])
def test_a_courses_extra_tiles_are_refused_by_name(header, row, command):
    done = run(*command, stdin=f"{header}######\n{row}\n######\n")
    assert done.returncode == 2
    assert "`@` and `!` are a variant's floor that only the player may enter" in done.stderr


ROWS = [A.splitlines(), B.splitlines()]
NAMED = [{"title": "1", "board": A}, {"name": "2", "grid": ROWS[1]}]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    ("document", "titles"),
    [
        (ROWS, ["", ""]),
        ([A, B], ["", ""]),
        (["5#|#@$.#|5#", B], ["", ""]),
        ([[[*row] for row in rows] for rows in ROWS], ["", ""]),
        (NAMED, ["1", "2"]),
        ({"1": ROWS[0], "2": B}, ["1", "2"]),
        ({"version": 1, "1": {"board": A}, "2": {"rows": ROWS[1]}}, ["1", "2"]),
        ({"title": "All", "tags": ["easy"], "levels": NAMED}, ["1", "2"]),
        ({"levels": {"1": A, "2": B}}, ["1", "2"]),
        ({"easy": NAMED[:1], "hard": NAMED[1:]}, ["1", "2"]),
        (NAMED[0], ["1"]),
        (ROWS[0], [""]),
    ],
)
def test_a_json_document_loads(load, document, titles, indent):
    levels = load(json.dumps(document, indent=indent))
    assert list(levels) == [Level(A), Level(B)][: len(titles)]
    assert [level.title for level in levels] == titles


def test_a_json_document_keeps_every_position(load):
    levels = load(json.dumps({"title": "All", "author": "Ann", "levels": [A, 7, {}, ["#"], B]}))
    assert (levels.title, levels[4].author, list(levels.errors)) == ("All", "Ann", [1, 2, 3])
    assert levels.errors[3].cause.startswith("level 4: no players")
    assert len(load(f'{{"same": {json.dumps(A)}, "same": {json.dumps(B)}}}').valid()) == 2
    assert len(load("\n".join(json.dumps(level, indent=1) for level in NAMED)).valid()) == 2
    with pytest.raises(FormatError, match="malformed JSON: too large"):
        load("[\n" * 100_000 + '"', format="json")


@pytest.mark.parametrize(
    "legend",
    ["# .B*&+", "# ?$*@+", "X .*&@+", "#.*$%@+", "1024356", "WfTBbPp", "█·○■▣☺☻", "]^\\-[a&"],
)
def test_a_legend_reads_other_tiles(load, legend):
    chance = random.Random(legend)
    levels = [Level(ONE), *[random_level(chance).canonical() for _ in range(20)]]
    boards = [in_legend("\n".join(level.rows), legend) for level in levels]
    text = "".join(f"Level {n}\n{board}\nAuthor: Ann\n\n" for n, board in enumerate(boards))
    found = load(text, legend=legend)
    assert list(found) == list(load(json.dumps(boards), legend=legend)) == levels
    assert (found[20].title, found[20].author) == ("Level 20", "Ann")


@pytest.mark.parametrize("tool", ["ragen", "vagen", "reasoning-gym"])
def test_a_legend_may_be_a_tools_name(load, tool):
    levels = [Level(ONE), Level(B)]
    text = "\n\n".join(arrays.to_text(level, tool) for level in levels)
    assert list(load(text, legend=tool)) == levels
    assert "--legend" in run("solve", stdin=text).stderr
    assert run("solve", "--legend", tool, stdin=text).returncode == 0


def test_a_legend_holds_in_every_format(load):
    legend = "X .*&@+"
    slc = "".join(writer.write([Entry(Level(A))], "slc"))
    for text in in_legend(slc, legend), f"1\n3 5\n{in_legend(A, legend)}":
        assert list(load(text, legend=legend)) == [Level(A)]
    assert load("[[0,0,0,0,0],[0,5,4,2,0],[0,0,0,0,0]]", legend="gym-sokoban")[0] == Level(A)
    assert load(with_margin(in_legend(ONE, legend), "{} {}"), legend=legend)[0] == Level(ONE)


def test_a_tile_outside_the_legend_is_named(load):
    error = load(f"\n{A}", legend="# ?$*@+").errors[0]
    assert (error.line, error.cause[:16]) == (3, "unknown tile '.'")


@pytest.mark.parametrize("legend", ["", "# .$*@", "# .$$@+", " #.$*@+", "jumanji", "#\n.$*@+"])
def test_a_bad_legend_is_refused(load, legend):
    with pytest.raises(ValueError, match="legend"):
        load(A, legend=legend)
    assert "--legend" in run("solve", "--legend", legend, stdin=A).stderr


@pytest.mark.parametrize("mark", ["\0", "\f", "\n"])
def test_no_title_or_note_becomes_a_board(load, mark):
    text = f"a\n{B}b".replace("\n", mark)
    entry = Entry(Level(A, title=text, author=text), notes=text)
    entry.games = [Game("R", text, text)]
    assert list(load("".join(writer.write([entry], "sok")))) == [Level(A)]


@pytest.mark.parametrize("wrapping", ["```json\n{}\n```\n", "// Mine\n{}", "# Mine\r\n\r\n{}"])
def test_json_may_have_a_fence_or_comments(load, wrapping):
    for text in json.dumps(NAMED, indent=1), "\n".join(map(json.dumps, NAMED)):
        assert list(load(wrapping.format(text))) == [Level(A), Level(B)]


@pytest.mark.parametrize("rest", ["\nAuthor: {}\n", "Comment:\nBy\nComment-End:\nAuthor: {}\n"])
@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_title_above_takes_the_properties_below_it(load, rest, gap):
    text = f"Title: One\n{rest.format('Ann')}{gap}{A}\nTitle: Two\n{rest.format('Bo')}{gap}{B}"
    assert [(level.title, level.author) for level in load(text)] == [("One", "Ann"), ("Two", "Bo")]


@pytest.mark.parametrize("others", [1, 3])
def test_a_first_line_that_is_cut_off_costs_only_its_level(load, others):
    record = json.dumps({"title": "One", "board": A, "solutions": ["R"]})
    for length in range(1, len(record)):
        levels = load(record[:length] + f"\n{record}" * others)
        assert (list(levels.errors), list(levels.valid())) == ([0], [Level(A)] * others)


@pytest.mark.parametrize("header", ["", "1\n3 5\n"])
def test_judge_mode_takes_a_legend(header):
    assert run("--legend", "X .*&@+", stdin=header + in_legend(A, "X .*&@+")).stdout == "D\n"


@pytest.mark.parametrize("legend", [TILES, "X .*&@+"])
def test_answers_are_in_the_legend_or_in_xsb(check, legend):
    board = in_legend(A, legend)
    for answers in f"{board}\nMine\nR\n", json.dumps({"board": board, "solution": "R"}):
        assert check(in_legend(A, "X .*&@+"), answers, "--legend", "X .*&@+")[0] == 0


def test_a_margin_may_have_only_the_last_digit(load):
    text = "".join(map("{} {}\n".format, "789012", ONE.splitlines()))
    assert load(text)[0] == Level(ONE)


def test_a_word_is_no_game_if_its_capital_is_no_push(load):
    first, second = load(f"{ONE}\nUdr\n{B}").entries
    assert (first.games, second.title) == ((), "Udr")


def test_judge_mode_reads_no_further_than_the_next_case():
    lines = iter(["", "2", "3 5", *in_legend(A, "# .xXoO").split(), "3 5", "unread"])
    assert (next(judge.read_cases(lines)), next(lines)) == ((3, Level(A)), "unread")


@pytest.mark.parametrize("legend", ["1023546", "#_OXYPS", "#.oxXsS"])
@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("space", ["", " "])
def test_rows_of_outside_floor_are_no_board_and_no_title(load, legend, gap, space):
    rows = [row.center(9) for row in [""] * 3 + A.split() + [""] * 3]
    padded = "".join(f"{space.join(in_legend(row, legend))}\n" for row in rows)
    levels = load(f"{padded}{gap}{padded}\nThree\n{padded}", legend=legend)
    assert [(level, level.title) for level in levels] == [(Level(A), t) for t in ("", "", "Three")]


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("Dull\nRR", Game("RR", "Dull")),
        ("Rudd\n\nRR", Game("RR", "Rudd")),
        ("lull\nRR", Game("RR", "lull")),
        ("Rlud\nRR", Game("RludRR")),
        ("Solution\nDull\nRR", Game("DullRR")),
    ],
)
def test_a_games_title_may_spell_moves_that_cannot_be_played(load, text, game):
    assert load(f"######\n#    #\n#@$ .#\n######\n\n{text}\n").entries[0].games == (game,)


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("above", [[], [["Level"], []]])
@pytest.mark.parametrize("row_end", "\n|")
def test_a_header_of_csv_names_the_fields(load, delimiter, above, row_end):
    boards = [board.rstrip().replace("\n", row_end) for board in (A, B)]
    rows = [["", " Grid", "Name", "solution", "Boxes"], [0, boards[0], " a, b ", "R", 1], [""] * 5]
    first, second = load(as_csv([*above, *rows, [1, boards[1]]], delimiter)).entries
    assert (first.level, first.title, first.solutions) == (Level(A), "a, b", ("R",))
    assert (first.fields["Boxes"], second.level, second.games) == ("1", Level(B), ())


def test_faults_in_csv_are_named(load):
    assert list(load(as_csv([["board"], [A], [B]]))) == [Level(A), Level(B)]
    assert list(load(f'id, board\n1, "{B}"\n')) == [Level(B)]
    errors = load(as_csv([["id", "board"], [1, ""], [2, A, "more"], [3, B]])).errors
    assert [(error.line, error.cause[:10]) for error in errors.values()] == [
        (2, 'no "board"'),
        (3, "3 cells, w"),
    ]
    for text, cause in [
        (as_csv([["id", "state"], [1, A]]), "a column named \"board\", found 'id,state'"),
        (as_csv([["board", "board"], [A, B]]), "two columns are named 'board'"),
        (as_csv([["id", "board"], [1, A]]) + '2,"####', "line 6: malformed CSV"),
    ]:
        with pytest.raises(FormatError, match=cause):
            load(text)


@pytest.mark.parametrize("note", ['He said,"Wow!!!', 'x;"--- y', 'Level,"### Easy'])
def test_a_quotation_is_no_cell_of_csv(load, note):
    levels = load(f'{note}\nand left."\n\nOne\n{A}')
    assert (list(levels), levels.notes) == ([Level(A)], f'{note}\nand left."')


@pytest.mark.parametrize("title", ["Board", "Level, the first", "map; 2"])
def test_a_title_is_no_header_of_csv(load, title):
    assert load(f'{title}\n5#|#@$.#|5#\n"Quoted", she said\n')[0].title == title
