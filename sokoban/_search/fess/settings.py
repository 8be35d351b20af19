"""The sub-searches that suit a level, as the structs of `subsearch.pxd`."""

from __future__ import annotations

from sokoban import _bits
from sokoban._search.config import kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban._search.protocol import Config
    from sokoban.level import Level

_FEATURE_SETS = "unpack", "pack", "scatter", "front"


def subsearch_settings(level: Level, config: Config) -> list[Config]:
    """One whose source does not run is left out too."""
    fess = config["fess"]
    column = column_for(level, config)
    running = {name: shares[column] for name, shares in fess["shares"].items() if shares[column]}
    while orphans := [
        name for name in running if fess["subsearches"][name][2] not in ("", *running)
    ]:
        del running[orphans[0]]
    numbers = {name: number for number, name in enumerate(running)}
    settings = []
    for name, share in running.items():
        feature_set, weights, source, options = fess["subsearches"][name]
        settings.append(
            {
                "feature_set": _FEATURE_SETS.index(feature_set),
                "search_dir": name.endswith("<"),
                "weights": dict(zip(fess["features"], fess["weights"][weights], strict=True)),
                "measures_from_root": weights in fess["from_root"],
                "share": share,
                "source": numbers.get(source, -1),
                "delay": 0 if "early" in options else fess["delay"],
                "restarts": "restarts" in options,
            }
        )
    return settings


def column_for(level: Level, config: Config) -> int:
    """Return which column of the table of shares is for the level's kind."""
    kinds = config["fess"]["kinds"]
    return [*kinds].index(kind_of(kinds, **_features(level)))


def _features(level: Level) -> dict[str, int]:
    tiles, width = level.tiles, level.width
    boxes = tiles.count("$") + tiles.count("*")
    empty = _bits.cells(tiles, _bits.selector(".+"))
    touching = 100 * (empty & _bits.beside(empty, width)).bit_count() // max(boxes, 1)
    misplaced = 100 * tiles.count("$") // max(boxes, 1)
    routes = boxes * (len(tiles) - tiles.count("#"))
    return {"boxes": boxes, "routes": routes, "touching": touching, "misplaced": misplaced}
