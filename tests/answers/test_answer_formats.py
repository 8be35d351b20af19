"""`--answers-format`, and the guess that stands in for it."""

import json

import pytest

from sokoban import FormatError, Level
from sokoban.answers.reader import read_answers
from sokoban.formats.entry import Entry
from tests.answers.test_replies import BOARD
from tests.cli.test_check import ALL_RIGHT, BOARDS, JUDGE, JUNK, XSB, record
from tests.process import run
from tests.samples import corridor

REPLIES = ["--answers-format", "replies"]
RIGHT = "1 of 1 right: 7 moves and 3 pushes\n"
PRINTED = [
    f"urrUdRR\nMoves: 7\n\n{BOARD}",
    f"urrUdRR\n{BOARD}",
    f"{BOARD}\nAnswer: up, right, right, up, down, right, right\n",
    "BFS\nSteps: 7, Nodes: 120\nurrUdRR\n",
    "['Up', 'Right', 'Right', 'Up', 'Down', 'Right', 'Right']\n",
    "1 U 2 R 3 R 4 U 5 D 6 R 7 R\n",
    "urrU\ndRR\n",
]


def jsonl(*objects):
    return "".join(f"{json.dumps(fields)}\n" for fields in objects)


@pytest.mark.parametrize("reply", PRINTED)
def test_the_whole_file_is_the_reply_to_one_level(check, reply):
    assert check(BOARD, reply, *REPLIES) == (0, RIGHT)
    assert check(f"{XSB}{BOARD}", reply, "--levels", "4", *REPLIES) == (0, RIGHT)


@pytest.mark.parametrize("reply", PRINTED)
def test_a_reply_that_is_not_announced_gets_the_option_named(check, reply):
    status, text = check(BOARD, reply)
    assert (status, "--answers-format" in text) == (2, True)


def test_a_reply_a_line(check):
    assert check(XSB, "Answer: Right\nIt is solved.\n1 D 2 D\n", *REPLIES) == (0, ALL_RIGHT)
    assert check(JUDGE, "Answer: D\n\nS, S\n", *REPLIES) == (0, ALL_RIGHT)
    assert check(JUDGE, "R\n\ndown x2\n", "--notation", "lurd", *REPLIES) == (0, ALL_RIGHT)
    assert check(XSB, "D\n\ndown x2\n", "--notation", "wasd", *REPLIES) == (0, ALL_RIGHT)


def test_a_reply_without_moves_is_wrong_but_not_bad_input(check):
    status, text = check(XSB, "I give up\n\nDD\n", *REPLIES)
    assert status == 1
    assert text.startswith("level 1 (T1): no answer\n2 of 3 right")


@pytest.mark.parametrize("words", [[], REPLIES])
def test_records_of_replies_go_by_index_or_else_by_order(check, words):
    replies = [{"reply": "<think>\nL\n</think>R"}, {"reply": None}, {"reply": "Down\nDown"}]
    assert check(XSB, jsonl(*replies), *words) == (0, ALL_RIGHT)
    placed = [{"index": 3, **replies[2]}, {"index": 2, "reply": ""}, {"index": 1, **replies[0]}]
    assert check(XSB, jsonl(*placed), *words) == (0, ALL_RIGHT)
    assert check(BOARDS[0], jsonl(replies[0]), *words)[0] == 0
    status, text = check(XSB, jsonl(replies[0], replies[1], {"error": "DD"}), *words)
    assert (status, text.startswith("level 3 (T3): no answer")) == (1, True)


@pytest.mark.parametrize("heading", ["", "Solution\n"])
@pytest.mark.parametrize("words", [[], REPLIES])
def test_a_solution_pasted_from_a_sok(check, heading, words):
    level = str(corridor(150))
    moves = run("solve", "--output", "-", stdin=level).stdout.partition("Solution\n")[2]
    assert len(moves.split()) == 3
    assert check(level, heading + moves, *words) == (0, "1 of 1 right: 150 moves and 150 pushes\n")


def test_answers_to_more_levels_are_not_taken_for_a_wrapped_one(check):
    status, text = check(XSB, "R\nl\nDD\n", "--levels", "1")
    assert (status, "an extra line" in text) == (2, True)


MORE_JUNK = [record(1, "R").strip(), '{"reply": "R"}', "level 1: unsolvable", "#####", "#@$.#"]


@pytest.mark.parametrize("junk", JUNK + MORE_JUNK)
@pytest.mark.parametrize("place", [0, 5, 9])
def test_no_share_of_junk_spoils_an_answer(check, junk, place):
    lines = [junk] * 9
    lines.insert(place, "R")
    _, text = check(f"{BOARDS[0]}\n\n" * 10, "\n".join(lines))
    assert text.endswith("1 of 10 right: 1 move and 1 push\n")


def test_a_board_below_an_answer_is_junk(check):
    _, text = check(f"{BOARDS[0]}\n\n" * 6, f"R\nR\n{BOARDS[0]}\nR\n")
    assert text.endswith("3 of 6 right: 3 moves and 3 pushes\n")


@pytest.mark.parametrize("title", ["A", "L1", "Dull"])
def test_a_title_may_spell_moves(check, title):
    assert check(BOARDS[0], f"{title}\n{BOARDS[0]}\n\nSolution\nR\n")[0] == 0


def test_a_sok_of_unsolved_levels_has_no_answers(check):
    assert check(BOARDS[0], f"{BOARDS[0]}\n") == (1, "level 1: no answer\n0 of 1 right\n")


SAMPLES = {
    "lines": "R\n",
    "report": "level 1: solved with 1 move and 1 push, 1 ms: R\n",
    "json": record(1, "R"),
    "sok": f"{BOARDS[0]}\n\nSolution\nR\n",
}


@pytest.mark.parametrize("named", SAMPLES)
@pytest.mark.parametrize("actual", SAMPLES)
def test_a_named_format_is_not_second_guessed(check, named, actual):
    status, _ = check(BOARDS[0], SAMPLES[actual], "--answers-format", named)
    assert (status == 0) == (named == actual)


def test_improve_reads_replies(tmp_path):
    (tmp_path / "levels").write_text(BOARD)
    done = run("improve", tmp_path / "levels", "-", *REPLIES, stdin="Answer: R L U R2 U D R2")
    assert "solved with 7 moves and 3 pushes, from 9 and 3" in done.stdout


def test_the_option_is_refused_where_it_cannot_apply(check):
    assert check(XSB, None, *REPLIES) == (
        2,
        "sokoban: --answers-format needs a file of ANSWERS, or - for standard input\n",
    )
    assert check(JUDGE, "D\n\nSS\n", "answers", "--testlib", *REPLIES)[0] == 3


def test_step_numbers_are_never_taken_for_run_lengths():
    level = Level("########|#@$   .#|########")
    with pytest.raises(FormatError, match="count the steps"):
        level.apply("1 R 2 R")
    assert level.apply("1R2R") == level.apply("2 R 1 R") == level.apply("RRR")


def test_a_board_that_recurs_has_each_game_once(tmp_path):
    file = tmp_path / "answers"
    file.write_text("".join(f"{BOARDS[0]}\n\nSolution\n{game}\n\n" for game in "RLRRL"))
    entries = [Entry(Level(BOARDS[0]), 1)]
    (answer,) = read_answers(str(file), entries, levels_file="levels", notation="lurd")
    assert answer.games == ["R", "L"]


def test_snapshots_and_reverse_games_are_passed_over(check):
    sok = f"{BOARDS[2]}\n\nHalf-way\nD*\n\nBackwards\n[d]uu\n\nMine\nDD\n"
    unfinished = sok.removesuffix("\nMine\nDD\n")
    right = (0, "1 of 1 right: 2 moves and 2 pushes\n")
    assert check(sok, None) == check(BOARDS[2], sok) == right
    assert check(BOARDS[2], unfinished) == (1, "level 1: no answer\n0 of 1 right\n")


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("key", ["solution", "reply"])
def test_records_may_be_one_array(check, key, indent):
    records = [{"index": index, key: moves} for index, moves in enumerate(["R", "", "DD"], 1)]
    assert check(XSB, json.dumps(records, indent=indent)) == (0, ALL_RIGHT)


@pytest.mark.parametrize(
    "answers",
    [
        f"```json\n{record(1, 'R')}```\n",
        '```\n[\n{"index": 1,\n"reply": "R"}\n]\n```\n',
        f"// exported today\n{record(1, 'R')}",
        record(1.0, "R"),
        record("1", "R"),
        SAMPLES["report"].replace(" ", "\N{NO-BREAK SPACE}"),
    ],
)
def test_records_as_they_are_pasted_and_exported(check, answers):
    assert check(BOARDS[0], answers) == (0, "1 of 1 right: 1 move and 1 push\n")


PROMPT = "End with a line like this.\nAnswer: right"
ANSWERS = ["Answer: right", "", "Answer: down, down"]
CHATS = [
    [{"role": "user", "content": PROMPT}, {"role": "assistant", "content": a}] for a in ANSWERS
]
LOGS = {
    "response": jsonl(*[{"prompt": PROMPT, "response": [a], "solution": "U"} for a in ANSWERS]),
    "messages.content": jsonl(*[{"messages": chat} for chat in CHATS]),
    "raw": json.dumps({"models": [{}], "results": [{"raw": a} for a in ANSWERS]}, indent=1),
    "results.raw": json.dumps({"results": [{"raw": a} for a in ANSWERS]}),
    "output": "Prompt,OUTPUT\n" + "".join(f'"{PROMPT}","{a}"\n' for a in ANSWERS),
}


@pytest.mark.parametrize("field", LOGS)
def test_a_log_is_read_by_its_named_field_or_refused(check, field):
    assert check(XSB, LOGS[field], "--reply-field", field) == (0, ALL_RIGHT)
    for words in [], REPLIES, [*REPLIES, "--levels", "1"], ["--reply-field", "other"]:
        status, text = check(XSB, LOGS[field], *words)
        assert (status, "among the fields" in text, "--reply-field" in text) == (2, True, True)


def test_no_other_field_is_graded(check):
    log = jsonl({"index": 1, "response": "I give up", "solution": "R"})
    assert check(BOARDS[0], log)[0] == check(BOARDS[0], log, *REPLIES)[0] == 2
    assert check(BOARDS[0], log, "--reply-field", "response")[0] == 1


def test_one_levels_reply_may_be_json(check):
    reply = {"reasoning": "Ideas:\n- right", "solution": []}
    assert check(BOARDS[0], json.dumps(reply), *REPLIES) == (
        1,
        "level 1: no answer\n0 of 1 right\n",
    )
    assert check(BOARDS[0], json.dumps({**reply, "solution": ["right"]}), *REPLIES)[0] == 0


@pytest.mark.parametrize(
    "log",
    [
        jsonl(*[{"index": 1, "reply": reply} for reply in ("U", "R", "Answer: R, twist")]),
        jsonl({"reply": ["U", "R", "Answer: R, twist"]}),
    ],
    ids=["records", "list"],
)
def test_each_of_a_levels_replies_is_scored(check, log):
    assert check(BOARDS[0], log) == (
        1,
        "level 1, reply 1: move 1 (up) walks into a wall\n"
        "level 1, reply 3: the answer cannot be read at 'twist'\n"
        "1 of 3 replies right: 1 move and 1 push\n",
    )
    records = map(json.loads, check(BOARDS[0], log, "--json")[1].splitlines())
    assert [(each["attempt"], each["reward"]) for each in records] == [(1, 0), (2, 1), (3, 0)]


def test_more_records_than_levels_are_refused(check):
    status, text = check(BOARDS[0], jsonl({"reply": "U"}, {"reply": "R"}))
    assert (status, "line 2: more records than levels" in text) == (2, True)


def test_a_list_of_moves_is_not_taken_for_several_replies(check):
    status, text = check(BOARDS[0], jsonl({"moves": ["UP", "RIGHT"]}), "--reply-field", "moves")
    assert (status, '"moves" lists single moves' in text) == (2, True)


@pytest.mark.parametrize(
    ("answers", "words", "fault"),
    [
        ("Hello\nMy solver\nEnter T:\nR\nR\n", [], "line 1: expected a line of moves"),
        ("oops\nR\nTime: 3\n", [], "line 3: an extra line"),
        ("level,moves\n1,R\n2,R\n", [], "line 1: expected a line of moves, found 'level,moves'"),
        ("\x1b[32mlevel 1: unsolvable\nlevel 2: unsolvable\nSolved", [], r"found '\x1b[32mlevel"),
        ("Answer: R\nAnswer: R\nR\n", ["--answers-format", "replies"], "line 3: an extra line"),
    ],
)
def test_too_many_lines_are_refused_at_the_line_to_blame(check, answers, words, fault):
    status, text = check(f"{BOARDS[0]}\n\n" * 2, answers, *words)
    assert (status, fault in text) == (2, True)


@pytest.mark.parametrize("other", ['"index": 1', '"prediction": "No idea"', '"said": "No idea"'])
def test_a_log_for_one_level_is_not_graded_by_its_reference_answer(check, other):
    status, text = check(BOARDS[0], f'{{"answer": "R", {other}}}', "--answers-format", "replies")
    assert (status, "--reply-field" in text) == (2, True)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_tables_index_is_no_run_length(check, delimiter):
    table = "index,solution\n1,R\n3,DD\n".replace(",", delimiter)
    assert check(XSB, table, "--levels", "1,3") == (0, "2 of 2 right: 3 moves and 3 pushes\n")


def test_a_very_long_word_is_no_key_of_a_log(check):
    """Trying each of its parts as the key's end would take minutes."""
    status, text = check(BOARDS[0], "reply_" * 20_000 + "!\n")
    assert (status, "is not in LURD" in text) == (2, True)
