"""The moves in free text, as models and other solvers print them."""

import json
from random import Random

import pytest

from sokoban.answers.replies import Reading, read_reply
from sokoban.formats.run_length import MAX_LENGTH

MOVES = "urrudrr"
WORDS = ["Up", "Right", "Right", "Up", "Down", "Right", "Right"]
BOARD = "########\n#  .   #\n# #$## #\n#   $ .#\n#@  ####\n#####\n"
RAGEN_BOARD = "######\n#_P_X#\n#_O√_#\n######\n"


def listed(template, between="\n"):
    steps = enumerate(WORDS, 1)
    return between.join(template.format(n=n, word=word, letter=word[0]) for n, word in steps)


SPELLINGS = [
    "urrUdRR",
    "urrU\r\ndRR\r\n",
    "U,R,R,U,D,R,R.",
    "U-R-R-U-D-R-R",
    "> **urrUdRR**",
    "north, east, east, north, south, east, east",
    " || ".join(WORDS),
    " -> ".join(WORDS),
    " → ".join(WORDS),
    str(WORDS),
    json.dumps(WORDS, indent=2),
    listed("MOVE_{word}", ", "),
    listed("{letter} ({word})", ", "),
    "↑→→↑↓→→",
    "⬆️ ➡️ ➡️ ⬆️ ⬇️ ➡️ ➡️",
    "^>>^v>>",
    r"$\uparrow \rightarrow \rightarrow \uparrow \downarrow \rightarrow \rightarrow$",
    "UR2UDR2",
    "U 2RUD 2(R)",
    "U, 2xR, U, D, 2\u00d7R",
    "U, Rx2, U, D, R x 2",
    "↑ →x2 ↑ ↓ →2",
    "Up, Right 2 times, Up, Down, Right (x2)",
    "one step up, two steps right, up, down, 2 steps to the right",
    "Go up, then right twice, push the box up, go down and push right by 2 cells.",
    "U R R U D R R (7 moves)",
    listed("{n} {letter}", " "),
    listed("({n}) {word}", " "),
    listed("**{n}.** {word}"),
    listed("- {letter} (move {word})"),
    listed("Step {n}: move {word}", "\n\n"),
]
PLACES = [
    ("tags", "<think>Left? No.\nDown\n</think><answer>" + " || ".join(WORDS) + "</answer>"),
    ("tags", "<answer>urrUdRR</answer><reasoning>Answer: LL</reasoning>"),
    ("tags", "<answer>urrUdRR</answer> It is between `<answer>` and `</answer>` tags."),
    ("tags", "I use <answer> here.\n<answer>\nurrU\ndRR\n</answer>\nThis solution: good."),
    ("tags", "<action>LL</action> No, rather <action>urrUdRR</action>"),
    ("tags", r"<answer>\boxed{urrUdRR}</answer>"),
    ("tags", "<answer>Moves: urrUdRR</answer>"),
    ("boxed", r"So $\boxed{\mathrm{U}\,R^{2}\,U\,D\,R^2}$ is right."),
    ("json", f"```json\n{json.dumps({'why': 'go left', 'moves': WORDS}, indent=2)}\n```"),
    ("json", json.dumps({"solution": "urrUdRR", "moves": 7, "pushes": "URR"})),
    ("label", "You asked for <answer></answer> tags. Answer: urrUdRR"),
    ("label", "**Final answer:** `urrUdRR`\n\nIn words:\n1. Up, to start\n2. Right, and so on"),
    ("label", "### Answer ###\n\n" + listed("{n}. {word}")),
    ("label", "Answer: LLL\nWait, that hits a wall.\nAnswer: urrUdRR"),
    ("label", "Answer: urrUdRR\nI hope that this answer is right."),
    ("label", "The solution is: urrUdRR\n\n**urrUdRR**"),
    ("label", "So the answer is urrUdRR."),
    ("label", "One possible solution is: urrUdRR"),
    ("label", "A* solution: urrUdRR"),
    ("label", "Answer: urrUdRR\nCompact solution: urrUdRR"),
    ("block", "Here is the full sequence of moves:\nurrUdRR"),
    ("label", "Wrong answer: LL\nAfter all that, the final answer is: urrUdRR"),
    ("label", "[Reasoning] It is near. Here's my answer: urrUdRR"),
    ("block", "<THINK>Answer: LL</THINK>\nurrUdRR"),
    ("block", "[THINK]Answer: LL[/THINK]urrUdRR"),
    ("block", "Answer: LL\n</think>\nurrUdRR"),
    ("block", "<|channel|>analysis<|message|>Answer: L<|channel|>final<|message|>urrUdRR<|end|>"),
    ("block", "Answer: LL\n\nWait, that is stuck. Instead:\n\n```lurd\nurrUdRR\n```"),
    ("block", listed("- {word}") + "\n\nurrUdRR"),
]
REPORTS = [
    "BFS\nSteps: 7, Nodes: 120\nurrUdRR\n",
    "Solution\nurrU\ndRR\n",
    "Solution 7/3\nurrUdRR\nTime: 0.01 s",
    "\x1b[1;32murrUdRR\x1b[0m",
    "LURD: urrUdRR\nPushes: URR",
    "Solved in 7 moves: urrUdRR\nExplored 120 nodes",
    "level 1 (Up): solved with 7 moves and 3 pushes, 0.05 ms: urrUdRR",
    f"urrUdRR\nMoves: 7\n\n{BOARD}",
    f"{BOARD}\nurrUdRR\n\n{BOARD}",
    f"{BOARD}urrU\n{BOARD}dRR\n{BOARD}",
    listed(f"Move {{n}}: {{letter}}\n{BOARD}Boxes left: 2"),
    listed(f"Action: {{word}}\nReward: -0.1\nState:\n{RAGEN_BOARD}"),
    listed("#  @$ .#   {word}"),
]


@pytest.mark.parametrize("template", ["{}", "<answer>{}</answer>", "Answer:\n{}\n\nThat is all."])
def test_reads_every_spelling_in_every_place(template):
    assert [each for each in SPELLINGS if read_reply(template.format(each)).moves != MOVES] == []


@pytest.mark.parametrize(("place", "reply"), PLACES)
def test_finds_the_last_place(place, reply):
    assert read_reply(reply) == (MOVES, place, None)


@pytest.mark.parametrize("reply", REPORTS)
def test_reads_a_solvers_report(reply):
    assert read_reply(reply).moves == MOVES


@pytest.mark.parametrize("reply", ["R", "Answer: Right.", "It is near.\nAction: Right"])
def test_reads_a_single_move(reply):
    assert read_reply(reply).moves == "r"


@pytest.mark.parametrize(
    "reply",
    [
        "",
        BOARD,
        "Goals at r1, r1. It is unsolvable.",
        "Boxes: r2",
        "The squares that matter:\n- r1c2\n- r2c4",
        "I think that urrUdRR works.",
        "Try this:\nurrU\nThen I must check whether",
        "First the plan:\n- Move up\n- Push right",
        "That is blocked.\n\nL",
        "move: right, thought: shove it\nmove: right, thought: now it is home",
        "<think>Answer: urrUdRR, but let me check",
        "<answer>urrUdRR</answer><think>Or",
        "[THINK]Answer: urrUdRR",
        "Wrong answer: RRU",
        "**Previous** final answer: RRU\nIt failed.",
        "For example, answer: RRU",
        "A tempting answer is: RRU",
        "Example solution: RRU",
        "For example:\nRRU",
        "Wrong answer:\nRRU",
        "The wrong answer is RRU.",
        "Answer: LL\nAnother answer: RRU",
        '{"reasoning": "Rejected:\\n- right\\n- right", "solution": []}',
        "Answer: LL\n\nNo, rather:\n\nurrUdRR\n\nThat works.",
    ],
)
def test_nothing_is_taken_from_prose_or_thoughts(reply):
    assert read_reply(reply) == Reading()


@pytest.mark.parametrize(
    ("reply", "word"),
    [
        ("<answer>RDLLRUP</answer>", "rdllrup"),
        ("<answer>R, Down</answer>", "down"),
        ("<answer>urrU", "<answer>"),
        ("<action>Up</action>\n<action>Left</action>", "</action"),
        ('[{"action": "up"}, {"action": "left"}]', "action"),
        ('{"moves": ["up", "left"', "["),
        (r"\boxed{urr", "{"),
        (r"\boxed{Answer: up", "{"),
        (r"\boxed{\text{Answer: up", "answer"),
        ("<answer>\nAnswer: up", "<answer>"),
        ("Answer: up, left,", ","),
        ("Answer: up, left and", "and"),
        ("Answer: up, left...", ".."),
        ("Answer: RR or LL", "or"),
        ("Answer: ~~RRL~~ RDR", "~~rrl~~"),
        ("Answer: R D R² U", "r²"),
        ("Answer: U2RD", "2rd"),
        ("Answer: UR x2", "ur x2"),
        ("Answer: up, left, left (3 steps)", "left (3 steps"),
        ("Answer: right (left)", "right (left)"),
        ("Answer: RR\nFinal answer: impossible", "impossible"),
        ("Answer:\n1. Up\n2. Carefully go round\n3. Left", "carefully"),
        ("- Up\n- Right (to get round)\n- Down\n- Down", "to"),
        ("Later:\n\n7. Up\n8. Left", "7"),
        ("Here it is: Up\nLeft\nLeft", "here"),
        ("Answer:\nUp\nThen carefully left", "carefully"),
        ("Answer: RRU\nDDX", "ddx"),
        ("RRX\nDDL", "rrx"),
        ("Hypothetical solution: RRU", "hypothetical"),
        ("A **dead-end** path is:\nRRU", "dead-end"),
        ("Answer: LL\nRejected moves: RRU", "rejected"),
        ("Another answer:\nRRU", "another"),
        ("urrU\n\ndRR", "drr"),
        ("urrU\nurrU", "urru"),
    ],
)
def test_a_part_is_never_taken_for_the_whole(reply, word):
    found = read_reply(reply)
    assert (found.moves, found.unreadable) == ("", word)


@pytest.mark.parametrize(
    "reply",
    ["WDDWSDD\nTime: 1 s", "A way was found. Answer: w d d w s d d", "W D2 W S D2", str(WORDS)],
)
def test_letters_follow_the_notation_and_words_do_not(reply):
    assert read_reply(reply, "wasd").moves == MOVES


def test_counts_cannot_fill_the_memory():
    group = f"999({'r' * 1000}) "
    assert len(read_reply(group * 10).moves) == 9_990_000 < MAX_LENGTH
    assert read_reply(group * 11).unreadable


def test_a_long_run_of_groups_is_tried_once():
    """Trying it again from each group would take minutes."""
    assert read_reply(f"Answer: {'2(r)' * 25_000}(").unreadable == "2"


@pytest.mark.parametrize("notation", ["lurd", "wasd"])
def test_no_text_raises(notation):
    random = Random(1)
    pieces = [*"urRDwx0129()<>^v#*:.,-\n\\ {}[`→²٣İ\0\ud800", "9" * 5000, "```", "\\boxed", "up"]
    pieces += ["<think>", "</think>", "<answer>", "</answer>", "Answer:", " steps", " twice", "two"]
    for _ in range(2000):
        found = read_reply("".join(random.choices(pieces, k=random.randrange(12))), notation)
        assert set(found.moves) <= set("lurd")
        assert not (found.moves and found.unreadable)


def test_the_last_stage_of_a_plan_in_json_does_not_pass_for_the_whole():
    stages = [{"goal": "first box", "moves": "urrU"}, {"goal": "second box", "moves": "dRR"}]
    assert read_reply(json.dumps({"plan": stages}, indent=2)) == Reading("", "json", "moves")
    assert read_reply(json.dumps({"plan": stages, "answer": MOVES})).moves == MOVES
    assert read_reply(json.dumps({"plan": stages, "moves": MOVES})).moves == MOVES
