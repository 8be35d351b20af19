STYLES: dict[str, int]

def reverse_play(
    rows: int,
    cols: int,
    boxes: int,
    style: str,
    seed: int,
    number: int,
    moves: tuple[int, int],
    pushes: tuple[int, int],
    max_on_target: int | None = None,
    detours: int = 0,
) -> tuple[str, list[int], int] | None: ...
def manhattan_matching(tiles: bytes, width: int) -> int: ...
