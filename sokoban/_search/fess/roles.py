"""The sub-searches that suit a level, as the structs of `subsearch.pxd`."""

from __future__ import annotations

from sokoban import _bits
from sokoban._search.config import kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban._search.protocol import Config
    from sokoban.level import Level

_FEATURE_SETS = "unpack", "pack", "scatter", "chase"
_NO_WEIGHTS = dict.fromkeys(("progress", "regions", "loops", "strays", "distance", "staleness"), 0)


def roles_for(level: Level, config: Config) -> list[Config]:
    """One whose guide does not run is left out too."""
    fess = config["fess"]
    column = [*fess["kinds"]].index(kind_of(fess["kinds"], **_features(level)))
    running = {name: shares[column] for name, shares in fess["shares"].items() if shares[column]}
    while orphans := [
        name for name in running if fess["subsearches"][name][2] not in ("", *running)
    ]:
        del running[orphans[0]]
    numbers = {name: number for number, name in enumerate(running)}
    roles = []
    for name, share in running.items():
        feature_set, weights, guide, options = fess["subsearches"][name]
        roles.append(
            {
                "feature_set": _FEATURE_SETS.index(feature_set),
                "search_dir": name.endswith("<"),
                "weights": _NO_WEIGHTS | fess["weights"][weights],
                "measures_from_root": fess["weights"][weights].get("from_root", 0),
                "share": share,
                "guide": numbers.get(guide, -1),
                "delay": 0 if "early" in options else fess["delay"],
                "restarts": "restarts" in options,
            }
        )
    return roles


def _features(level: Level) -> dict[str, int]:
    tiles, width = level.tiles, level.width
    boxes = tiles.count("$") + tiles.count("*")
    empty = _bits.cells(tiles, _bits.selector(".+"))
    touching = 100 * (empty & _bits.beside(empty, width)).bit_count() // max(boxes, 1)
    return {"routes": boxes * (len(tiles) - tiles.count("#")), "touching": touching}
