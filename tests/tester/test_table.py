"""`sokoban test` on many programs, on source files, and on programs that take one board."""

import csv
import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.process import run

RIGHT, LEFT = "#####\n#@$.#\n#####\n", "#####\n#.$@#\n#####\n"
C = '#include <stdio.h>\nint main(void) { puts("D"); }'
JAVA = 'public class Main { public static void main(String[] a) { System.out.println("D"); } }'


@pytest.fixture
def write(tmp_path):
    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    write({"right.xsb": RIGHT, "left.xsb": LEFT})
    return write


@pytest.fixture
def mark_class(write):
    files = {"=ann.py": "print('A')", "bob/main.py": "import part", "bob/part.py": "exit(3)"}
    files |= {"notes.cob": "", ".hidden.py": "", "eve.py": "print('AD'['ox' in open(0).read()])"}
    write({f"class/{name}": text for name, text in files.items()})
    return lambda *words: run("test", "class", *words, "--tests", "right.xsb", "left.xsb")


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_table_goes_on_past_a_failure(mark_class, tmp_path):
    done = mark_class()
    assert re.sub(r"\d\.\d\d", "0.00", done.stdout).splitlines()[:7] == [
        "              =ann.py   bob       eve.py    notes.cob",
        "right.xsb     WA  0.00  RE  0.00  AC  0.00  -",
        "left.xsb      AC  0.00  RE  0.00  AC  0.00  -",
        "cases passed  1         0         2         0",
        "",
        "=ann.py: wrong answer on right.xsb: move 1 (left) walks into a wall",
        "bob: crash on right.xsb: exited with status 3",
    ]
    assert (done.returncode, "notes.cob: not run: cannot start" in done.stdout) == (2, True)
    assert not [*tmp_path.glob("failure*"), *tmp_path.rglob("__pycache__")]


def test_a_hidden_folder_holds_none_of_a_programs_sources(write):
    write({"class/ann/solve.py": "print('D')", "class/ann/.venv/main.py": "exit(3)"})
    assert run("test", "class", "--tests", "right.xsb").returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs a name that is not UTF-8")
def test_a_file_of_tests_may_have_any_name(write):
    write({"caf\udce9.xsb": RIGHT, "caf\udce9.py": "print('D')"})
    (record,) = records(run("test", "caf\udce9.py", "--json", "--tests", "caf\udce9.xsb"))
    assert (record["program"], record["verdict"]) == ("caf\ufffd.py", "accepted")
    assert record["batches"][0]["name"] == "caf\ufffd.xsb"


def test_the_table_fits_a_narrow_terminal(mark_class, monkeypatch):
    monkeypatch.setenv("COLUMNS", "36")
    headings = [block.split("\n")[0].split() for block in mark_class().stdout.split("\n\n")[:2]]
    assert headings == [["=ann.py", "bob"], ["eve.py", "notes.cob"]]


def test_csv_has_a_row_a_program_whose_name_stays_text(mark_class):
    rows = list(csv.DictReader(mark_class("--csv").stdout.splitlines()))
    assert [[row[key] for key in ("program", "verdict", "passed", "left.xsb")] for row in rows] == [
        ["'=ann.py", "wrong-answer", "1", "accepted"],
        ["bob", "crash", "0", "crash"],
        ["eve.py", "accepted", "2", "accepted"],
        ["notes.cob", "not-run", "0", ""],
    ]
    assert float(rows[0]["left.xsb (seconds)"]) > 0


def test_json_has_one_shape_for_one_program_or_many(mark_class):
    many = records(mark_class("--json"))
    (alone,) = records(run("test", "class/=ann.py", "--json", "--tests", "right.xsb"))
    assert all(record.keys() == alone.keys() for record in many)
    assert [batch["verdict"] for batch in many[0]["batches"]] == ["wrong-answer", "accepted"]
    assert many[0]["reason"] == alone["reason"]


def test_documents_are_no_programs_and_each_program_has_its_own_folder(write, tmp_path):
    source = "open('marks.csv', 'x').close(); open('right.xsb', 'w').close(); print('D')"
    write({"class/README.md": "", "class/ann.py": source, "class/bob.py": source})
    done = run("test", "class", "--json", "--tests", "right.xsb")
    assert (done.returncode, [row["program"] for row in records(done)]) == (0, ["ann.py", "bob.py"])
    assert (tmp_path / "right.xsb").read_text() == RIGHT


def test_namesakes_in_two_folders_are_told_apart(write):
    write({"a/_x.py": "", "b/_x.py": ""})
    done = run("test", "a", "b", "--json", "--tests", "right.xsb")
    assert [Path(record["program"]).as_posix() for record in records(done)] == [
        "a/_x.py",
        "b/_x.py",
    ]


@pytest.mark.usefixtures("write")
def test_takes_several_commands():
    quoted = shlex.join([sys.executable, "-c", "print('D')"])
    done = run("test", "--json", quoted, "--tests", "right.xsb", "--", sys.executable, "-c", "0")
    assert [record["verdict"] for record in records(done)] == ["accepted", "presentation"]
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["right.xsb", "--seed", 1, "fast"], "fast: No such file: a command's words go after --"),
        (["python 'a.py"], "No closing quotation"),
        (["--memory-limit", "256K", "--", "a"], "did you mean M"),
    ],
)
@pytest.mark.usefixtures("write")
def test_refuses_what_it_would_have_to_guess(words, message):
    done = run("test", *words)
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True)


@pytest.mark.parametrize(
    ("tool", "files", "verdict"),
    [
        ("cc", {"a b.c": C}, "accepted"),
        ("c++", {"a/one.cpp": C, "a/two.cpp": "", "a/._one.cpp": "junk"}, "accepted"),
        ("cc", {"a.c": "int main(void) { oops }"}, "compile-error"),
        ("javac", {"renamed-1.java": JAVA}, "accepted"),
        ("javac", {"a/p/Main.java": f"package p; {JAVA}", "a/B.java": "class B {}"}, "accepted"),
        ("rustc", {"a b.v2.rs": 'fn main() { println!("D"); }'}, "accepted"),
        ("node", {"a.js": "console.log('D')"}, "accepted"),
        (sys.executable, {"a/one.py": "print('D')", "a/two.py": ""}, "not-run"),
        (sys.executable, {"a/main.py": "print('D')", "a/main.c": C}, "not-run"),
    ],
)
def test_builds_a_programs_sources(tool, files, verdict, write):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    write({f"class/{name}": text for name, text in files.items()})
    (record,) = records(run("test", "class", "--json", "--tests", "right.xsb"))
    assert record["verdict"] == verdict, record["reason"]


@pytest.mark.parametrize(
    ("form", "file", "words", "head"),
    [
        ("case", "0", [], "3 5\n"),
        ("board", "0", [], ""),
        ("file", "sys.argv[2]", ["-f"], ""),
        ("file", "sys.argv[1][3:]", ["-f={}", "last"], ""),
    ],
)
def test_gives_one_board_a_run(form, file, words, head, tmp_path):
    board = f"{head}#####\n#ox.#\n#####\n"
    source = f"import sys; print('D' * (open({file}).read() == {board!r}))"
    command = "test", "--json", "--input", form, "--tests", "-", "--", sys.executable, "-Sc", source
    (record,) = records(run(*command, *words, stdin=f"{RIGHT}\n{RIGHT}"))
    assert (record["verdict"], record["passed"]) == ("accepted", 2)
    (record,) = records(run(*command, *words, stdin=f"{RIGHT}\n{LEFT}"))
    assert record["verdict"] == "wrong-answer"
    assert re.fullmatch(r"(\d \d\n)?(#.*\n)+", (tmp_path / record["input_file"]).read_text())
