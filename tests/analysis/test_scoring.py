"""`score`: exact measures, and a reward that cannot be farmed."""

import json
from random import Random

import pytest

import sokoban
from sokoban import Level, Score, score
from sokoban.errors import SokobanWarning
from tests import reference
from tests.random_levels import random_levels

LEVEL = Level("#######|#.@$  #|###   #|#######")
BEST = "RdrruLLL"
WORDS = ["Right", "Down", "Right", "Right", "Up", "Left", "Left", "Left"]


def test_tells_how_the_answer_was_found_or_why_it_was_not():
    best = Score(BEST, True, "solved", None, None, 1, 0, 8, 1, "tags")
    assert score(LEVEL, f"<answer>{' || '.join(WORDS)}</answer>") == best
    assert score(LEVEL, "I give up.") == score(LEVEL, None) == Score(fewest_moves=8)
    unread = Score(outcome="unreadable", fewest_moves=8, found_in="label", unreadable="maybe")
    assert score(LEVEL, f"Answer: {BEST}, maybe") == unread


@pytest.mark.usefixtures("_either_oracle")
@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (f"lr{BEST}", (f"lr{BEST}", True, "solved", None, None, 1, 2, 8, 0.9)),
        ("rdrr", ("Rdrr", False, "solvable", None, None, 0.5, 0, 8, 0.25)),
        ("l", ("l", False, "solvable", None, None, 0, 2, 8, 0)),
        ("rrl", ("RRl", False, "dead", None, 2, 0, None, 8, 0)),
        ("rdrrrl", ("Rdrrrl", False, "illegal", 5, None, 0.5, 0, 8, 0.2)),
        ("rrr", ("RRr", False, "illegal", 3, 2, 0, None, 8, 0)),
        (f"{BEST}ll", (f"{BEST}ll", False, "illegal", 9, None, 1, 0, 8, 0.4)),
    ],
)
def test_measures(reply, expected):
    assert score(LEVEL, reply)[:9] == pytest.approx(expected)


def test_lenient_play_counts_the_blocked_moves_too():
    assert score(LEVEL, f"uu{BEST}", lenient=True)[:9] == pytest.approx(
        (f"uu{BEST}", True, "solved", 1, None, 1, 0, 8, 0.9)
    )
    assert score(LEVEL, "uruurr", lenient=True)[:5] == ("uRuuRr", False, "dead", 1, 5)


@pytest.mark.usefixtures("_either_oracle")
def test_levels_that_start_solved_or_dead():
    solved, dead = Level("#####|#@ *#|#####"), Level("#####|#$@.#|#####")
    assert score(solved, "") == Score("", True, "solved", None, None, 1, 0, 0, 1)
    assert (score(solved, "RL").reward, score(solved, "RL", lenient=True).reward) == (0.75, 1)
    assert score(dead, "R") == Score("r", False, "dead", progress=0, found_in="block")


def test_a_lenient_game_ends_at_its_win():
    level = Level("########|#@ $ . #|########")
    assert score(level, "rrrrr", lenient=True) == score(level, "rrr")
    assert score(level, "rrrr").outcome == "dead"


def fewest_moves(position):
    return reference.optimum(position, "moves")[0] if reference.is_solvable(position) else None


@pytest.mark.usefixtures("_either_oracle")
def test_agrees_with_the_reference():
    random, outcomes = Random(1), set()
    for level in sokoban.generate(rows=6, cols=7, boxes=2, style="rubble", count=60):
        game = level.solution[: random.randrange(2 * len(level.solution))]
        answer = game + "".join(random.choices("lurd", k=random.randint(1, 5)))
        found = score(level, answer, lenient=True)
        outcomes.add(found.outcome)
        after = [level.apply(answer[:end], lenient=True) for end in range(len(answer) + 1)]
        wins = [end for end, position in enumerate(after) if position.is_solved()]
        del after[min(wins, default=len(answer)) + 1 :]
        blocked = [end for end in range(1, len(after)) if after[end] == after[end - 1]]
        assert found.first_illegal == min(blocked, default=None)
        assert (found.solved, found.fewest_moves) == (after[-1].is_solved(), fewest_moves(level))
        if (distance := fewest_moves(after[-1])) is None:
            assert reference.is_solvable(after[found.first_fatal - 1])
            assert not reference.is_solvable(after[found.first_fatal])
            assert (found.progress, found.gap, found.reward) == (0, None, 0)
        else:
            assert found.first_fatal is None
            assert found.gap == len(after) - 1 - len(blocked) + distance - found.fewest_moves
            assert found.progress == max(0, 1 - distance / found.fewest_moves)
    assert outcomes == {"solved", "solvable", "dead"}


@pytest.mark.parametrize("lenient", [False, True])
def test_a_loop_or_a_blocked_move_only_lowers_the_reward(lenient):
    random = Random(2)
    for level in sokoban.generate(rows=7, cols=7, boxes=2, optimal="moves", count=40):
        moves = level.solution[: random.randint(1, len(level.solution))]
        plain = score(level, moves, lenient=lenient)
        assert plain.reward == (1 if plain.solved else pytest.approx(plain.progress / 2))
        cut = random.randrange(len(moves))
        legal = level.apply(moves[:cut]).legal_moves
        for move, back in zip("lurd", "rdlu", strict=True):
            if move.upper() not in legal:
                padding = move + back if move in legal else move
                padded = score(level, moves[:cut] + padding + moves[cut:], lenient=lenient)
                assert padded.reward < plain.reward


@pytest.mark.parametrize("between", ["\nAnswer: ", " or ", "\n", "</answer><answer>", "; "])
def test_listing_answers_earns_no_more_than_one_guess(between):
    """A reply that lists the answers to two levels wins on one of them at most."""
    corridor = Level("#######|#@$  .#|#######")
    levels = [corridor, Level.from_rows([row[::-1] for row in corridor.rows])]
    reply = "<answer>Answer: " + between.join(["RRR", "LLL"])
    assert sum(score(level, reply).solved for level in levels) <= 1


def test_no_text_round_an_answer_raises_its_reward():
    random = Random(5)
    prose = ["Goals at r1, r2.", "Go right, I think", "<think>Answer: RdrruLLL</think>", "Moves: 8"]
    forms = ["{}", "Answer: {}", "<answer>{}</answer>", r"\boxed{{{}}}", '{{"moves": "{}"}}']
    for level in sokoban.generate(rows=7, cols=7, boxes=2, optimal="moves", min_moves=4, count=60):
        texts = [*prose, sokoban.prompt(level), str(level), "Solved in 0.1 seconds."]
        for form in forms:
            reply = form.format(level.solution[: random.randint(2, len(level.solution))])
            first, last, gap = *random.choices(texts, k=2), random.choice(["\n", "\n\n"])
            padded = [
                first + gap + reply,
                reply + gap + last,
                gap.join([reply] * random.randint(2, 4)),
            ]
            assert max(score(level, each).reward for each in padded) <= score(level, reply).reward


@pytest.mark.parametrize("legend", ["# .$*@+", "ragen", "reasoning-gym"])
def test_no_part_of_the_prompt_earns_anything(legend):
    text = sokoban.prompt(LEVEL, legend=legend, lenient=True)
    assert not any(score(LEVEL, text[:end], lenient=True).moves for end in range(len(text)))
    assert score(LEVEL, text).outcome == "unreadable"
    assert score(LEVEL, f"{text}\n<answer>{', '.join(WORDS)}</answer>").reward == 1


def test_any_win_ranks_above_any_other_game():
    walk = "".join(Random(3).choices("lurd", k=2000))
    scores = [
        score(level, walk, lenient=True)
        for level in sokoban.generate(rows=6, cols=6, boxes=1, count=50)
    ]
    assert sum(found.solved for found in scores) > 10
    assert all((found.reward > 0.5) == found.solved for found in scores)


def test_what_is_too_hard_to_prove_is_unknown_and_earns_nothing():
    level = next(sokoban.generate(rows=24, cols=24, boxes=20, style="rooms"))
    games = sokoban.solve(level).solution, level.solution, level.solution[:50], level.solution[:-1]
    with pytest.warns(SokobanWarning, match="unknown") as warnings:
        whole, longer, half, nearly = [score(level, moves, time_limit=0) for moves in games]
    assert len(warnings) == 1
    assert 0 < nearly.reward < 0.5
    assert (whole.solved, whole.progress, whole.gap, whole.fewest_moves) == (True, 1, None, None)
    assert len(whole.moves) < len(longer.moves)
    assert 0.5 < longer.reward < whole.reward < 1
    assert (half.progress, half.gap, half.first_fatal, half.reward) == (None, None, None, 0)


@pytest.mark.parametrize("lenient", [False, True])
def test_no_reply_raises(lenient):
    random = Random(4)
    pieces = [
        *"urRDlwx019()<>^v*:,\n\\ {}→İ\0\ud800",
        "999(lr)",
        "\\boxed",
        "up",
        "<answer>",
        "Answer:",
    ]
    for level in random_levels(40, 6, 7, 2):
        for _ in range(25):
            reply = "".join(random.choices(pieces, k=random.randrange(12)))
            found = score(level, reply, lenient=lenient)
            assert 0 <= found.reward <= (1 if found.solved else 0.5)


def test_a_mistake_of_the_caller_is_not_taken_for_a_bad_reply():
    with pytest.raises(TypeError, match="not list"):
        score(LEVEL, [{"role": "assistant", "content": BEST}])


@pytest.mark.parametrize("words", [[], ["--lenient"]])
def test_check_gives_the_same_fields(check, words):
    replies = [f"Answer: {BEST}", f"u{BEST}", "right twice", "No idea."]
    records = [json.dumps({"reply": reply}) for reply in replies]
    levels = f"{LEVEL}\n\n" * 5
    _, output = check(levels, "\n".join(records), "--answers-format", "replies", "--json", *words)
    expected = [*(score(LEVEL, reply, lenient=bool(words)) for reply in replies), Score()]
    for line, found in zip(output.splitlines(), expected, strict=True):
        fields = json.loads(line)
        assert fields.items() >= {**found._asdict(), "right": found.solved}.items()
