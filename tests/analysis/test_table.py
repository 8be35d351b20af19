import itertools
import pickle
import signal
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from random import Random

import pytest

import sokoban
from sokoban import Level, Table, TableTooLargeError
from tests import reference
from tests.random_levels import random_levels

OBJECTIVES = pytest.mark.parametrize("objective", ["moves", "pushes"])
TWO_WAYS = Level("#######|# .   #|##@$  #|# #   #|##    #|#######")


def open_room(height, width, boxes):
    rows = ["@", " " + "$" * boxes, " " + "." * boxes] + [""] * (height - 3)
    wall = "#" * (width + 2)
    return Level.from_rows([wall, *(f"#{row:{width}}#" for row in rows), wall])


def placed(level, boxes, player):
    def tile(cell):
        kinds = (
            "##" if cell in walls else "@+" if cell == player else "$*" if cell in boxes else " ."
        )
        return kinds[cell in targets]

    walls, targets = level.walls, level.targets
    return Level.from_rows(
        ["".join(tile((r, c)) for c in range(level.width)) for r in range(level.height)]
    )


def every_position(level):
    floor, targets, _ = reference.parse(level)
    for boxes in map(frozenset, itertools.combinations(sorted(floor), len(targets))):
        yield from ((player, boxes) for player in sorted(floor - boxes))


def naive_distances(level, objective):
    """Relax every step of every position until nothing changes. Dead ones are left out."""
    floor, targets, _ = reference.parse(level)
    arrivals = {position: [] for position in every_position(level)}
    for position, letter in itertools.product(arrivals, reference.STEPS):
        if after := reference.step(floor, position, letter):
            arrivals[after].append((position, objective == "moves" or after[1] != position[1]))
    distances = {position: 0 for position in arrivals if position[1] == targets}
    changed = list(distances)
    for after in changed:
        for position, cost in arrivals[after]:
            if distances[after] + cost < distances.get(position, float("inf")):
                distances[position] = distances[after] + cost
                changed.append(position)
    return distances


def naive_best_pushes(floor, distances, position, objective):
    """Return the steps to each best push, by its box and direction."""
    walks, queue, best = {position: 0}, [position], {}
    for here, letter in ((here, letter) for here in queue for letter in reference.STEPS):
        after = reference.step(floor, here, letter)
        if after and after[1] == here[1] and after not in walks:
            walks[after] = walks[here] + 1
            queue.append(after)
        elif after in distances and after[1] != here[1]:
            walk = walks[here] if objective == "moves" else 0
            if walk + 1 + distances[after] == distances[position]:
                best[after[0], letter.upper()] = walks[here]
    return best


@OBJECTIVES
@pytest.mark.parametrize(
    ("height", "width", "boxes", "walls"),
    [(6, 6, 2, 0.2), (5, 8, 2, 0.35), (7, 5, 3, 0.15), (5, 5, 6, 0), (4, 5, 3, 0.3)],
)
def test_every_placement_has_the_naive_answers(objective, height, width, boxes, walls):
    for level in random_levels(4, height, width, boxes, walls=walls):
        table, distances = Table(level, objective), naive_distances(level, objective)
        floor = reference.parse(level)[0]
        for position in every_position(level):
            cells = position[1], position[0]
            assert table.distance(*cells) == distances.get(position), placed(level, *cells)
            assert table.is_dead(*cells) == (position not in distances)
            if not distances.get(position):
                assert (table.best_moves(*cells), table.best_pushes(*cells)) == ("", [])
                continue
            best = naive_best_pushes(floor, distances, position, objective)
            assert [best[push] for push in table.best_pushes(*cells)] == sorted(best.values())
            expected = ""
            for letter in "lurd":
                after = reference.step(floor, position, letter)
                if after not in distances:
                    continue
                if after[1] != position[1]:
                    expected += letter.upper() * (distances[after] < distances[position])
                elif objective == "moves":
                    expected += letter * (distances[after] < distances[position])
                else:
                    onward = naive_best_pushes(floor, distances, after, objective)
                    expected += letter * (min(onward.values()) < min(best.values()))
            assert table.best_moves(*cells) == expected, placed(level, *cells)


@OBJECTIVES
@pytest.mark.parametrize(
    ("height", "width", "boxes"), [(7, 7, 3), (11, 11, 2), (15, 15, 1), (5, 80, 1), (21, 20, 1)]
)
def test_solutions_are_optimal_on_every_size_of_board(objective, height, width, boxes):
    for level in random_levels(2 if height > 7 else 6, height, width, boxes, walls=0.3):
        table, best = Table(level, objective), reference.optimum(level, objective)
        assert table.distance(level) == (best and best[0])
        if best is None:
            assert table.solution(level) is None
        else:
            assert getattr(reference.replay(level, table.solution(level)), objective) == best[0]


@OBJECTIVES
def test_any_choice_of_best_moves_ends_in_a_best_solution(objective):
    random = Random(0)
    for level in random_levels(20, 8, 8, 3, solvable=True):
        table, position, game = Table(level, objective), level, ""
        while moves := table.best_moves(position):
            game += random.choice(moves)
            position = position.apply(game[-1])
        assert getattr(reference.replay(level, game), objective) == table.distance(level)


@OBJECTIVES
def test_distances_of_more_than_a_byte(objective):
    level = Level.from_rows(["#" * 604, f"#@${' ' * 599}.#", "#" * 604])
    table = Table(level, objective)
    assert [table.distance([(1, c)], (1, c - 1)) for c in range(602, 1, -1)] == list(range(601))


def test_a_position_that_the_start_does_not_lead_to():
    table = Table(Level("########|#  .$@ #|########"))
    assert table.distance([(1, 2)], (1, 1)) == 1


def test_a_dead_start_has_a_table_too():
    level = Level("######|#. @$#|######")
    assert Table(level).is_dead(level)
    assert Table(level).distance([(1, 3)], (1, 4)) == 2


def test_walled_off_rooms():
    table = Table(Level("###########|#@$.#  * ##|###########"))
    assert table.distance([(1, 2), (1, 7)], (1, 1)) == 1
    assert table.distance([(1, 3), (1, 6)], (1, 5)) == 1
    assert table.distance([(1, 3), (1, 7)], (1, 5)) == 0
    assert table.is_dead([(1, 2), (1, 6)], (1, 1))
    assert table.is_dead([(1, 2), (1, 7)], (1, 5))


def test_a_room_that_is_all_targets():
    level = Level("#######|#+*#$ #|#######")
    assert Table(level).is_dead(level)
    assert Table(level).distance([(1, 1), (1, 2)], (1, 4)) == 0


def test_decoration_outside_the_walls():
    level = Level("*  #####|   #@$.#|   #####")
    assert Table(level).solution(level) == "R"
    with pytest.raises(sokoban.InvalidLevelError, match="off the board"):
        Table(level).distance(level.boxes, (1, 1))


def test_no_boxes():
    level = Level("####|#@ #|####")
    assert (Table(level).distance([], (1, 2)), Table(level).solution(level)) == (0, "")


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ((Level("#####|#@$.#|#####"),), "other walls or targets"),
        ((Level("#######|#  .  #|##@$  #|# #   #|##    #|#######"),), "other walls or targets"),
        (([], (2, 2)), "expected 1 box, found 0"),
        (([(0, 0)], (2, 2)), r"\(0, 0\) is not free floor"),
        (([(2, 2)], (2, 2)), "not free floor"),
        (([(1, 10)], (2, 2)), "not free floor"),
        (([(-4, 3)], (2, 2)), "not free floor"),
        (([(2, 3)], (6, 2)), "not free floor"),
    ],
)
def test_what_is_no_position_is_refused(position, cause):
    with pytest.raises(sokoban.InvalidLevelError, match=cause):
        Table(TWO_WAYS).distance(*position)


def test_wrong_arguments():
    with pytest.raises(ValueError, match="one of moves, pushes"):
        Table(TWO_WAYS, "steps")
    with pytest.raises(TypeError, match="expected a Level"):
        Table(str(TWO_WAYS))
    with pytest.raises(TypeError, match="a number of bytes"):
        Table(TWO_WAYS, memory_limit="2G")
    for position in [(TWO_WAYS, (2, 2)), ([(2, 3)],), ([(2.0, 3)], (2, 2))]:
        with pytest.raises(TypeError):
            Table(TWO_WAYS).distance(*position)


def test_cells_may_be_narrow_numpy_integers():
    numpy = pytest.importorskip("numpy")
    table = Table(open_room(20, 20, 1))
    cells = numpy.array([[19, 19], [19, 20]], dtype=numpy.uint8)
    assert table.distance(cells[:1], cells[1]) == table.distance([(19, 19)], (19, 20)) > 0


@pytest.mark.parametrize("level", [open_room(14, 14, 5), open_room(250, 250, 240)])
def test_a_table_that_cannot_fit_is_refused_with_its_size(level):
    with pytest.raises(TableTooLargeError, match=r"at least .*iB, which is more .* of 1 GiB"):
        Table(level, memory_limit=1 << 30)


def test_every_memory_limit_gives_the_table_or_the_error():
    level, distances = open_room(5, 6, 3), set()
    for limit in range(0, 150_000, 3000):
        try:
            table = Table(level, memory_limit=limit)
        except TableTooLargeError:
            distances.add(None)
        else:
            assert table.nbytes <= limit
            distances.add(table.distance(level))
    assert distances == {None, *reference.optimum(level, "moves")}


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs POSIX timers")
def test_building_can_be_interrupted():
    handler = signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, 0.02)
    try:
        with pytest.raises(KeyboardInterrupt):
            Table(open_room(8, 8, 5))
    finally:
        signal.signal(signal.SIGPROF, handler)


def test_threads_share_a_table():
    level = open_room(4, 4, 2)
    table, cells = Table(level), [(row, column) for row in range(1, 5) for column in range(1, 5)]
    positions = [(boxes, player) for *boxes, player in permutations(cells, 3)]

    def ask(_):
        return [(table.distance(*each), table.best_moves(*each)) for each in positions]

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(ask, range(4))) == [ask(0)] * 4


def test_pickling():
    table = pickle.loads(pickle.dumps(Table(TWO_WAYS, "pushes")))
    assert table.distance(TWO_WAYS) == 2
