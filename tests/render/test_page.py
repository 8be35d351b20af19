"""The HTML replay, as a person uses it in Chromium and in Firefox."""

import re
import time
from html import escape

import pytest

from sokoban import Level
from sokoban.analysis.diagnosis import diagnose
from sokoban.render import to_html
from sokoban.render.page import replay_page
from tests.render.browser import eventually, launched
from tests.render.test_render import LEVEL, MOVES

WIDE = Level.from_rows(["#" * 64, f"#@${' ' * 59}.#", f"#{' ' * 62}#", "#" * 64])
PAIR = Level("#########|#. $  ..#|#   $   #|#   @$  #|#       #|#########", title="Pair")
PHONES = [(320, 568), (390, 720), (568, 320), (844, 340)]

# Where the browser really draws things.
SEEN = """(() => {
  const cell = (piece) => {
    const { e, f } = $("#board svg").getScreenCTM().inverse().multiply(piece.getScreenCTM());
    return [Math.round(f / 40), Math.round(e / 40)];
  };
  const isPlaced = (box) => +getComputedStyle(box.lastElementChild).opacity;
  return {
    player: [cell($(".player"))],
    boxes: $$(".box").map(cell),
    placed: $$(".box").filter(isPlaced).map(cell),
    marks: $$(".mark").filter((mark) => getComputedStyle(mark).display !== "none").map(cell),
  };
})()"""
LAYOUT = """Object.fromEntries($$("h1, #verdict, #board, button:not([hidden]), input, #fault")
  .map((element) => [element.id, element.getBoundingClientRect()]))"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    with launched(request.param, tmp_path_factory.mktemp(request.param)) as browser:
        browser.resize(800, 600)
        yield browser


def page_of(level, moves):
    return replay_page(level, diagnose(level, moves), 6)


def seen(browser):
    return {name: set(map(tuple, cells)) for name, cells in browser.run(SEEN).items()}


def made(browser):
    return int(browser.run("$('#slider').value"))


def text(browser, selector):
    return " ".join(browser.run(f"$('{selector}').textContent").split())


def rectangle(browser, selector):
    return browser.run(f"$('{selector}').getBoundingClientRect()")


def is_playing(browser):
    return browser.run("$('#play').ariaLabel") == "Pause"


def assert_at(browser, count):
    position, pushes = LEVEL.apply(MOVES[:count]), sum(map(str.isupper, MOVES[:count]))
    assert text(browser, "#counter") == f"Move {count} of 12 Push {pushes} of 3"
    assert made(browser) == count
    assert seen(browser) == {
        "player": {position.player},
        "boxes": position.boxes,
        "placed": position.boxes & position.targets,
        "marks": set(),
    }


def is_inside(inner, outer):
    return all(
        outer[low] - 1 <= inner[low] <= inner[high] <= outer[high] + 1
        for low, high in [("left", "right"), ("top", "bottom")]
    )


def test_buttons_and_keys_step_by_moves_and_by_pushes(browser):
    steps = [
        ("#back", "Left", 0),
        ("#forward", "Right", 1),
        ("#next-push", "Shift+Right", 5),
        ("#next-push", "Shift+Right", 7),
        ("#back", "Left", 6),
        ("#end", "End", 12),
        ("#next-push", "Shift+Right", 12),
        ("#last-push", "Shift+Left", 7),
        ("#start", "Home", 0),
    ]
    browser.open(to_html(LEVEL, MOVES))
    for button, _, count in steps:
        browser.click(button)
        assert_at(browser, count)
    for _, key, count in steps:
        browser.press(key)
        assert made(browser) == count
    browser.click("#slider")
    assert_at(browser, 6)


def test_plays_to_the_end_and_then_again(browser):
    browser.open(to_html(LEVEL, MOVES, speed=50))
    browser.click("#play")
    eventually(lambda: not is_playing(browser))
    assert_at(browser, 12)
    browser.open(to_html(LEVEL, MOVES, speed=0.1), "#move=12")
    browser.click("#play")
    assert (made(browser), is_playing(browser)) == (0, True)


def test_keeps_its_keys_after_a_click_and_takes_a_new_speed_at_once(browser):
    browser.open(to_html(LEVEL, MOVES, speed=0.1))
    browser.click("#next-push")
    browser.press("Space")
    assert (made(browser), is_playing(browser)) == (6, True)
    browser.click("#pace")
    assert (made(browser), is_playing(browser)) == (7, True)
    browser.press("Space", "Right")
    assert (made(browser), is_playing(browser), text(browser, "#pace")) == (
        8,
        False,
        "Speed 2\u00d7",
    )
    browser.click("#slider")
    browser.press("Right")
    assert made(browser) == 7


def test_space_presses_a_button_that_tab_led_to(browser):
    browser.open(to_html(LEVEL, MOVES))
    eventually(lambda: browser.press("Tab") or browser.run("document.activeElement.id") == "end")
    browser.press("Space", "Left")
    assert (made(browser), is_playing(browser)) == (11, False)


@pytest.mark.parametrize(("button", "pointer"), [("#forward", "mouse"), ("#next-push", "touch")])
def test_holding_a_step_button_repeats(browser, button, pointer):
    browser.open(to_html(WIDE, "R" * 60))
    with browser.holding(button, pointer):
        eventually(lambda: made(browser) >= 3)
    stopped = made(browser)
    time.sleep(0.3)
    assert made(browser) == stopped
    browser.click(button, pointer)
    assert eventually(lambda: made(browser) - stopped) == 1


def test_links_to_a_position_and_announces_it(browser):
    browser.open(to_html(LEVEL, MOVES), "#move=5")
    assert_at(browser, 5)
    browser.press("End")
    assert browser.run("$('#counter').hash") == "#move=12"
    eventually(lambda: browser.run("location.hash") == "#move=12")
    assert text(browser, "[role=status]") == (
        "Move 12 of 12. Push 3 of 3. Player at row 3, column 6. 0 boxes off target. "
        "Solved. The game ends with every box on a target."
    )
    for fragment, count in ("move=3", 3), ("move=999", 12), ("move=-1", 0):
        browser.run(f"location.hash = '{fragment}'")
        eventually(lambda count=count: made(browser) == count)


def test_a_screen_reader_finds_the_board_and_the_controls_by_name(browser):
    browser.open(to_html(LEVEL, MOVES))
    for wanted in [
        {"role": "image", "name": "A board of 5 rows and 8 columns, with 2 boxes"},
        {"role": "heading", "name": "Bay"},
        {"role": "slider", "name": "Move"},
        {"role": "button", "name": "Next push"},
        {"role": "button", "name": "Play"},
        {"role": "status"},
    ]:
        locator = {"type": "accessibility", "value": wanted}
        found = browser.send("browsingContext.locateNodes", context=browser.tab, locator=locator)
        assert len(found["nodes"]) == 1, wanted


def test_shows_where_an_answer_is_illegal(browser):
    browser.open(page_of(LEVEL, "drdr"))
    assert text(browser, "#finding") == "Wrong. Move 3 (down) walks into a wall."
    assert not seen(browser)["marks"]
    browser.click("#fault")
    assert (made(browser), seen(browser)["marks"]) == (2, {(4, 2)})


def test_shows_the_losing_move_and_the_stuck_boxes(browser):
    browser.open(page_of(PAIR, "lrUdR"))
    assert text(browser, "#finding").startswith("Wrong. Move 3 (up) lost the game; the boxes at")
    browser.click("#fault")
    assert (made(browser), seen(browser)["marks"]) == (3, {(1, 3), (1, 4)})
    browser.press("Left")
    assert not seen(browser)["marks"]


def test_frames_a_lost_box_where_the_words_name_it_even_before_an_illegal_move(browser):
    browser.open(page_of(Level("#######|#     #|#  $ .#|#  @  #|#######"), "UruLLL"))
    words = text(browser, "#finding")
    assert re.fullmatch("Wrong. Move 1 .* row 2, column 4 .* row 2, column 2.* move 6 .*", words)
    browser.click("#fault")
    assert (made(browser), seen(browser)["marks"]) == (1, {(1, 3)})
    browser.press("Shift+Right")
    assert seen(browser)["marks"] == {(1, 2)}
    browser.press("End")
    assert seen(browser)["marks"] == {(1, 1)}


def test_a_link_may_have_the_counters_commas(browser):
    browser.open(page_of(PAIR, "lr" * 601), "#move=1,200")
    assert made(browser) == 1200


def test_without_scripts_it_says_so_and_has_no_dead_link(browser):
    browser.resize(800, 600)
    page = escape(page_of(PAIR, "UdR"))
    browser.open(f'<iframe sandbox="allow-same-origin" height=500 srcdoc="{page}"></iframe>')
    shown = browser.run("frames[0].document.body.innerText")
    assert ("needs scripts" in shown, "Show where" in shown) == (True, False)
    assert browser.run("frames[0].document.querySelector('#picture').offsetHeight") >= 200
    browser.open(page_of(PAIR, "UdR"))
    assert "scripts" not in browser.run("document.body.innerText")


@pytest.mark.parametrize("window", [(427, 220), (640, 310), (320, 568)], ids=str)
def test_keeps_its_board_and_a_long_title_in_a_tiny_window(browser, window):
    """At 300% zoom, a laptop's window is the first of these."""
    browser.resize(*window)
    browser.open(page_of(PAIR.replace(title="Long " * 40, author="A" * 200), "UdR"))
    parts = "$$('h1, header p, #verdict')"
    assert browser.run(f"{parts}.every((part) => part.scrollHeight <= part.clientHeight + 1)")
    assert browser.run("document.documentElement.scrollWidth") <= window[0]
    browser.run("$('#fault').click()")
    picture = rectangle(browser, "#picture")
    assert picture["height"] >= 140
    assert is_inside(picture, {"left": 0, "top": 0, "right": window[0], "bottom": window[1]})


def test_a_still_page_has_no_controls(browser):
    controls = "$$('a, button, input').filter((control) => control.checkVisibility()).length"
    browser.open(page_of(Level("#####|#.@$#|#####"), ""))
    assert text(browser, "#finding").startswith("Unsolvable.")
    assert (browser.run(controls), seen(browser)["marks"]) == (0, {(1, 3)})
    browser.open(to_html(LEVEL))
    browser.press("Space", "Right")
    assert (browser.run(controls), seen(browser)["player"]) == (0, {LEVEL.player})


@pytest.mark.parametrize(
    ("level", "moves"), [(WIDE, "R" * 60), (PAIR, "lr" * 600 + "UdR")], ids=["wide", "wordy"]
)
def test_fits_a_phone_and_nothing_jumps(browser, level, moves):
    browser.open(page_of(level, moves))
    for width, height in PHONES:
        browser.resize(width, height)
        screen, layouts = {"left": 0, "top": 0, "right": width, "bottom": height}, []
        for key in "Home", "End":
            browser.press(key)
            layouts.append(browser.run(LAYOUT))
            picture, player = (rectangle(browser, part) for part in ("#picture", ".player"))
            assert is_inside(player, layouts[-1]["board"])
            assert picture["width"] / level.width >= 24
        assert layouts[0] == layouts[1]
        assert all(is_inside(box, screen) for box in layouts[0].values())
        assert min(layouts[0]["back"][side] for side in ("width", "height")) >= 39
        page = "document.documentElement"
        assert browser.run(f"[{page}.scrollWidth, {page}.scrollHeight]") == [width, height]


def test_the_view_keeps_up_with_a_fast_game(browser):
    browser.resize(320, 568)
    # The browsers ask for reduced motion, and here the pieces must slide all the same.
    browser.open(to_html(WIDE, "R" * 60, speed=50).replace("no-preference", "reduce"))
    browser.click("#play")
    while is_playing(browser):
        assert is_inside(rectangle(browser, ".player"), rectangle(browser, "#board"))
    assert made(browser) == 60


def test_zooms_out_to_the_whole_of_a_wide_board(browser):
    browser.resize(320, 568)
    browser.open(to_html(WIDE))
    for fits in False, True, False:
        picture = rectangle(browser, "#picture")
        assert is_inside(picture, rectangle(browser, "#board")) == fits
        browser.click("#zoom")


def test_a_title_stays_text(browser):
    title, author = "</title><script>document.body.remove()</script>$moves", '"><img src=x>'
    browser.open(to_html(LEVEL.replace(title=title, author=author), MOVES))
    assert browser.run("document.title") == text(browser, "h1") == title
    assert (text(browser, "header p"), browser.run("$$('img').length")) == (author, 0)


def test_the_page_refers_to_nothing_else():
    references = re.findall(r'(?:href="|src="|url\(|@import)(.)', page_of(PAIR, "UdR"))
    assert set(references) == {"#"}
