"""`sokoban check --judge-limits`, and that what we write in the judge's format passes it."""

import random

import pytest

from sokoban import FormatError
from sokoban.formats import writer
from sokoban.formats.entry import Entry
from sokoban.formats.judge import rules as judge_rules
from sokoban.generator import STYLES
from tests.cli.test_check import JUDGE
from tests.process import run
from tests.random_levels import random_levels
from tests.samples import ROOM


def case(*rows):
    return f"{len(rows)} {len(rows[0])}\n" + "".join(f"{row}\n" for row in rows)


def corridor(tiles):
    return case("#" * (len(tiles) + 2), f"#{tiles}#", "#" * (len(tiles) + 2))


@pytest.fixture
def validate(check):
    def validate(text, *words):
        return check(text, None, "--judge-limits", *words)

    return validate


@pytest.mark.parametrize(
    ("cases", "status", "message"),
    [
        ([corridor("XXXXox.".ljust(83))] * 100, 0, "100 of 100 within the judge's limits\n"),
        ([], 1, "0 cases, where the judge has 1 to 100"),
        ([corridor("ox.")] * 101, 1, "101 cases"),
        ([corridor("ox.".ljust(84))], 1, "level 1, line 2: 3 by 86 is 258 cells"),
        ([case(*(row.ljust(86) for row in ("###", "#o#", "###")))], 1, "258 cells"),
        ([corridor("XXXXXox.")], 1, "6 boxes, over the limit of 5"),
        ([corridor("ox."), corridor("oox.")], 1, "level 2, line 6: 2 players"),
        ([corridor("oxx.")], 1, "2 boxes but 1 target"),
        ([corridor("o$.")], 1, "line 4: unknown tile '$'"),
        ([case("#####", " ox.#", "#####")], 1, "can walk off the board"),
        ([case("#####", "#ox.#", " ###")], 1, "line 5: a row has 4 tiles"),
        ([case(" ### ", "#ox.#", " ### ")], 1, "line 3: floor outside the walls, in column 1"),
        ([case("#####X", "#ox.##", "######")], 1, "line 3: a box outside the walls, in column 6"),
        ([corridor("ox.#X")], 1, "line 4: a box outside the walls, in column 6"),
        ([corridor("ox.# ")], 1, "line 4: floor outside the walls, in column 6"),
        ([corridor(".#ox")], 1, "line 4: a target outside the walls, in column 2"),
        ([case("###", "#o#", "###", "   ")], 1, "line 6: floor outside the walls, in column 1"),
        ([case("\t###", "\t#o#", "\t###")], 1, "line 3: a row has a tab"),
        ([corridor(".ox")], 1, "level 1, line 2: has no solution"),
        (["3 5\n#####\n"], 2, "levels, line 2: expected 3 rows, found 1"),
    ],
)
def test_the_statements_limits(validate, cases, status, message):
    text = f"{len(cases)}\n{''.join(cases)}"
    found, output = validate(text)
    assert (found, message in output) == (status, True), output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"\ufeff{JUDGE}", "line 1: starts with a byte order mark"),
        (JUDGE.replace("\n", "\r\n"), "line 1: has a carriage return"),
        (JUDGE.replace("\n", "\r"), "line 1: has a carriage return"),
        (JUDGE.replace("X#\n", "X#\r\n"), "line 8: has a carriage return"),
        (JUDGE[:-1], "the last line has no line end"),
        (f"\n{JUDGE}", "line 1: a blank line"),
        (JUDGE.replace("\n", "\n\n", 1), "line 2: a blank line"),
        (JUDGE.replace("3 4", "\n3 4"), "level 1, line 6: a blank line"),
        (JUDGE.replace("#ox.#", "\n#ox.#"), "level 1, line 4: a blank line"),
        (f"{JUDGE}\n", "level 3, line 17: a blank line"),
        (f"{JUDGE}   \n", "level 3, line 17: a blank line"),
        (f"0{JUDGE}", "line 1: expected exactly '3', found '03'"),
        (f"\uff13{JUDGE[1:]}", "line 1: expected exactly '3', found"),
        (JUDGE.replace("3 4", "3   4"), "level 2, line 6: expected exactly '3 4', found '3   4'"),
        (JUDGE.replace("3 4", "3\t4"), "level 2, line 6: expected exactly '3 4'"),
        (JUDGE.replace("3 4", "3 4 "), "level 2, line 6: expected exactly '3 4'"),
        (JUDGE.replace("#oX#", "#oX# "), "level 2, line 8: a row has 5 tiles"),
    ],
)
def test_what_a_reader_forgives_is_one_breach(validate, text, message):
    status, output = validate(text)
    breach, summary = output.splitlines()
    assert (status, breach[: len(message)]) == (1, message)
    assert summary != "3 of 3 within the judge's limits"


def test_a_file_that_passes_is_exactly_what_we_would_write(tmp_path):
    chance, path, passed = random.Random(0), tmp_path / "in", 0
    for _ in range(3000):
        data = bytearray(JUDGE.encode())
        for _ in range(chance.randint(1, 2)):
            place = chance.randrange(len(data) + 1)
            piece = chance.choice([*" \t\n\r\f\v\0#.xXoO03+-\x85\xa0\u2028\ufeff", ""])
            data[place : place + chance.randint(0, 1)] = piece.encode()
        path.unlink(missing_ok=True)  # Overwriting waits for the disk.
        path.write_bytes(data)
        try:
            breaches, cases = judge_rules.validate(str(path))
        except FormatError:
            continue
        if not breaches and all(case.level for case in cases):
            passed += 1
            assert "".join(writer.write([Entry(c.level) for c in cases], "judge")).encode() == data
    assert passed > 10


@pytest.mark.parametrize(
    "data", [b"", bytes(range(256)), JUDGE.encode("utf-16"), JUDGE.encode("utf-16-le")]
)
def test_kattis_rejects_junk_on_standard_input(data):
    assert run("check", "--judge-limits", "--kattis", stdin=data).returncode == 43


@pytest.mark.parametrize("words", ["", "small", "setup.py", "--max-boxes 3 -n5 n=5 --time 0"])
def test_kattis_passes_a_test_groups_arguments(words):
    for text, status in (JUDGE, 42), (f"1\n{corridor('.ox')}", 43):
        done = run("check", "--judge-limits", "--kattis", *words.split(), stdin=text)
        assert done.returncode == status


def test_a_failure_of_ours_is_no_verdict_for_kattis():
    done = run("check", "--judge-limits", "--kattis", "--memory-limit", "1K", stdin=JUDGE)
    assert done.returncode == 3
    assert "not proved solvable within the memory limit" in done.stdout


def test_a_huge_file_is_refused(validate, monkeypatch):
    monkeypatch.setattr(judge_rules, "MAX_FILE_LENGTH", 20)
    assert validate(JUDGE) == (2, "sokoban: levels: longer than 20 bytes\n")


@pytest.mark.parametrize(("word", "status"), [("--json", 2), ("--testlib", 3)])
def test_other_modes_are_refused(word, status):
    assert run("check", "--judge-limits", word, "examples/judge.txt").returncode == status


def test_a_bad_file_does_not_stop_the_rest():
    text = f"1\n{corridor('.ox')}"
    done = run("check", "--judge-limits", "-", "README.md", "no", "examples/judge.txt", stdin=text)
    assert (done.returncode, done.stderr.count("\n")) == (2, 2)
    assert done.stdout.splitlines() == [
        "<stdin>: level 1, line 2: has no solution",
        "<stdin>: 0 of 1 within the judge's limits",
        "examples/judge.txt: 1 of 1 within the judge's limits",
    ]


def test_what_convert_writes_passes(validate):
    levels = random_levels(40, walls=0.4, solvable=True) + random_levels(40, 5, 9, solvable=True)
    text = "\n\n".join([ROOM, f"*\n{ROOM}", *map(str, levels)])
    converted = run("convert", "--to", "judge", stdin=text)
    assert converted.stderr.endswith("no place for them: boxes outside the walls\n")
    assert validate(converted.stdout) == (0, "82 of 82 within the judge's limits\n")


@pytest.mark.parametrize("words", [*(["--style", style] for style in STYLES), ["--hard", 3]])
def test_what_generate_writes_passes(validate, words):
    size = ["--rows", 9, "--cols", 12, "--boxes", 3, "--count", 5, "--jobs", 1]
    assert validate(run("generate", *size, *words, "--to", "judge").stdout)[0] == 0
