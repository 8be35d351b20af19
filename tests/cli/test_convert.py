"""`sokoban convert`, and the handling of output that every command shares."""

import json
import os
import subprocess

import pytest

import sokoban
from sokoban import InputError
from sokoban.cli.writing import output
from tests.process import COMMAND, ROOT, run, symlink
from tests.samples import CORRIDOR, ROOM, TWO_BOXES_ONE_TARGET
from tests.terminal import at_terminal


@pytest.fixture
def levels(tmp_path):
    (tmp_path / "levels.xsb").write_text(f"; 1\n{CORRIDOR}\n; 2\n{ROOM}\n; 3\n{CORRIDOR}")
    return tmp_path / "levels.xsb"


def test_xsb_is_written_with_spaces_and_solutions_gain_capitals():
    done = run("convert", "-", "--to", "xsb", stdin="One\n-6#|2#4-#|#@$-.-#|7#\n\n2r\n\nul\n")
    assert done.stdout == f"; One\n{ROOM}\nSolution\nRR\n\nSolution\nul\n\n"
    assert (done.returncode, done.stderr) == (0, "")


def test_an_invalid_board_is_reported_and_kept():
    done = run("convert", "-", "--to", "judge", stdin=f"{TWO_BOXES_ONE_TARGET}\n{CORRIDOR}")
    assert done.stdout == "2\n3 6\n######\n#oxx.#\n######\n3 5\n#####\n#ox.#\n#####\n"
    assert (done.returncode, done.stderr) == (2, "sokoban: <stdin>, line 1: 2 boxes but 1 target\n")


def test_undecoded_bytes_pass_through_text_and_are_replaced_elsewhere():
    data = f"; Café\n{CORRIDOR}\n".encode("latin-1") * 2
    done = run("convert", "-", "--to", "xsb", stdin=data)
    assert (done.stdout.encode(errors="surrogateescape"), done.stderr) == (data, "")
    for format in ("json", "slc"):
        done = run("convert", "-", "--to", format, stdin=data)
        assert (done.returncode, done.stderr.count("--encoding")) == (0, 1)
        assert "Caf\ufffd" in done.stdout
    assert "Café" in run("convert", "-", "--to", "slc", "--encoding", "latin-1", stdin=data).stdout


@pytest.mark.parametrize(("choice", "titles"), [("3,1", "13"), ("2-", "23"), ("1-2, 2", "12")])
def test_selection(levels, choice, titles):
    lines = run("convert", levels, "--to", "json", "--levels", choice).stdout.splitlines()
    assert "".join(json.loads(line)["title"] for line in lines) == titles


@pytest.mark.parametrize(
    ("choice", "message"), [("0", "from 1"), ("3-2", "from 1"), ("2-4", "no level 4")]
)
def test_a_bad_selection_writes_nothing(levels, choice, message):
    done = run("convert", levels, "--to", "sok", "--levels", choice, "-o", levels.parent / "out")
    assert done.returncode == 2
    assert message in done.stderr
    assert os.listdir(levels.parent) == ["levels.xsb"]


def test_an_existing_file_needs_force_and_survives_a_failure(levels, tmp_path):
    old = tmp_path / "old"
    old.write_text("precious")
    old.chmod(0o600)
    mode = old.stat().st_mode
    assert "--force" in run("convert", levels, "--to", "sok", "--output", old).stderr
    assert run("convert", "-", "--to", "sok", "--output", old, "--force").returncode == 2
    assert old.read_text() == "precious"
    assert run("convert", levels, "--to", "sok", "--output", old, "--force").returncode == 0
    assert old.read_text().startswith(f"1\n{CORRIDOR}")
    assert old.stat().st_mode == mode


@pytest.mark.parametrize("opener", [output.whole_file, output.appender])
@pytest.mark.parametrize("link", [os.link, symlink])
def test_no_input_is_destroyed_through_a_link(levels, tmp_path, opener, link):
    link(levels, tmp_path / "link")
    with pytest.raises(InputError, match="also an input"):
        opener(str(tmp_path / "link"), True, [str(levels)]).__enter__()


def test_no_input_is_destroyed_through_a_redirection(levels):
    before = levels.read_text()
    command = [*COMMAND, "convert", "--to", "sok"]
    with levels.open() as stdin, levels.open("a") as stdout:
        assert subprocess.call([*command, "-", "-o", levels, "--force"], stdin=stdin, cwd=ROOT) == 2
        assert subprocess.call([*command, levels], stdout=stdout, cwd=ROOT) == 2
    assert levels.read_text() == before


def test_devices_and_missing_folders(levels, tmp_path):
    assert run("convert", levels, "--to", "sok", "-o", os.devnull).returncode == 0
    done = run("convert", levels, "--to", "sok", "-o", tmp_path / "no" / "file")
    assert done.stderr == f"sokoban: {tmp_path / 'no' / 'file'}: No such file or directory\n"


def test_an_appender_replaces_a_file_only_once_it_has_a_record(tmp_path):
    path = tmp_path / "out"
    with output.appender(str(path), False, []):
        pass
    assert not path.exists()
    path.write_text("old\n")
    with output.appender(str(path), True, []) as append:
        assert path.read_text() == "old\n"
        append("one\n")
        append("two\n")
    assert path.read_text() == "one\ntwo\n"


def test_a_terminal_obeys_no_title(levels):
    levels.write_text(f"; a\x1b[2Jb\n{CORRIDOR}")
    assert r"a\x1b[2Jb" in at_terminal([*COMMAND, "convert", levels, "--to", "xsb"], "2Jb", ROOT)


def test_the_format_may_come_from_the_outputs_name(levels, tmp_path):
    assert run("convert", levels, "-o", tmp_path / "out.JSONL").returncode == 0
    assert (tmp_path / "out.JSONL").read_text().startswith('{"title"')
    assert "--to" in run("convert", levels, "-o", tmp_path / "out.txt").stderr


def test_the_judges_format_keeps_a_level_unsolvable():
    done = run("convert", "--to", "judge", stdin=" #######\n#@ .#$ #\n########")
    assert (done.stdout, done.stderr) == ("1\n3 8\n########\n#o .#x##\n########\n", "")


def test_files_are_merged_in_order(levels):
    done = run("convert", "examples/judge.txt", "-", levels, "--level=1", "--to=judge", stdin=ROOM)
    assert [line for line in done.stdout.splitlines() if "#" not in line] == [
        *("3", "4 9", "4 7", "3 5")
    ]


@pytest.mark.parametrize("format", ["sok", "xsb", "rle", "json", "slc"])
def test_a_merge_keeps_what_each_file_says_of_its_levels(tmp_path, levels, load, format):
    first = (
        f"Collection: Easy\nAuthor: Ann\nFree to copy.\n\nX1\n{ROOM}\nSolution\nRR\n\nX2\n{ROOM}"
    )
    (tmp_path / "last").write_text(f"Collection: Hard\n\nZ\n{CORRIDOR}Author: Bob\n")
    merged = load(
        run("convert", "-", levels, tmp_path / "last", "--to", format, stdin=first).stdout
    )
    assert [level.title for level in merged] == ["X1", "X2", *"123Z"]
    assert [level.author for level in merged] == ["Ann", "Ann", "", "", "", "Bob"]
    assert merged.entries[0].solutions == {"slc": (), "rle": ("2R",)}.get(format, ("RR",))
    assert (merged.title, merged.author) == ("", "")
    assert merged.notes == (
        'Levels 1 to 2, from "Easy", by Ann:\nFree to copy.\n\nLevel 6, from "Hard"'
    )


def test_a_merge_keeps_a_header_that_the_files_share(tmp_path):
    for name in "a", "b":
        about = {"title": "Set", "author": "Ann", "notes": "Note", "seed": name}
        (tmp_path / name).write_text(json.dumps({"board": ROOM, "collection": about}))
    assert run("convert", tmp_path / "a", tmp_path / "b", "-o", tmp_path / "c.json").stderr == ""
    merged = sokoban.load(tmp_path / "c.json")
    assert (merged.title, merged.author, merged.notes, len(merged)) == ("Set", "Ann", "Note", 2)
    assert '"last": 2, "fields": {"seed": "b"}' in (tmp_path / "c.json").read_text()


@pytest.mark.parametrize("others", [["missing"], ["README.md", "out"], ["-", "-"]])
def test_a_merge_that_fails_writes_nothing(levels, tmp_path, others):
    out = tmp_path / "out"
    out.write_text(ROOM)
    files = [out if name == "out" else name for name in others]
    done = run("convert", levels, *files, "--to", "sok", "-o", out, "--force", stdin=ROOM)
    assert (done.returncode, out.read_text()) == (2, ROOM)


def test_a_merge_holds_no_file_open(levels):
    resource = pytest.importorskip("resource")
    written = subprocess.check_output(
        [*COMMAND, "convert", *[levels] * 100, "--to", "judge"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (30, 30)),
        cwd=ROOT,
    )
    assert written.startswith(b"300\n")


def test_unique_joins_the_games_of_every_copy_turned_to_fit(load):
    rows = ["  #####", "###   #", "#. $  #", "#  $# #", "# .   #", "#######"]
    copies = []
    for number, (row, column) in enumerate([(1, 3), (1, 5), (4, 1), (2, 4)] * 2):
        grid = [[*text] for text in rows]
        grid[row][column] = "@"
        for _ in range(number % 4):
            grid = [*zip(*grid[::-1], strict=True)]
        level = sokoban.Level("\n".join(map("".join, grid if number < 4 else grid[::-1])))
        copies.append(
            f"Copy {number}\n{level}\n\nGame {number}\n{sokoban.solve(level).solution}\n\n"
        )
    done = run("convert", "--unique", "--to", "sok", stdin="".join(copies * 2) + CORRIDOR)
    first, other = load(done.stdout).entries
    assert (first.title, other.level) == ("Copy 0", sokoban.Level(CORRIDOR))
    assert [game.title for game in first.games] == [f"Game {number}" for number in range(8)]
    assert all(first.level.apply(moves).is_solved() for moves in first.solutions)
    assert "left out 15 duplicates" in done.stderr


def test_unique_turns_unfinished_games_and_numbers_the_levels_that_stay(tmp_path, load):
    (tmp_path / "a").write_text("Collection: A\n\n#######\n#@ $ .#\n#######\n")
    mirrored = "#######\n#. $@ #\n#######\n\nHalf\nL*\n\nBack\n[ll]R\n"
    (tmp_path / "b").write_text(f"Collection: B\n\n{mirrored}\nOther\n{CORRIDOR}")
    levels = load(run("convert", tmp_path, "--unique", "--to", "sok").stdout)
    assert [game.moves for game in levels.entries[0].games] == ["rR*", "[rrr]L"]
    assert levels.notes == 'Level 1, from "A"\n\nLevel 2, from "B"'
