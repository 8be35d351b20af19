"""The HTML replay, driven in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from sokoban.render import to_html
from tests.render.test_render import LEVEL, MOVES

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--force-prefers-reduced-motion",
    "--virtual-time-budget=60000",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]

# Works the controls, and notes after each where the browser really draws the pieces.
USER = """
<script type="module">
const get = (selector) => document.querySelector(selector);
const wait = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));
const press = (key) =>
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const slide = (value) => {
  get("#slider").value = value;
  get("#slider").dispatchEvent(new Event("input"));
};
const cell = (piece) => {
  const { e, f } = get("#board svg").getScreenCTM().inverse().multiply(piece.getScreenCTM());
  return [Math.round(f / 40), Math.round(e / 40)];
};
const seen = {};
const note = (name) => {
  const boxes = [...document.querySelectorAll(".box")];
  seen[name] = {
    slider: +get("#slider").value,
    button: get("#play").textContent,
    status: get("#status").textContent,
    player: cell(get(".player")),
    boxes: boxes.map(cell),
    placed: boxes.filter((box) => +getComputedStyle(box.lastElementChild).opacity).map(cell),
  };
};
note("opened");
get("#back").click(); note("back at the start");
for (let i = 0; i < 5; i++) get("#forward").click();
note("five steps");
get("#back").click(); note("step back");
slide(8); note("slide forward");
slide(1); note("slide back");
get("#play").click(); await wait(2.5); note("playing");
get("#play").click(); await wait(5); note("paused");
press("ArrowRight"); note("arrow key");
press(" "); await wait(20); note("played out");
get("#play").click(); await wait(1.5); note("played again");
get("#end").click(); await wait(3); note("to the end");
get("#start").click(); note("to the start");
document.body.textContent = JSON.stringify(seen);
</script>
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    if CHROMIUM is None:
        pytest.skip("no chromium on PATH")
    folder = tmp_path_factory.mktemp("page")
    page = folder / "replay.html"
    page.write_text(to_html(LEVEL, MOVES, speed=1) + USER, encoding="utf-8")
    command = [CHROMIUM, *FLAGS, f"--user-data-dir={folder}/profile", "--dump-dom", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120)
    return json.loads(html.unescape(re.search("<body>(.*)</body>", dom.stdout, re.DOTALL)[1]))


@pytest.mark.parametrize(
    ("moment", "made", "button"),
    [
        ("opened", 0, "Play"),
        ("back at the start", 0, "Play"),
        ("five steps", 5, "Play"),
        ("step back", 4, "Play"),
        ("slide forward", 8, "Play"),
        ("slide back", 1, "Play"),
        ("playing", 4, "Pause"),
        ("paused", 4, "Play"),
        ("arrow key", 5, "Play"),
        ("played out", 12, "Play"),
        ("played again", 1, "Pause"),
        ("to the end", 12, "Play"),
        ("to the start", 0, "Play"),
    ],
)
def test_the_controls_show_the_right_position(seen, moment, made, button):
    shown, position = seen[moment], LEVEL.apply(MOVES[:made])
    assert (shown["slider"], shown["button"]) == (made, button)
    assert tuple(shown["player"]) == position.player
    assert set(map(tuple, shown["boxes"])) == position.boxes
    assert set(map(tuple, shown["placed"])) == position.boxes & position.targets
    pushes = sum(map(str.isupper, MOVES[:made]))
    ending = " · Solved" if position.is_solved() else ""
    assert shown["status"] == f"Move {made} of 12 · Push {pushes} of 3{ending}"


def test_the_page_refers_to_nothing_else():
    references = re.findall(r'(?:href="|src="|url\(|@import)(.)', to_html(LEVEL, MOVES))
    assert set(references) == {"#"}
