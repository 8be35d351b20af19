"""Loading and converting a collection of 10,000 small levels, in each format."""

import random
from collections import deque

import pytest

import sokoban
from sokoban.formats import reader, writer
from sokoban.formats.entry import Entry

COUNT = 10_000


@pytest.fixture(scope="module")
def entries():
    """Boards of Boxoban's size. Readers do not care whether they can be solved."""
    chance = random.Random(0)
    tiles = list("@$$$$....".ljust(35).ljust(64, "#"))
    entries = []
    for number in range(COUNT):
        chance.shuffle(tiles)
        inner = ["".join(tiles[start : start + 8]) for start in range(0, 64, 8)]
        rows = ["#" * 10, *(f"#{row}#" for row in inner), "#" * 10]
        entries.append(Entry(sokoban.Level.from_rows(rows, title=str(number))))
    return entries


def saved(entries, format, folder):
    path = folder / "levels"
    path.write_text("".join(writer.write(entries, format)))
    return path


@pytest.mark.benchmark(group="load")
@pytest.mark.parametrize("format", writer.FORMATS)
def test_load(benchmark, entries, format, tmp_path):
    levels = benchmark(sokoban.load, saved(entries, format, tmp_path))
    assert len(levels.valid()) == COUNT


@pytest.mark.benchmark(group="convert from xsb")
@pytest.mark.parametrize("format", writer.FORMATS)
def test_convert(benchmark, entries, format, tmp_path):
    path = saved(entries, "xsb", tmp_path)
    last_records = benchmark(lambda: deque(writer.write(reader.LevelFile(path), format), maxlen=2))
    assert "#" in "".join(last_records)
