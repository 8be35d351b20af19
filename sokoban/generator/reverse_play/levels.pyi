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
) -> tuple[str, list[tuple[int, int]], int] | None: ...
