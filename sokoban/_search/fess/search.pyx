"""The feature-space search, for levels with many boxes.

Teams of lanes take turns, each with its own idea of progress. The level is solved when a lane that
pushes meets one that pulls. docs/classic.md explains the whole.
"""

from libc.stdint cimport INT64_MAX, int64_t

from sokoban._engine.board.grid cimport BACKWARD, FORWARD, Grid
from sokoban._engine.board.placement cimport tile_push
from sokoban._engine.board.problem cimport build_terrain, check_tiles
from sokoban._engine.storage.memory cimport Memory, allocate, release_all
from sokoban._engine.successors.macro_moves cimport Stop, last_push, start_routes
from sokoban._search.fess.bipartite_deadlocks cimport start_supply
from sokoban._search.fess.context cimport Workshop, is_over, take_root
from sokoban._search.fess.corral_deadlocks cimport start_prover
from sokoban._search.fess.macro_solution cimport (
    Itinerary, Leg, legs_of, list_legs, play_leg, shorten
)
from sokoban._search.fess.pair cimport Team, due, form_team, take_turn
from sokoban._search.fess.position cimport MAX_BOARD_CELLS, MAX_BOXES
from sokoban._search.fess.subsearch cimport CHASE, SCATTER, UNPACK

cdef enum:
    TEAMS = 6
    MAX_ROUTES = 150_000  # Boxes times floor cells: one step may take about 30 ms then.


cdef struct State:
    Workshop shop
    Team teams[TEAMS]
    Itinerary itinerary
    bint is_solved


cdef void form_teams(Team* teams) noexcept nogil:
    form_team(&teams[0], UNPACK, BACKWARD, is_greedy=False, share=6)
    form_team(&teams[1], UNPACK, FORWARD, is_greedy=False, share=2)
    form_team(&teams[2], SCATTER, BACKWARD, is_greedy=True, share=4)
    form_team(&teams[3], SCATTER, FORWARD, is_greedy=False, share=2)
    form_team(&teams[4], CHASE, BACKWARD, is_greedy=True, share=1)
    form_team(&teams[5], CHASE, FORWARD, is_greedy=False, share=1)
    teams[2].partner, teams[3].partner = &teams[3].scout, &teams[2].scout


cdef bint advance(State* state, int64_t work) noexcept nogil:
    """Search until the level is solved or the work is spent. Return False if no move is left."""
    cdef Workshop* shop = &state.shop
    cdef int64_t end = shop.work + work
    cdef Team* team
    while shop.work < end and not is_over(shop):
        team = next_team(state)
        if not team:
            return False
        take_turn(shop, team)
    if shop.meeting.ends[FORWARD] and not state.itinerary.legs.count:
        list_legs(&state.itinerary, shop)
    while shop.work < end and not shop.memory.exhausted and not state.is_solved:
        state.is_solved = not shorten(&state.itinerary, shop)
    return True


cdef inline Team* next_team(State* state) noexcept nogil:
    cdef Team* first = NULL
    cdef int i
    for i in range(TEAMS):
        if state.teams[i].share and (not first or due(&state.teams[i]) < due(first)):
            first = &state.teams[i]
    return first


cdef State* start(Memory* memory, const char* tiles, int height, int width) noexcept nogil:
    """Return NULL if memory runs out."""
    cdef State* state = <State*>allocate(memory, sizeof(State))
    if not state:
        return NULL
    cdef Workshop* shop = &state.shop
    cdef int way
    shop.memory = memory
    if not (
        build_terrain(&shop.terrain, memory, tiles, height, width, with_tables=False)
        and start_routes(&shop.routes, &shop.terrain.grid, memory)
    ):
        return NULL
    for way in range(2):
        start_prover(&shop.provers[way], &shop.terrain, way, memory, &shop.work)
        start_supply(&shop.supplies[way], &shop.terrain, way, memory, &shop.work)
    if not shop.terrain.grid.is_stranded:
        form_teams(state.teams)
    return state


cdef list pushes_of(Workshop* shop, Leg leg):
    """Play a leg from the position in hand, and return its pushes."""
    cdef const Grid* grid = &shop.terrain.grid
    cdef const Stop* stop = play_leg(shop, &shop.position, leg)
    pushes = []
    while stop.pushes:
        pushes.append(tile_push(grid, last_push(grid, stop)))
        stop = &shop.routes.stops[stop.previous]
    return pushes[::-1]


cdef class FeatureSearch:
    """A search of one level, which one thread at a time may run. It never claims a proof."""

    cdef Memory memory
    cdef State* state
    cdef bytes tiles
    cdef int width
    cdef bint fits

    def __cinit__(self, bytes tiles not None, int width):
        check_tiles(tiles, width)
        self.tiles, self.width = tiles, width
        box_count = tiles.count(b"$") + tiles.count(b"*")
        self.fits = (
            b"$" in tiles
            and len(tiles) <= MAX_BOARD_CELLS
            and box_count < MAX_BOXES
            and box_count * (len(tiles) - tiles.count(b"#")) <= MAX_ROUTES
        )

    def __dealloc__(self):
        with nogil:
            release_all(&self.memory)

    def run(self, int64_t work, size_t memory_limit):
        """Do about `work` times 100 ns of searching. Return the outcome, or None to go on."""
        cdef const char* tiles = self.tiles
        cdef int height = len(self.tiles) // self.width
        cdef bint goes_on = True
        if not self.fits:
            return "gave-up"
        self.memory.limit = memory_limit
        with nogil:
            if not self.state and not self.memory.exhausted:
                self.state = start(&self.memory, tiles, height, self.width)
            if self.state:
                goes_on = advance(self.state, 100 * min(work, <int64_t>INT64_MAX // 200))
        if self.is_solved():
            return "solved"
        if self.memory.exhausted:
            return "memory-limit"
        return None if goes_on else "gave-up"

    cdef bint is_solved(self):
        return self.state and self.state.is_solved

    @property
    def nodes(self):
        return self.state.shop.tree.nodes.count if self.state else 0

    @property
    def memory_used(self):
        return self.memory.used

    def pushes(self):
        """Return each push of the solution: the box's tile and the direction."""
        if not self.is_solved():
            return []
        cdef Workshop* shop = &self.state.shop
        cdef size_t i
        take_root(shop, FORWARD, shop.terrain.grid.player)
        pushes = []
        for i in range(self.state.itinerary.legs.count):
            pushes += pushes_of(shop, legs_of(&self.state.itinerary)[i])
        return pushes
