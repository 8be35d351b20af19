"""`Level`: what it accepts, what it refuses, and how it behaves as a value."""

import copy
import pickle

import pytest

import sokoban
from sokoban import InvalidLevelError, Level
from sokoban.generator import split_of

ROOM = "######|#    #|#+$ *#|#    #|######"


def square(side):
    middle = ["#" + " " * (side - 2) + "#"] * (side - 3)
    return "\n".join(["#" * side, "#@$.".ljust(side - 1) + "#", *middle, "#" * side])


def test_describes_its_board():
    level = Level(ROOM)
    assert (level.height, level.width) == (5, 6)
    assert level.player == (2, 1)
    assert level.boxes == {(2, 2), (2, 4)}
    assert level.targets == {(2, 1), (2, 4)}
    assert len(level.walls) == 18
    assert level.rows[2] == "#+$ *#"
    assert not level.is_solved()


def test_a_board_and_its_moves_must_be_strings():
    with pytest.raises(TypeError, match="a board as a string, not list"):
        Level(ROOM.split("|"))
    with pytest.raises(TypeError, match="moves as a string, not NoneType"):
        Level(ROOM).apply(None)


@pytest.mark.parametrize(
    "text",
    [
        " ####\n##@ #\n#.$ #\n#####",
        " ####\r\n##@ #\r\n#.$ #\r\n#####\r\n",
        "-####|##@-#|#.$_#|#####",
        "\n\n     ####   \n    ##@ #\n    #.$ # \n    #####\n    \n",
        "\t ####\n\t##@ #\n\t#.$ #\t\n\t#####",
    ],
)
def test_margins_line_ends_and_floor_tiles_change_nothing(text):
    assert Level(text).rows == (" ####", "##@ #", "#.$ #", "#####")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no players"),
        ("####|#$.#|####", "no players"),
        ("######|#@$+ #|######", "2 players"),
        ("######|#@$$.#|######", "2 boxes but 1 target"),
        ("######|#+$. #|######", "1 box but 2 targets"),
        ("#####|#@$.#|##x##", "line 3: unknown tile 'x'"),
        ("######|#@$.é#|######", "line 2: unknown tile 'é'"),
        ("######|#@$\t.#|######", r"line 2: unknown tile '\\t'"),
        ("#####|#@$.#|### #", "walk off the board at row 3, column 4"),
        ("#####|#@$.|#####", "walk off the board at row 2, column 5"),
        ("#####|#@ *$|#.###|#####", "walk off the board at row 2, column 5"),
        ("@", "walk off the board at row 1, column 1"),
        pytest.param(square(257), "257 by 257 is too large", id="large"),
        pytest.param(square(256) + "#", "256 by 257 is too large", id="large and ragged"),
    ],
)
def test_refuses_what_is_no_level(text, cause):
    with pytest.raises(InvalidLevelError, match=cause):
        Level(text)


@pytest.mark.parametrize(
    "text",
    [
        " # |#@#| # ",
        "#######|#@$.#*#|#######",
        "#####  *|#@$.#|#####||  ##",
        pytest.param(square(256), id="largest"),
    ],
)
def test_accepts_odd_but_valid_boards(text):
    level = Level(text)
    assert Level(str(level)) == level


def test_equality_ignores_the_title_and_minds_the_shape():
    assert len({Level(ROOM), Level(ROOM, title="A", author="B")}) == 1
    wide, tall = Level("####|#@##|####"), Level("###|#@#|###|###")
    assert wide != tall
    assert wide != str(wide)


@pytest.mark.parametrize("name", ["tiles", "width", "title", "height", "anything"])
def test_is_immutable(name):
    level = Level(ROOM)
    with pytest.raises(AttributeError, match="immutable"):
        setattr(level, name, 1)
    with pytest.raises(AttributeError, match="immutable"):
        delattr(level, name)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_pickles_and_copies(protocol):
    level = Level(ROOM, title="Room", author="Us")
    for twin in pickle.loads(pickle.dumps(level, protocol)), copy.deepcopy(level):
        assert (twin, twin.title, twin.author) == (level, "Room", "Us")


def test_replace_changes_only_what_is_named():
    level = Level(ROOM, title="Room", author="Us").replace(title="")
    assert (level, level.title, level.author) == (Level(ROOM), "", "Us")


def test_repr_reads_back():
    level = eval(repr(Level(ROOM, title="It's")))
    assert (level, level.title) == (Level(ROOM), "It's")


@pytest.mark.parametrize(("exit", "is_valid"), [("#", True), (" ", False)])
def test_a_long_winding_way_is_followed_to_its_end(exit, is_valid):
    hall, right, left = f"#{' ' * 40}#", f"{'#' * 40} #", f"# {'#' * 40}"
    rows = ["#" * 41, f"#@$.{hall[4:]}", *[right, hall, left, hall] * 10, f"#{exit}{'#' * 39}"]
    if is_valid:
        assert Level.from_rows(rows).canonical().tiles.count(" ") == "".join(rows).count(" ")
    else:
        with pytest.raises(InvalidLevelError, match="row 43, column 2"):
            Level.from_rows(rows)


@pytest.mark.parametrize(
    "call",
    [
        sokoban.solve,
        sokoban.hint,
        sokoban.Table,
        split_of,
        *(getattr(sokoban.render, name) for name in sokoban.render.__all__),
        lambda level: sokoban.improve(level, "R"),
        lambda level: sokoban.score(level, "R"),
        lambda level: sokoban.arrays.to_array(level, "ragen"),
        lambda level: sokoban.arrays.to_text(level, "ragen"),
        lambda level: sokoban.arrays.from_actions(level, [4], "ragen"),
    ],
)
def test_a_board_in_place_of_a_level_gets_advice(call):
    with pytest.raises(TypeError, match=r"not str: use Level\(text\)"):
        call(ROOM)
