"""The cases that chance would take too long to find."""

from __future__ import annotations

from sokoban.canonical import mirror_images, transposed
from sokoban.level import Level, trusted_level
from sokoban.tester.reductions import turned


def _every_way(*boards: str) -> list[Level]:
    """Return the boards with all of their rotations and mirror images."""
    images = [
        trusted_level(image, turn.width)
        for level in map(Level, boards)
        for turn in (level, turned(level))
        for image in mirror_images(turn.tiles, turn.width)
    ]
    return list(dict.fromkeys(images))


def _corner_to_corner(rows: int, cols: int) -> list[Level]:
    """Return bare rooms, wide and tall, that the box crosses forwards and backwards."""
    tiles = list("#" * cols + f"#{' ' * (cols - 2)}#" * (rows - 2) + "#" * cols)
    tiles[cols + 1], tiles[min(2, rows - 2) * cols + 2], tiles[-cols - 2] = "@$."
    wide = "".join(tiles)
    boards = [(wide, cols), (transposed(wide, cols), rows)][: 1 + (rows != cols)]
    return [trusted_level(board[::way], width) for board, width in boards for way in (1, -1)]


SAMPLE = Level("#########|#  $@$..#|#   #####|#########")
SIMPLEST = Level("#####|#@$.#|#####")
ONE_PUSH = _every_way(str(SIMPLEST))
NO_PUSH = _every_way("####|#@*#|####")
EXTREME_SHAPES = [
    level for rows in (3, 4, 5, 8, 16) for level in _corner_to_corner(rows, 256 // rows)
]

# Every solution of these passes through arrangements that a hasty deadlock test prunes. They are a
# greedy set cover, from bred puzzles, of the patterns of walls and boxes round a box just pushed.
TWO_BOX_TRAPS = _every_way(
    "#####|#   #|##$ #|##  #|##$.#|#  .#|#@  #|#####",
    "#####|#  ##|#$  #|# #@#|# $ #|#.#.#|#####",
    "#######|# $ ..#|#@##$##|#    ##|#######",
    "#####|#   #|# $ #|#.  #|#$#.#|#@###|#####",
    "######|##.. #|###  #|# $$##|#@  ##|######",
    "#####|###.#|##.$#|##  #|## ##|##$##|##@##|#####",
    "#####|#   #|#$$@#|#.# #|###.#|#####|#####",
    "#######|# $ ..#|#@$####|#  ####|#######",
    "#####|#   #|#$$@#|# ###|#.###|# ###|#.###|#####",
    "#####|##  #|##  #|#   #|# $ #|###*#|###+#|#####",
    "######|## $.#|#@$ ##|### ##|###.##|######",
    "######|#    #|# $$@#|### .#|#.   #|######",
)
THREE_BOX_TRAPS = _every_way(
    "#######|# @ .##|# #   #|#.$$$ #|##.  ##|#######",
    "#######|### ..#|#@$  $#|#  $. #|#  #  #|#######",
    "########|#... $ #|##  $$@#|#  ##  #|########",
    "#######|#  .###|# $$$ #|#   .+#|#######",
    "#######|#  .  #|# ..$ #|##@$$ #|## #  #|#######",
    "#######|##  ###|##  $.#|#.$$# #|#.@   #|#######",
    "######|#@####|#$ ###|# $ ##|# $ ##|#. ..#|######",
    "######|##@ .#|##$$ #|#   ##|#  $##|##. .#|######",
    "#####|#+###|#*#.#|# $ #|# $ #|#   #|#  ##|#####",
    "######|##.$ #|##   #|##$$ #|##.@##|##.###|######",
    "########|#.. .$ #|### $$ #|#####@ #|########",
    "#######|##  ###|## $$.#|##  #@#|#.. $ #|#######",
)
CROWDED_TRAPS = _every_way(
    "######|#  .##|# $ ##|#. $ #|##$$ #|## .+#|######",
    "#######|# .# @#|# $ $ #|#  $$ #|#..# .#|#######",
    "#######|####.##|##  $.#|# $$$.#|#+  ###|#######",
    "#####|#.###|#+ ##|#*$*#|#   #|# $ #|#   #|#####",
    "#######|#.$  .#|#@$$$##|##  ..#|#######",
    "#######|#.##.##|# *   #|#$$$  #|# @##.#|#######",
    "#######|# $ .*#|# $$$.#|#   .+#|#######",
    "#######|#.$.*.#|# $  $#|#@$  .#|#######",
    "#####|#. .#|#$$ #|#.$@#|##  #|#*$ #|#.  #|#####",
)

# Bred so that every solution passes through about 100 positions that a search reaches only after
# thousands of others. A visited set that trusts a short hash takes one of them for an old one.
BOTTLENECKS = _every_way(
    "################################|### *      # #                .#|"
    "##  # #####  #   ### ### ####  #|##           # .  $@#  ##  #   #|"
    "##  #######  ########      #$ ##|#   #                  ##     ##|"
    "#    # # ##  #  #** #  #   #   #|################################",
    "################################|#    *     ##                 .#|"
    "#  ## #####  #   ########## #  #|#            # .     $@#  ###  #|"
    "##  #######  ###########      ##|## #                      ##$ ##|"
    "#####  ## #  ###*#*### #  #    #|################################",
    "################################|###  *     ## # #             .#|"
    "##  # #####   # #   #########  #|##             * ###          ##|"
    "##  #### ##  ## #  #########$  #|#     #@  #  $                 #|"
    "#    ## ##   ##* #. ## # ## #  #|################################",
)

LONG_ANSWERS = [
    Level(  # At least 383 moves.
        "################|#    #   ##   @#|# #       # ## #|#     #   #    #|"
        "## ##  ## #   ##|#  # # #  # ####|#      #    ####|## # ## ###  ###|"
        "#  #      # ####|# ##  ###    ###|#   # #.   #   #|# $ # # ### #  #|"
        "### #  #     # #|#     ## ### # #|#   #    ##    #|################",
    ),
    Level(  # At least 489.
        "################|####  ####     #|## #$ #####  # #|## $  ### # #  #|"
        "##.# $##    ## #|##     #### #  #|# ..#   #   ## #|#   ###   #  # #|"
        "## ##########  #|##          #  #|###########  # #|#           #  #|"
        "# ########  # ##|# #   #@  ##   #|#       #    ###|################",
    ),
]
LONGEST_ANSWER = Level(  # At least 580, and too hard for the slowest programs.
    "################|####@  # ####  #|#  #$ ##   #   #|#  $  ###      #|"
    "##.# $####  # ##|##     ##.  # ##|#  .## $  # # ##|# . ###    #   #|"
    "#.$########### #|##         ##  #|#  #######  # ##|###        ##  #|"
    "#   #########  #|# ###       ## #|#       # #    #|################"
)
