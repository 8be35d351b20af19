# Empty rooms for the generator, in each style. Their floor may come in several components.

from libc.stdint cimport int32_t

from sokoban.generator.reverse_play.rng cimport RandomGenerator, below, between


cdef enum Style:
    OPEN
    RUBBLE
    ROOMS
    NARROW


cdef enum:
    SMALLEST_ROOM = 3
    LARGEST_ROOM = 7


cdef struct Area:
    int corner  # The top left tile.
    int size[2]  # By axis: rows, and columns.


cdef struct Site:
    char* tiles
    int steps[2]  # By axis: from a tile to the next.
    Area inside  # All but the outer wall.
    RandomGenerator* rng
    int32_t* floor  # The tiles that were dug, oldest first.
    int dug


cdef inline void build_room(Site* site, Style style, int least_floor) noexcept nogil:
    """Dig floor out of solid wall: at least `least_floor` tiles, if there are as many."""
    cdef int floor, size = site.inside.size[0] * site.inside.size[1]
    least_floor = min(least_floor, size)
    if style == OPEN:
        floor = size - between(site.rng, 0, 2 + size // 14)
        scatter_floor(site, site.inside, max(floor, least_floor))
    elif style == RUBBLE:
        floor = size * between(site.rng, 68, 85) // 100
        scatter_floor(site, site.inside, max(floor, least_floor))
    elif style == ROOMS:
        dig_rooms(site, site.inside)
        dig_passages(site, least_floor)
    else:
        floor = size * between(site.rng, 46, 60) // 100
        dig_passages(site, max(floor, least_floor))


cdef inline int random_tile(Site* site, Area area) noexcept nogil:
    cdef int row = below(site.rng, area.size[0])
    return area.corner + row * site.steps[0] + below(site.rng, area.size[1])


cdef inline void dig(Site* site, int tile) noexcept nogil:
    if site.tiles[tile] == b"#":
        site.tiles[tile], site.floor[site.dug] = b" ", tile
        site.dug += 1


cdef inline void scatter_floor(Site* site, Area area, int floor) noexcept nogil:
    """Dig `floor` of the area's tiles, each as likely as any other."""
    cdef int row, column, unseen = area.size[0] * area.size[1]
    for row in range(area.size[0]):
        for column in range(area.size[1]):
            if below(site.rng, unseen) < floor:
                dig(site, area.corner + row * site.steps[0] + column)
                floor -= 1
            unseen -= 1


cdef inline void dig_passages(Site* site, int floor) noexcept nogil:
    """Dig passage after passage until there is enough floor."""
    cdef int recent, start, tries = 0, patience = site.inside.size[0] * site.inside.size[1]
    if not site.dug:
        dig(site, random_tile(site, site.inside))
    while site.dug < floor:
        tries += 1
        # Most start from recent floor, where there is rock left to dig.
        recent = min(site.dug, 1 << 2 * below(site.rng, 9))
        start = site.floor[site.dug - 1 - below(site.rng, recent)]
        # They keep apart, or they would make a hall, until that leaves too little floor.
        dig_passage(site, start, 3 + tries // patience)


cdef inline void dig_passage(Site* site, int tile, int crowding) noexcept nogil:
    """Dig straight on from `tile`, and often a bay at the end to turn a box in."""
    cdef int axis = below(site.rng, 2), before = site.dug
    cdef int step = site.steps[axis] * (2 * below(site.rng, 2) - 1)
    cdef int aside = site.steps[not axis] * (2 * below(site.rng, 2) - 1)
    cdef int length = between(site.rng, 2, 5)
    while length and may_dig(site, tile + step, crowding):
        tile, length = tile + step, length - 1
        dig(site, tile)
    if site.dug > before and may_dig(site, tile + aside, crowding + 1) and below(site.rng, 4):
        dig(site, tile + aside - step)
        dig(site, tile + aside)


cdef inline bint may_dig(const Site* site, int tile, int crowding) noexcept nogil:
    """Return whether at most `crowding` tiles are floor in the 3 by 3 round an inner tile."""
    cdef int row, column
    if not is_inside(site, tile):
        return False
    for row in range(-1, 2):
        for column in range(-1, 2):
            crowding -= site.tiles[tile + row * site.steps[0] + column] != b"#"
    return crowding >= 0


cdef inline bint is_inside(const Site* site, int tile) noexcept nogil:
    cdef int row = tile // site.steps[0], column = tile % site.steps[0]
    return 0 < row <= site.inside.size[0] and 0 < column <= site.inside.size[1]


cdef inline void dig_rooms(Site* site, Area area) noexcept nogil:
    """Halve the area until each part holds a room, and join the halves with corridors."""
    cdef int axis = area.size[1] + below(site.rng, 2) > area.size[0]
    cdef int length = area.size[axis]
    if length <= between(site.rng, 2 * SMALLEST_ROOM, LARGEST_ROOM):
        dig_room(site, area)
        return
    cdef int margin = max(<int>SMALLEST_ROOM, length // 4)
    cdef Area first = area, wall = area, second = area
    first.size[axis] = between(site.rng, margin, length - margin - 1)
    wall.corner += first.size[axis] * site.steps[axis]
    wall.size[axis] = 1
    second.corner = wall.corner + site.steps[axis]
    second.size[axis] = length - first.size[axis] - 1
    dig_rooms(site, first)
    dig_rooms(site, second)
    cdef int corridors = 1 + below(site.rng, 2) + area.size[not axis] // 12
    for _ in range(8 * corridors):
        if corridors:
            corridors -= dig_corridor(site, random_tile(site, wall), axis)


cdef inline void dig_room(Site* site, Area area) noexcept nogil:
    """Dig a room that may fall short of the area's edges, and leave a few pillars in it."""
    cdef int axis, spare
    for axis in range(2):
        spare = below(site.rng, 1 + max(0, area.size[axis] - SMALLEST_ROOM) // 2)
        area.corner += between(site.rng, 0, spare) * site.steps[axis]
        area.size[axis] -= spare
    cdef int size = area.size[0] * area.size[1]
    scatter_floor(site, area, size - between(site.rng, 0, (size + 2) // 6))


cdef inline bint dig_corridor(Site* site, int door, int axis) noexcept nogil:
    """Dig from the door to the floor on both sides, if there is floor and no door next to it."""
    cdef int step = site.steps[axis], aside = site.steps[not axis], first = door, last = door
    if site.tiles[door - aside] != b"#" or site.tiles[door + aside] != b"#":
        return False
    while is_inside(site, first) and site.tiles[first] == b"#":
        first -= step
    while is_inside(site, last) and site.tiles[last] == b"#":
        last += step
    if not is_inside(site, first) or not is_inside(site, last):
        return False
    while first < last:
        dig(site, first)
        first += step
    return True
