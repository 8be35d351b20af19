"""Reading and writing every format."""

import ast
import bz2
import gzip
import itertools
import json
import lzma
import pickle
import random
import re
import tracemalloc
from graphlib import TopologicalSorter
from pathlib import Path
from unittest.mock import Mock
from xml.etree import ElementTree

import pytest

import sokoban
from sokoban import FormatError, InvalidLevelError, Level
from sokoban.formats import judge, reader, run_length, slc, source, writer
from sokoban.formats.entry import Entry, Game, Header
from sokoban.formats.text import notes, scanner, xsb
from tests.process import ROOT
from tests.reference import walled_up_by_cells
from tests.samples import CORRIDOR, ROOM, SOLVED, TWO_BOXES_ONE_TARGET, random_level

A, B = CORRIDOR, ROOM
SEEDS = 150
AWKWARD = [
    *("Plain", "7", "Level 3", "Dull", "lurd", "3r2U", "b", "#1", "#####", "# @ #", "3#|#@#", "."),
    *("XXXX", "X @X", "-----", "***", "; note", ":: note", "'quoted'", "a: b", "Title: other"),
    *("Author: other", "Copyright: other", "Comment:", "Comment-End:", "Solution", "Solution: rr"),
    *('<b>&amp;"</b>', "]]>", '{"board": 1}', "Żółć 倉庫番", "a\u2028b", "a\tb", "Set: 1", "1 1"),
    *("> quoted", ">#####", "#2 (14)", "3*", "1: ####", "Level: 3", "Snapshot", "Solution 4/2"),
    *("*", "[", "]*", "L 2", "(1) ##"),
    *("Email: a@b.c", "Url: a.b", "Homepage: c.d", "Date: 2020", "```", "[]", "a ## b", "Title:"),
    'a,"!!! b',
]


def text_of(entries, format, header=None):
    return "".join(writer.write(entries, format, header))


def kept(entry, format):
    """What this format has a place for."""
    games = [(run_length.expand(game.moves), game.title, game.notes) for game in entry.games]
    if format == "judge":
        return walled_up_by_cells(entry.level)
    everything = [entry.level, entry.title, entry.author, entry.notes, games, entry.fields]
    return everything[: {"slc": 3, "json": 6}.get(format, 5)]


def random_entry(random, author):
    def text():
        return random.choice(["", random.choice(AWKWARD)])

    def remarks():
        return "\n".join(random.sample(AWKWARD, random.choice([0, 0, 1, 4])))

    def game():
        moves = random.choices("lurdLURDrr", k=random.choice([1, 4, 70, 71, 200]))
        moves.insert(random.randint(0, len(moves)), random.choice(["", "", "*"]))
        return Game(random.choice(["", "", "[]", "[ul]"]) + "".join(moves), text(), remarks())

    entry = Entry(random_level(random, text(), text() or author), notes=remarks())
    entry.games = [game() for _ in range(random.randint(0, 3))]
    entry.fields = random.choice([{}, {"fewest_moves": 7, "tags": [text(), {"a": None}]}])
    return entry


@pytest.mark.parametrize("format", writer.FORMATS)
def test_every_format_survives_a_round_trip(load, format):
    for seed in range(SEEDS):
        chance = random.Random(seed)
        header = Header(*[chance.choice(["", chance.choice(AWKWARD)]) for _ in range(3)])
        entries = [random_entry(chance, header.author) for _ in range(chance.randint(1, 4))]
        text = text_of(entries, format, header)
        levels = load(text)
        assert [kept(e, format) for e in levels.entries] == [kept(e, format) for e in entries], text
        if format != "judge":
            assert (levels.title, levels.author) == (header.title, header.author), text
            assert levels.notes == header.notes, text
            assert text_of(levels.entries, format, header) == text


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "doubled line ends": lambda text: text.replace("\n", "\r\r\n"),
    "bom": lambda text: f"\ufeff{text}",
    "PowerShell's >": lambda text: f"\ufeff{text}".replace("\n", "\r\n").encode("utf-16le"),
    "big-endian UTF-16": lambda text: f"\ufeff{text}".encode("utf-16be"),
    "trailing spaces": lambda text: text.replace("\n", " \t \n"),
    "stripped": lambda text: "\n".join(line.rstrip() for line in text.split("\n")),
    "blank lines": lambda text: "\n \n" + text.replace("\n\n", "\n\n\n") + "\n\n",
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("format", writer.FORMATS)
@pytest.mark.parametrize("habit", SAVED_AS)
def test_habits_of_saving_change_nothing(load, format, habit):
    entries = [
        Entry(Level(A, title="First", author="Ann"), solutions=["R"]),
        Entry(Level(B, title="Second")),
        Entry(Level(SOLVED), solutions=[""]),
    ]
    levels = load(SAVED_AS[habit](text_of(entries, format)), name="a b [é]%s.json.slc.bak")
    assert [kept(e, format) for e in levels.entries] == [kept(e, format) for e in entries]


@pytest.mark.parametrize("format", writer.FORMATS)
def test_chunks_may_end_anywhere(load, format, monkeypatch):
    chance = random.Random(1)
    entries = [random_entry(chance, "") for _ in range(30)]
    monkeypatch.setattr(source, "_BLOCK_LENGTH", 7)
    levels = load(text_of(entries, format))
    assert [kept(e, format) for e in levels.entries] == [kept(e, format) for e in entries]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (f"{A}\n{B}", ["", ""]),
        ("One\n5#|#@$.#|5#\n-6#|2#4-#|#@$-.-#|7#\n", ["One", ""]),
        (f"; 0\n{A}\n; 1\n{B}", ["0", "1"]),
        (f"; 1\n{A}; 2\n{B}", ["1", "2"]),
        (f"; 1\n\n{A}; 2\n\n{B}", ["1", "2"]),
        (f"; About\n; all this\n\n; 1\n\n{A}\n; 2\n'Two'\n\n{B}", ["1", "Two"]),
        (f"{A}; 1\n; Copyright: Ann\n\n{B}; 2\n", ["1", "2"]),
        (f"1\n{A}Title: One\n\n2\n{B}Title : Two\n", ["One", "Two"]),
        (f"Title: One\n{A}\nTitle: Two\n{B}", ["One", "Two"]),
        (f"Title: One\n{A}Title: Two\n{B}", ["One", "Two"]),
        (f"{A}Title: One\n{B}Title: Two\n", ["One", "Two"]),
        (f"Level 1\n;Title: One\n'one'\n{A}\n---\n\nLevel 2\n; hard\n{B}", ["One", "Level 2"]),
        (f"One\n\n{A}\nSome notes\n\nAuthor: Ann\n\n{B}", ["One", ""]),
        (f"{A}Comment:\nTitle: no\n\nnor this\nComment-End:\n\n{B}", ["", ""]),
        (f"# Level 1\n{A}\n#2\n{B}", ["# Level 1", "#2"]),
        (f"Rudd\n{A}\nDull\n{B}", ["Rudd", "Dull"]),
        (f"L1\n\n{A}\nL2\n\n{B}", ["L1", "L2"]),
        (f"#########\n#       #\n# Title #\n#########\n\nOne\n{A}\n#####\n\n{B}", ["One", ""]),
        (f"*****\n{A}-----\n\n*****\nTwo\n{B}*****\n", ["", "Two"]),
        (f":: #####\n:: #@$.#\n:: #####\n\n{A}\n\ufeff{B}", ["", ""]),
    ],
)
def test_titles_go_to_their_boards(load, text, titles):
    levels = load(text)
    assert list(levels) == [Level(A), Level(B)]
    assert [level.title for level in levels] == titles


@pytest.mark.parametrize(
    "board",
    [
        "_######\n##----#\n#pb-.-#\n#######",
        "-6#|2#4-#|#@$-.-#|7#|",
        "-2(3#)\n2#2(2-)#|#@$ . #\n7#",
        B.replace("\n", "\n\t").join("\t\n"),
        B.replace(" ", "\N{NO-BREAK SPACE}"),
        " ######\n##    #\n\n#@$ . #\n#######",
    ],
)
def test_spellings_of_a_board(load, board):
    assert list(load(board)) == [Level(B)]


def test_a_collection_has_details_of_its_own(load):
    levels = load(f"Title: All\nAuthor: Ann\nFor fun.\n\nOne\n{A}\nTwo\n{B}Author: Bo\nID: 7\n")
    assert (levels.title, levels.author, levels.notes) == ("All", "Ann", "For fun.")
    assert [(e.index, e.line, e.author, e.notes) for e in levels.entries] == [
        (1, 6, "Ann", ""),
        (2, 11, "Bo", "ID: 7"),
    ]
    assert repr(levels) == "<Collection 'All': 2 levels>"


def test_saved_games(load):
    games = "Solution: 2r\n\nBest try\n\nr l\n2(ud)1\n2r\n\n[]U\nSolution: 3-5r1,2\n"
    first, second = load(f"{B}{games}\n{A}Solution:\n").entries
    assert first.solutions == ("2r", "rl2(ud)12r")
    assert first.games[1:] == (
        Game("rl2(ud)12r", "Best try"),
        Game("[]U", notes="Solution: 3-5r1,2"),
    )
    assert second.solutions == ()


@pytest.mark.parametrize(
    ("board", "line", "cause"),
    [
        (TWO_BOXES_ONE_TARGET, 5, "2 boxes but 1 target"),
        ("#####\n# $.#\n#####\n", 5, "no players"),
        ("#####\n#@$.\n#####\n", 5, "walk off"),
        ("######\n#@$.?#\n######\n", 6, "unknown tile '?'"),
        ("######\n#@$. \udce9\n######\n", 6, "unknown tile"),
        ("#####\n#&B.#\n#####\n", 6, "unknown legend"),
        ("######\n#ox@.#\n######\n", 6, "floor that only the player may enter"),
        ("#####\n#!x.#\n#####\n", 6, "floor that only the player may enter"),
        ("#####\n#@x.#\n#####\n", 6, "--legend"),
        ("#####\n#@$.?\n#####\n", 6, "unknown tile '?'"),
        ('"#####",\n"#@$.#",\n"#####"\n', 5, "unknown tile '\"'"),
        ("// #####\n// #@$.#\n// #####\n", 5, "unknown tile '/'"),
        (" ***\n*@  *\n* $.*\n ***\n", 5, "boxes in the border"),
        ("*****\n#@$.#\n#####\n", 5, "boxes in the border"),
        ("1  ###\n2 *@ *\n3 *$.*\n4  ***\n", 5, "walk off"),
        ("-3*|*@$.*|-3*\n", 5, "boxes in the border"),
        ("-3*\n*@$.*\n-3*\n", 5, "boxes in the border"),
        ("-BBB\nBpb.B\n-BBB\n", 5, "boxes in the border"),
        ("#####\n#PXO#\n#####\n", 6, "unknown legend"),
        ("XXXXXXX\nXIEBETX\nXEEEEEX\nXXXXXXX\n", 5, "unknown legend"),
        ("%%%%%%\n%pseg%\n%%%%%%\n", 5, "unknown legend"),
        ("######.\n#....##\n#.x.s.#\n#oo..#.\n######.\n.......\n", 7, "--legend"),
        ("#####\n#PBT#\n#####\n", 6, "--legend"),
        ("#######\n#@.$..#\n#######\n", 5, "if the floor is `.`, --legend"),
        (" XXXX\nX@*.X\nXXXXX\n", 5, "unknown legend"),
        ("+ + + + +\n+ * @ X +\n+ + + + +\n", 6, "unknown legend"),
        ("00000\n05420\n00000\n", 5, "unknown legend"),
        (" # # # #\n# @ $ . #\n # # # #\n", 5, "Hexoban"),
        ("5#|#@$.#|2(#\n", 5, "never closed"),
        ("9(9(9(9(9(9(9(9(9(9(9#@))))))))))\n", 5, "longer than"),
        ("300#|298(#298-#|)#@$.295-#|300#\n", 5, "too large"),
    ],
)
def test_an_invalid_board_keeps_its_position(load, board, line, cause):
    levels = load(f"{A}\n{board}\n{B}")
    assert (len(levels), levels[0], levels[-1]) == (3, Level(A), Level(B))
    assert list(levels.valid()) == [Level(A), Level(B)]
    assert list(levels.errors) == [1]
    with pytest.raises(sokoban.InputError, match=rf"levels\.txt, line {line}: ") as error:
        levels[1]
    assert cause in error.value.cause
    for format in writer.FORMATS:
        again = load(text_of(levels.entries, format))
        assert (len(again), list(again.errors)) == (3, [1]), format


def test_a_collection_is_a_sequence(load):
    levels = load(f"{A}\n{TWO_BOXES_ONE_TARGET}\n{B}")
    assert list(levels[::2]) == [Level(A), Level(B)]
    assert Level(B) in levels
    assert levels.index(Level(B)) == 2
    assert levels.count(Level(B)) == 1
    assert pickle.loads(pickle.dumps(levels))[2] == Level(B)
    with pytest.raises(InvalidLevelError):
        list(levels)
    with pytest.raises(IndexError):
        levels[3]


def test_a_stream_goes_on_after_an_invalid_board(tmp_path):
    (tmp_path / "levels").write_text(f"{TWO_BOXES_ONE_TARGET}\n{A}")
    levels = sokoban.stream(tmp_path / "levels")
    with pytest.raises(InvalidLevelError):
        next(levels)
    assert list(levels) == [Level(A)]


@pytest.mark.parametrize("format", writer.FORMATS)
def test_the_first_level_comes_without_reading_the_whole_file(tmp_path, format):
    (tmp_path / "levels").write_text(text_of([Entry(Level(B))] * 3, format))
    next(sokoban.stream(tmp_path / "levels"))  # imports
    wide = Level(B.replace("\n", " #" * 450 + "\n"))
    (tmp_path / "levels").write_text(text_of([Entry(wide)] * 700, format))
    tracemalloc.start()
    with reader.LevelFile(tmp_path / "levels") as file:
        assert kept(next(iter(file)), format) == kept(Entry(wide), format)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1_500_000


def test_the_largest_board_loads(load):
    (level,) = load("256#|253(#254-#|)#@$.251-#|256#")
    assert (level.height, level.width) == (256, 256)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("Only prose.\n", "no levels found"),
        (A.encode("utf-16le"), "--encoding utf-16le"),
        ("2\n3 5\n#####\n#ox.#\n#####\n", "line 1: gives 2 cases"),
        ('[\n  {"board": "#"}\n  {"board": "#"}]', "line 3: malformed JSON"),
        ("\n<SokobanLevels>\n<Level>", "line 3: malformed XML"),
        ('<?xml version="1.0" encoding="nonsense"?><a/>', "unknown encoding"),
        ("x" * (source.MAX_LINE_LENGTH + 70_000), "line 1: longer than"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_malformed_file_is_named(load, content, cause):
    with pytest.raises(FormatError, match=rf"levels\.txt.*{cause}"):
        load(content)


def test_formats_are_recognised_or_given(load):
    for format in writer.FORMATS:
        text = text_of([Entry(Level(A, title="1"))], format)
        assert list(load(text)) == list(load(text, format=format)) == [Level(A)]
        assert load(text).entries[0].notation == ("wasd" if format == "judge" else "lurd")
    assert list(load(f"1\n3 5\n{A}", format="xsb")) == [Level(A)]
    with pytest.raises(ValueError, match="format must be one of"):
        load(A, format="png")


def test_encodings(load):
    text = f"; Café\n{A}"
    assert load(text.encode("latin-1"))[0].title == "Caf\udce9"
    for encoding in ("latin-1", "utf-16"):
        assert load(text.encode(encoding), encoding=encoding)[0].title == "Café"
    with pytest.raises(FormatError, match="check --encoding"):
        load(text.encode("utf-16")[:-1], encoding="utf-16")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_mark_overrules_the_encoding(load, encoding):
    title = "\u225b\u4e0a\u4e23"  # In UTF-16, these bytes spell `["`, a line end and `#`.
    assert load(f"{title}\n{A}".encode(encoding), encoding="latin-1")[0].title == title


def xml(title, prolog=""):
    rows = "".join(f"<L>{row}</L>" for row in A.split())
    level = f'<Level Id="{title}">{rows}</Level>'
    return f"{prolog}<SokobanLevels><Title>{title}</Title>{level}</SokobanLevels>"


@pytest.mark.parametrize(
    ("encoding", "title"), [("ISO-8859-1", "Café"), ("UTF-16", "Café"), ("Shift_JIS", "倉庫")]
)
def test_xml_follows_its_declaration(load, encoding, title):
    text = xml(title, f'<?xml version="1.0" encoding="{encoding}"?>')
    assert load(text.encode(encoding), encoding="cp437")[0].title == title


def test_undecoded_bytes_do_not_stop_xml(load):
    assert load(xml("Café").encode("latin-1"))[0].title == "Caf\udce9"


def test_xml_fetches_nothing_and_limits_entities(load, tmp_path):
    (tmp_path / "levels.dtd").write_text('<!ENTITY name "fetched">')
    assert load(xml("&name;", '<!DOCTYPE a SYSTEM "levels.dtd">')).title == "&name;"
    assert load(xml("&name;", '<!DOCTYPE a [<!ENTITY name "A &amp; B">]>')).title == "A & B"
    for entity in ('SYSTEM "levels.dtd"', '"&other;&other;"', f'"{"x" * 257}"'):
        with pytest.raises(FormatError, match="the entity 'name'"):
            load(xml("&name;", f"<!DOCTYPE a [<!ENTITY name {entity}>]>"))


def test_titles_stay_text_in_xml_and_json():
    entries = [Entry(Level(A, title='"/><b>\x1b\x9b\u2028\n'))]
    level = ElementTree.fromstring(text_of(entries, "slc")).find("LevelCollection/Level")
    assert level.get("Id") == '"/><b>\ufffd\x9b\u2028\n'
    line = text_of(entries, "json").removesuffix("\n")
    assert line.isprintable()
    assert json.loads(line)["title"] == entries[0].title


def test_one_bad_json_line_does_not_stop_the_rest(load):
    good = json.dumps({"title": 7, "board": A.split(), "solution": "R"})
    bad = [
        '{"board": "#',
        "[]",
        "{}",
        '{"board": 1}',
        '{"board": "#", "solution": "#"}',
        "[" * 999,
    ]
    levels = load("\n".join([good, *bad, good]))
    assert [error.line for error in levels.errors.values()] == [2, 3, 4, 5, 6, 7]
    assert (levels[-1].title, levels.entries[-1].solutions) == ("7", ("R",))


@pytest.mark.parametrize(
    ("text", "expanded"),
    [("", ""), ("3r4U", "rrrUUUU"), ("2(3(dr)R)", "drdrdrRdrdrdrR"), ("12l(u)", "l" * 12 + "u")],
)
def test_run_lengths(text, expanded):
    assert run_length.expand(text) == expanded
    assert run_length.expand(run_length.compress(expanded)) == expanded


@pytest.mark.parametrize(
    "text", ["r3", "(r", "r)", "(r2)", "0r", "9" * 5000 + "r", "9(" * 9 + "r" + ")" * 9, "(" * 101]
)
def test_bad_run_lengths(text):
    with pytest.raises(FormatError):
        run_length.expand(text)


@pytest.mark.parametrize("opening", [[], ["1"], ["1", "3 5"], ["1", "99999 99999"]])
def test_a_judge_file_is_refused_without_reading_to_its_end(opening):
    with pytest.raises(FormatError):
        list(judge.read_cases(itertools.chain(opening, itertools.repeat("#####"))))


@pytest.mark.parametrize("format", writer.FORMATS)
def test_two_broken_boards_are_not_written_as_one_level(load, format):
    halves = load("#####\n#@$.#\n\n\n# $.#\n#####\n")
    assert list(load(text_of(halves.entries, format)).errors) == list(halves.errors) == [0, 1]


@pytest.mark.parametrize("name", ["klingon", "hex"])
def test_an_encoding_must_be_one_of_text(load, name):
    with pytest.raises(ValueError, match="unknown text encoding"):
        load(A, encoding=name)


@pytest.mark.parametrize(("opening", "piece"), [("", "<a>"), ("", "<L/>"), ('<Level Id="', "y")])
def test_endless_xml_is_refused(monkeypatch, opening, piece):
    monkeypatch.setattr(slc, "MAX_LEVEL_LENGTH", 1000)
    text = itertools.chain([f"<SokobanLevels>{opening}"], itertools.repeat(piece))
    with pytest.raises(FormatError, match="run past 1,000"):
        list(slc.read(text, Header()))


def test_endless_notes_are_refused_with_a_line(monkeypatch):
    monkeypatch.setattr(scanner, "MAX_SECTION_LENGTH", 1000)
    text = itertools.chain(["5#|#@$.#|5#\n\n"] * 3, itertools.repeat("A note\n"))
    with pytest.raises(FormatError, match=r"line 4: from here on, .* run past 1,000"):
        list(xsb.read(text, Header()))


@pytest.mark.parametrize("text", [f"+2AA-\n{A}", "<SokobanLevels>+2AA-</SokobanLevels>"])
def test_text_that_decodes_to_no_character(load, text):
    with pytest.raises(FormatError, match="not utf-7 text"):
        load(text, encoding="utf-7")


@pytest.mark.parametrize("board", [A, 7])
def test_a_key_that_is_no_character_is_no_title(load, board):
    assert load(json.dumps({"\ud800": {"board": board}})).entries[0].title == "\ufffd"


def test_notes_are_not_read_again_for_each_game_or_contact(load, monkeypatch):
    for module, name in (notes, "has_title"), (slc, "_contact"):
        monkeypatch.setattr(module, name, Mock(wraps=getattr(module, name)))
    assert len(load(A + "a\n" * 100 + "R\n\n" * 100).entries[0].games) == 100
    assert sum(len(call.args[0]) for call in notes.has_title.call_args_list) < 1000
    contacts = "<Url>a</Url><Url>b</Url>" * 100
    assert load(xml("").replace("<Title>", f"{contacts}<Title>")).notes.count("Url: ") == 200
    assert slc._contact.call_count < 10


def test_a_header_of_csv_may_have_very_many_columns(load):
    """Comparing the names in pairs would take minutes."""
    names = ",".join(map(str, range(100_000)))
    assert list(load(f'board,{names}\n"{A}"\n', format="csv")) == [Level(A)]


def test_a_comment_may_start_with_very_many_spaces(load):
    """Trying each of them as the start of a number would take minutes."""
    assert load(f";{' ' * 200_000}One\n{A}")[0].title == "One"


def test_plain_prose_is_read_as_any_other(monkeypatch):
    lines = ["", "", "", "Solution\nRR\nlr", "Solution", "R", "7", "; 7", "; dull ", ";Solution"]
    lines += ["Solution (fewest moves)\nR", "; Title", "Title: One", "lull"]
    lines += ["Solution\n2R\nl3r", "Solution\nR2"]
    chance = random.Random(0)

    def prose():
        return "".join(f"{line}\n" for line in chance.choices(lines, k=chance.randrange(6)))

    def read(text):
        entries = xsb.read([text], Header())
        return [(entry.line, entry.title, entry.notes, entry.games) for entry in entries]

    texts = [f"{prose()}{A}\n{prose()}{B}\n{prose()}{A}" for _ in range(3000)]
    quickly = [*map(read, texts)]
    monkeypatch.setattr(xsb, "_PLAIN_PROSE", re.compile("(?!)"))
    for text, entries in zip(texts, quickly, strict=True):
        assert read(text) == entries, text


def titles_by_the_specification(text):
    """A title is the last text above a board, if a blank line precedes it or it is the only one."""
    titles = []
    for above in re.split(r"(?m)(?:^#[#@$. ]+#\n)+", text)[:-1]:
        lines = re.split(r"(?m)^[lurdLURD]+\n", above)[-1].strip().splitlines()
        titles.append(lines[-1] if len(lines) == 1 or lines[-2:-1] == [""] else "")
    return titles


def test_no_line_becomes_a_title_by_the_specification(load):
    chance = random.Random(0)
    remarks = ["", "", "ID: 7", "Free text", "Open end\n"]
    for _ in range(200):
        header = Header(chance.choice(["", "All"]))
        entries = []
        for _ in range(3):
            level = Level(A, title=chance.choice(["", "", "One", "a: b", "Dull"]))
            entries.append(
                Entry(level, author=chance.choice(["", "Ann"]), notes=chance.choice(remarks))
            )
            entries[-1].games = [Game("R", notes=chance.choice(remarks))] * chance.randint(0, 1)
        text = text_of(entries, "sok", header)
        assert titles_by_the_specification(text) == ["One" * (e.title == "One") for e in entries], (
            text
        )
        assert [kept(e, "sok") for e in load(text).entries] == [kept(e, "sok") for e in entries]


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, pickle.dumps])
@pytest.mark.parametrize("size", [1, 3000])
def test_a_file_that_is_not_text_gets_one_refusal(tmp_path, check, compress, size):
    text = " ".join(map(str, random.Random(0).sample(range(9999), size)))
    (tmp_path / "data").write_bytes(compress(text.encode()))
    refusal = 2, "sokoban: data: the file is not text\n"
    assert check(A, None, "data") == refusal
    with pytest.raises(FormatError, match=r"data: the file is not text$"):
        sokoban.load("data")


def test_the_formats_import_in_no_circle_even_inside_functions():
    graph = {}
    for path in Path(reader.__file__).parent.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        graph[module.removesuffix(".__init__")] = {
            name
            for node in nodes
            if isinstance(node, ast.ImportFrom)
            for name in (node.module, *[f"{node.module}.{alias.name}" for alias in node.names])
        }
    assert "sokoban.formats.text.xsb" in graph["sokoban.formats.judge"]
    TopologicalSorter(graph).prepare()
