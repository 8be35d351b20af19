# Which cells an abstraction tracks, and the zones that the rest make.
#
# Where a search is stuck, the boxes that hold it up keep to a few cells, while the free ones spread
# over many. So the cells that held boxes most often are tracked first.

from libc.stdint cimport uint32_t, uint8_t
from libc.string cimport memset

from sokoban._engine.board.bitboard cimport NARROW_CELLS, NARROW_WORDS, Cell, Word, bit_of, holds
from sokoban._engine.board.grid cimport Grid, step
from sokoban._engine.deadlocks.pattern_database cimport PatternDatabase, is_live
from sokoban._search.push.abstraction.zones cimport ZoneTable

cdef enum:
    # A small zone would hold any number of boxes, which makes a table both loose and large.
    TRACKED_ZONE_CELLS = 5  # One of this size is tracked instead, if cells can be spared.
    JOINED_ZONE_CELLS = 8  # Those of this size count as one.
    OWN_WEIGHT = 4  # Of a cell's own visits, beside its neighbours'.


cdef struct Zoning:
    # The zones of a table, as its search needs them.
    Word cells_of[NARROW_CELLS][NARROW_WORDS]  # By zone.
    Word exits[4][NARROW_WORDS]  # By direction: the cells from which a move changes the zone.


cdef inline void track(ZoneTable* table, size_t cell) noexcept nogil:
    table.tracked[cell >> 6] |= bit_of(cell)


cdef inline bint track_busiest(
    ZoneTable* table, const PatternDatabase* pdb, const uint32_t* visits
) noexcept nogil:
    """Track one more live cell. Return False if there is none."""
    cdef const Grid* grid = &pdb.problem.grid
    cdef long long score, best_score = -1
    cdef int i, side, cell, best = 0
    for i in range(pdb.live_count):
        cell = pdb.live_cells[i]
        score = OWN_WEIGHT * <long long>visits[cell]
        for side in range(4):
            score += visits[step(grid, cell, side)] * (step(grid, cell, side) != cell)
        if score > best_score and not holds(table.tracked, cell):
            best, best_score = cell, score
    if best_score >= 0:
        track(table, best)
    return best_score >= 0


cdef inline int gather_zone(
    const ZoneTable* table, const PatternDatabase* pdb, Cell first, uint8_t* is_met, Cell* cells
) noexcept nogil:
    """List the untracked live cells that are joined to `first`, unless they were met before."""
    cdef int head = 0, count = not (is_met[first] or holds(table.tracked, first)), side
    cdef Cell beside
    cells[0], is_met[first] = first, True
    while head < count:
        for side in range(4):
            beside = step(&pdb.problem.grid, cells[head], side)
            if is_live(pdb, beside) and not (is_met[beside] or holds(table.tracked, beside)):
                cells[count], is_met[beside] = beside, True
                count += 1
        head += 1
    return count


cdef inline void track_small_zones(
    ZoneTable* table, const PatternDatabase* pdb, int spare_cells
) noexcept nogil:
    """Take the smallest first. A zone of one cell costs nothing."""
    cdef uint8_t[NARROW_CELLS] is_met
    cdef Cell[NARROW_CELLS] cells
    cdef int size, i, j
    for size in range(1, TRACKED_ZONE_CELLS + 1):
        memset(is_met, 0, sizeof(is_met))
        for i in range(pdb.live_count):
            if gather_zone(table, pdb, pdb.live_cells[i], is_met, cells) == size and (
                size == 1 or size <= spare_cells
            ):
                spare_cells -= size
                for j in range(size):
                    track(table, cells[j])


cdef inline void draw_zones(
    ZoneTable* table, Zoning* zoning, const PatternDatabase* pdb
) noexcept nogil:
    """Divide the table's zones by the cells that it now tracks. No new zone spans two old ones."""
    cdef const Grid* grid = &pdb.problem.grid
    cdef uint8_t[NARROW_CELLS] is_met
    cdef Cell[NARROW_CELLS] cells
    cdef int[NARROW_CELLS] joined  # By old zone.
    cdef int i, j, count, zone, direction
    cdef Cell cell, entered
    memset(is_met, 0, sizeof(is_met))
    memset(joined, -1, sizeof(joined))
    for i in range(pdb.live_count):
        zone = cell = pdb.live_cells[i]
        if holds(table.tracked, cell):
            table.zone_of[cell] = cell
        count = gather_zone(table, pdb, cell, is_met, cells)
        if 0 < count <= JOINED_ZONE_CELLS:
            if joined[table.zone_of[cell]] < 0:
                joined[table.zone_of[cell]] = cell
            zone = joined[table.zone_of[cell]]
        for j in range(count):
            table.zone_of[cells[j]] = zone
    memset(zoning, 0, sizeof(Zoning))
    for i in range(pdb.live_count):
        cell = pdb.live_cells[i]
        zoning.cells_of[table.zone_of[cell]][cell >> 6] |= bit_of(cell)
        for direction in range(4):
            entered = step(grid, cell, direction)
            if is_live(pdb, entered) and table.zone_of[entered] != table.zone_of[cell]:
                zoning.exits[direction][cell >> 6] |= bit_of(cell)
