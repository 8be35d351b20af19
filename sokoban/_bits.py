"""Sets of cells as Python integers: bit `i` stands for character `i` of a level's tiles."""

from __future__ import annotations

_ROUNDS = range(500)  # A round costs as much as the whole board, so a long path goes cell by cell.
_ASCII = bytes(range(128))
_TO_HIGH_BIT = bytes.maketrans(b"01", b"\x00\x80")


def selector(tiles: str) -> bytes:
    """Return the table that makes `cells` pick these tiles."""
    table = bytearray(b"0" * 256)
    for code in tiles.encode():
        table[code] = ord("1")
    return bytes(table)


def cells(tiles: str, selected: bytes) -> int:
    """Return the cells whose tile a `selector` picks."""
    return int(tiles.encode().translate(selected)[::-1], 2)


def replaced(tiles: str, cells: int, old: bytes, new: bytes) -> str:
    """Return the tiles, with each of `old` turned into its `new` one on these cells only."""
    codes = int.from_bytes(tiles.encode(), "little")  # Each of the cells then gets 128 more.
    codes += int.from_bytes(f"{cells:b}".encode().translate(_TO_HIGH_BIT), "big")
    table = _ASCII + bytes.maketrans(old, new)[:128]
    return codes.to_bytes(len(tiles), "little").translate(table).decode()


def members(cells: int) -> list[int]:
    """Return the cells, from the last to the first."""
    found = []
    while cells:
        found.append(cells.bit_length() - 1)
        cells ^= 1 << found[-1]
    return found


def beside(cells: int, width: int) -> int:
    return cells << 1 | cells >> 1 | cells << width | cells >> width


def flood(region: int, floor: int, width: int) -> int:
    """Grow `region` through `floor`. A step off the side enters the next row."""
    for _ in _ROUNDS:
        grown = region | (region << 1 | region >> 1 | region << width | region >> width) & floor
        if grown == region:
            return region
        region = grown
    return _flood_by_cells(region, floor & ~region, width)


def _flood_by_cells(region: int, rest: int, width: int) -> int:
    # The zeros at the end also serve the steps off the top, whose indices are negative.
    is_open = bytearray(f"{rest:0{(region | rest).bit_length() + width}b}"[::-1], "ascii")
    queue = [cell for cell, bit in enumerate(f"{region:b}"[::-1]) if bit == "1"]
    no, yes = b"01"
    for cell in queue:
        for neighbour in cell - 1, cell + 1, cell - width, cell + width:
            if is_open[neighbour] == yes:
                is_open[neighbour] = no
                queue.append(neighbour)
    return region | rest ^ int(is_open[::-1], 2)
