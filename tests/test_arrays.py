"""The encodings of reinforcement-learning tools. Expected values are from each tool's source."""

import subprocess
import sys

import pytest

from sokoban import FormatError, InvalidLevelError, Level
from sokoban.arrays import from_actions, from_array, from_text, to_actions, to_array, to_text
from tests.process import ROOT

# Between them, the middle rows hold every tile.
PLAIN = Level("#######|#@ $.*#|#######")
ON_TARGET = Level("####|#+$#|####")
ROOM = Level("######|#    #|#@$ .#|#    #|######")


@pytest.fixture
def np():
    return pytest.importorskip("numpy")


@pytest.mark.parametrize(
    ("tool", "plain", "on_target"),
    [
        ("gym-sokoban", [[0, 1, 1, 1, 2, 2, 0], [0, 5, 1, 4, 2, 3, 0]], [2, 5]),
        ("jumanji", [[1, 0, 0, 0, 2, 2, 1], [0, 3, 0, 4, 0, 4, 0]], [2, 3]),
        ("ragen", [0, 5, 1, 4, 2, 3, 0], 6),
        ("vagen", [0, 5, 1, 4, 2, 3, 0], 6),
    ],
)
def test_arrays_have_each_tools_codes(np, tool, plain, on_target):
    assert to_array(PLAIN, tool)[..., 1, :].tolist() == plain
    assert to_array(ON_TARGET, tool)[..., 1, 1].tolist() == on_target
    for level in PLAIN, ON_TARGET, Level(" ###|#@*#| ###"):
        array = to_array(level, tool)
        assert array.flags.writeable
        assert array.dtype == (np.uint8 if tool == "jumanji" else np.int64)
        for form in array, array.tolist(), tuple(array), array.astype(float):
            assert from_array(form, tool) == level


def test_gym_sokobans_plain_box_on_a_target_is_on_it(np):
    fixed, state = to_array(PLAIN, "gym-sokoban")
    assert from_array((fixed, np.where(state == 3, 4, state)), "gym-sokoban") == PLAIN


@pytest.mark.usefixtures("np")
def test_pads_with_walls():
    padded = from_array(to_array(ON_TARGET, "jumanji", shape=(4, 5)), "jumanji")
    assert padded == Level("#####|#+$##|#####|#####")
    with pytest.raises(ValueError, match="3 by 4 does not fit"):
        to_array(ON_TARGET, "jumanji", shape=(4, 3))


def test_refuses_arrays_that_would_be_misread(np):
    fixed, state = to_array(ON_TARGET, "gym-sokoban")
    with pytest.raises(FormatError, match="needs a pair of grids"):
        from_array(state, "gym-sokoban")
    with pytest.raises(InvalidLevelError, match=r"line 2: \(5, 2\) is not a cell in gym-sokoban"):
        from_array((state, fixed), "gym-sokoban")
    with pytest.raises(InvalidLevelError, match="1 box but 0 targets"):
        from_array(state, "ragen")
    with pytest.raises(InvalidLevelError, match="too large"):
        from_array(np.zeros((300, 300)), "ragen")


@pytest.mark.parametrize(
    ("tool", "plain", "on_target"),
    [
        ("ragen", "#P_XO√#", "####\n#SX#\n####"),
        ("vagen", " #  P  _  X  O  √  # ", " #  #  #  # \n #  S  X  # \n #  #  #  # "),
        ("reasoning-gym", "+ * - @ X $ +  ", "+ + + +  \n+ % @ +  \n+ + + +  \n\n"),
    ],
)
def test_text_is_each_tools_own(tool, plain, on_target):
    assert to_text(PLAIN, tool).split("\n")[1] == plain
    assert to_text(ON_TARGET, tool) == on_target
    assert from_text(to_text(PLAIN, tool), tool) == PLAIN
    assert from_text("\r\n" + on_target.replace("\n", " \r\n"), tool) == ON_TARGET


def test_refuses_another_tools_text():
    with pytest.raises(InvalidLevelError, match="line 1: '#' is not a cell in reasoning-gym"):
        from_text(to_text(PLAIN, "ragen"), "reasoning-gym")


@pytest.mark.parametrize(
    ("tool", "actions"),
    [
        ("gym-sokoban", [1, 2, 4, 3]),
        ("ragen", [1, 2, 4, 3]),
        ("vagen", [1, 2, 4, 3]),
        ("jumanji", [0, 2, 1, 3]),
        ("reasoning-gym", "UDRL"),
    ],
)
def test_actions_go_both_ways(tool, actions):
    assert to_actions("udRl", tool) == actions
    assert from_actions(ROOM, actions, tool) == "udRl"


def test_idle_and_blocked_actions_are_left_out():
    wait, push_left, push_right, walk_up, walk_right = 0, 3, 4, 5, 8
    actions = [wait, push_left, walk_right, push_right, walk_up]
    assert from_actions(ROOM, actions, "gym-sokoban") == "Ru"


@pytest.mark.parametrize(
    ("board", "actions", "moves"),
    [
        ("#######|#@$ . #|#######", [4, 3, 4, 4, 4, 3], "RlrR"),
        ("#######|#@$ . #|#######", [4, 4, -1, -1], "RR"),
        ("########|#@*. $.#|#      #|# $    #|########", [4, 4, 3], "RRl"),
        ("######|#+$  #|#    #|######", [2, 4, 4, 1, 3, 2], "drruL"),
        ("#####|#@* #|#####", [4], ""),
    ],
    ids=["plays on", "padded", "never won", "player on the target", "starts solved"],
)
def test_an_episode_ends_at_the_win(board, actions, moves):
    assert from_actions(Level(board), actions, "ragen") == moves


def test_takes_actions_from_an_array(np):
    assert from_actions(ROOM, np.array([1, 1]), "jumanji") == "RR"


def test_names_an_unknown_action_or_tool():
    with pytest.raises(FormatError, match="action 2 is 4, which jumanji does not have"):
        from_actions(ROOM, [1, 4], "jumanji")
    with pytest.raises(ValueError, match="one of ragen, vagen, reasoning-gym, not 'jumanji'"):
        to_text(ROOM, "jumanji")


def test_numpy_is_not_imported_until_an_array_is_wanted():
    code = "import sys, sokoban.arrays; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_missing_numpy_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", None)
    with pytest.raises(ImportError, match=r"pip install numpy$"):
        to_array(ROOM, "ragen")
