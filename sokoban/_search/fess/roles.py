"""The sub-searches, as data: what each looks for, and its share of the work.

A leader finds a position of its own kind, and a follower comes toward that from the other end. No
role is best on most levels, and those with small shares are there for levels that defeat the rest.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Role = dict[str, Any]  # Cython turns it into the struct of `subsearch.pxd`.

_UNPACK, _PACK, _SCATTER, _CHASE = range(4)
_FORWARD, _BACKWARD = range(2)
_NO_GUIDE = -1
_FEATURES = "progress", "regions", "loops", "strays", "distance", "staleness"
# In boxes times floor cells. At the second, a step of unpacking takes some milliseconds.
_LARGE, _MAX_UNPACKED = 30_000, 150_000
_MANY = 30  # Boxes.
_LATE = 1_000_000  # The work that each share of the early roles has before the late ones join.


def _in_order(*features: str, distance: int) -> dict[str, int]:
    """Return weights by which each feature only breaks the ties of those before it."""
    weights = {name: 1 << (45 - 8 * place) for place, name in enumerate(("staleness", *features))}
    return weights | {"progress": -weights.get("progress", 0), "distance": distance}


# What one more of each feature adds to a rank, which is best when least. Distance is to the goals,
# or with "from_root" from where the boxes begin.
_UNPACKING = _in_order("progress", "regions", "strays", "loops", distance=-1) | {"from_root": True}
_PACKING = _in_order("progress", "regions", "loops", "strays", distance=1)
_PACKING_CLEAR = _PACKING | {"distance": -1}  # The boxes that wait keep away from the goals.
_PACKING_BY_SUM = {"progress": -200, "regions": 40, "loops": 15, "strays": 20, "staleness": 10}
_PACKING_BY_SUM |= {"distance": 1, "from_root": True}
# A move that opens the floor may spoil a tight room. This moves no box without need.
_PACKING_CALM = _in_order("progress", "strays", distance=1) | {"from_root": True}
_APPROACHING = _in_order("regions", "loops", distance=1)
_FLEEING = _APPROACHING | {"distance": -1, "from_root": True}
_CHASING = {"progress": -4, "regions": 10, "distance": 1, "staleness": 2}
_CHASING_CLOSELY = _CHASING | {"regions": 6, "staleness": 1}
_CHASING_WIDELY = _CHASING | {"loops": 4, "staleness": 20}


def _role(
    feature_set: int,
    search_dir: int,
    weights: dict[str, int],
    share: int,
    guide: int = _NO_GUIDE,
    *,
    delay: int = _LATE,
    has_cells: bool = False,
    restarts: bool = False,
) -> Role:
    """Describe a sub-search.

    Args:
        guide: The number of the role whose best position it packs by or chases. Without one, a
            chase is of the goals.
        has_cells: A chase keeps feature cells, as the others do. Without, it is one queue.
        restarts: It starts afresh in every round, which gives its followers other positions.
    """
    return {
        "feature_set": feature_set,
        "search_dir": search_dir,
        "weights": {name: weights.get(name, 0) for name in _FEATURES},
        "measures_from_root": "from_root" in weights,
        "share": share,
        "guide": guide,
        "delay": delay,
        "has_cells": has_cells,
        "restarts": restarts,
    }


_SCATTERING_ROLES = [
    _role(_SCATTER, _FORWARD, _FLEEING, 4, delay=0),
    _role(_SCATTER, _BACKWARD, _APPROACHING, 4, delay=0),
    _role(_CHASE, _FORWARD, _CHASING, 12, guide=1, delay=0),
    _role(_CHASE, _BACKWARD, _CHASING, 12, guide=0, delay=0),
]


def _direct_roles(first: int, share: int, **options: Any) -> list[Role]:
    """A large board is slow to scatter. These chase the goals, and then each other's best."""
    return [
        _role(_CHASE, _BACKWARD, _CHASING, share, **options),
        _role(_CHASE, _FORWARD, _CHASING, share, **options),
        _role(_CHASE, _BACKWARD, _CHASING, share, guide=first + 1, **options),
        _role(_CHASE, _FORWARD, _CHASING, share, guide=first, **options),
    ]


def _usual_roles(packing: int) -> list[Role]:
    """Threads take every second, third or fourth role, so those have about equal shares."""
    return [
        *_SCATTERING_ROLES,
        _role(_CHASE, _FORWARD, _CHASING_CLOSELY, 8, guide=7),
        _role(_CHASE, _BACKWARD, _CHASING_CLOSELY, 8, guide=6),
        _role(_SCATTER, _FORWARD, _APPROACHING, 2, restarts=True),  # 6
        _role(_SCATTER, _BACKWARD, _FLEEING, 2, restarts=True),  # 7
        _role(_PACK, _FORWARD, _PACKING_BY_SUM, 3 * packing, guide=9, delay=0),  # 8
        _role(_UNPACK, _BACKWARD, _UNPACKING, 2 * packing, delay=0, restarts=True),  # 9
        _role(_UNPACK, _FORWARD, _UNPACKING, packing, restarts=True),  # 10
        _role(_PACK, _BACKWARD, _PACKING, 3 * packing, guide=10),  # 11
        _role(_CHASE, _FORWARD, _CHASING_WIDELY, 3 * packing, guide=7),
        _role(_CHASE, _BACKWARD, _CHASING_WIDELY, 2, guide=0),
        _role(_PACK, _FORWARD, _PACKING_CALM, 2 * packing, guide=9),
        _role(_CHASE, _BACKWARD, _CHASING, packing, guide=8),
        _role(_PACK, _FORWARD, _PACKING, packing, guide=9),
        _role(_CHASE, _FORWARD, _CHASING, packing, guide=11),
        _role(_PACK, _FORWARD, _PACKING_CLEAR, packing, guide=9),
        _role(_CHASE, _BACKWARD, _CHASING, 4, guide=0, has_cells=True),
        _role(_CHASE, _FORWARD, _CHASING, 4, guide=1, has_cells=True),
    ]


_FOR_TARGET_ROOMS, _FOR_STREWN_TARGETS = _usual_roles(packing=4), _usual_roles(packing=1)


def roles_for(tiles: bytes, width: int) -> list[Role]:
    boxes = tiles.count(b"$") + tiles.count(b"*")
    routes = boxes * (len(tiles) - tiles.count(b"#"))
    roles = _SCATTERING_ROLES if routes > _MAX_UNPACKED else _roles_by_targets(tiles, width, boxes)
    if routes > _LARGE:
        return roles + _direct_roles(len(roles), 32, delay=0)
    return roles + _direct_roles(len(roles), 3, has_cells=True) if boxes >= _MANY else roles


def _roles_by_targets(tiles: bytes, width: int, boxes: int) -> list[Role]:
    """The order of packing matters most where the targets to be filled touch one another."""
    empty = {index for index, tile in enumerate(tiles) if tile in b".+"}
    touching = sum(any(tile + step in empty for step in (1, -1, width, -width)) for tile in empty)
    return _FOR_TARGET_ROOMS if 2 * touching > boxes else _FOR_STREWN_TARGETS
