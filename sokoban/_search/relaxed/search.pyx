"""A lower bound on pushes, from a relaxed game: a box on a goal may leave the board.

The game is played forward by pushes or backward by pulls, for the least reduced cost (see
`potentials`). Taking a box away never bars a move, so a box with a route that costs nothing goes at
once, and only the boxes that are in one another's way are left to search. A forward solution is
then tried in the real game.
"""

from libc.stdint cimport uint8_t

from sokoban._engine.board.bitboard cimport Bits256, WideBits
from sokoban._engine.board.box cimport Box, box_spot, find_sides, occupy
from sokoban._engine.board.grid cimport FORWARD, Grid
from sokoban._engine.board.placement cimport (
    NO_CELL, cover_ending, new_ending, place_root, tile_pushes
)
from sokoban._engine.board.problem cimport Problem, build_problem, check_tiles
from sokoban._engine.heuristics.matching cimport DEAD
from sokoban._engine.storage.memory cimport Memory, allocate, can_afford, release_all
from sokoban._engine.successors.move_sets cimport Move
from sokoban._engine.work cimport Work
from sokoban._search.relaxed.costs cimport price_of_root, set_costs
from sokoban._search.relaxed.descent cimport advance, choose_root
from sokoban._search.relaxed.exits cimport start_exits
from sokoban._search.relaxed.game cimport ACTIONS, Game, Root, frame_at
from sokoban._search.relaxed.paid_pushes cimport free_pushes, paid_pushes
from sokoban._search.relaxed.patterns cimport forget_patterns, start_patterns
from sokoban._search.relaxed.penalties cimport HOPELESS, MAX_BOXES
from sokoban._search.relaxed.potentials cimport set_potentials
from sokoban._search.relaxed.realization cimport Realization, realize, start_realization

cdef enum:
    MAX_REALIZATION_TRIES = 1 << 20
    MAX_PENALTY = 1000  # Boxes that can move in circles and never leave would raise it for ever.
    LEAST_PATTERNS = 1000  # With room for fewer, the search would hardly get on.


cdef void start(
    Game* game, const char* tiles, int height, int width, int search_dir, const char* zone
) noexcept nogil:
    """Choose a root, unless the level is too large or is plainly hopeless."""
    cdef Problem* problem = &game.problem
    cdef Memory* memory = &game.memory
    problem.boxes_may_leave = True
    if not (
        build_problem(problem, memory, tiles, height, width, with_tables=True)
        and problem.grid.box_count
        and problem.distances[FORWARD].table
        and set_potentials(&game.potentials, problem, memory)
        and game.potentials.least_pushes != DEAD
        and problem.grid.box_count <= MAX_BOXES
        and set_costs(&game.costs, problem, &game.potentials, search_dir, zone, memory)
        and start_exits(&game.exits, &game.costs, memory)
        and start_patterns(&game.patterns, &problem.grid, memory)
    ):
        return
    game.listed = <Move*>allocate(memory, (ACTIONS * problem.grid.box_count + 1) * sizeof(Move))
    game.box_at = <uint8_t*>allocate(memory, problem.grid.cell_count)
    game.roots = <Root*>allocate(memory, 4 * problem.grid.box_count * sizeof(Root))
    if not memory.exhausted:
        add_roots(game)
    if game.root_count:
        choose_root(game)


cdef void add_roots(Game* game) noexcept nogil:
    cdef const Grid* grid = &game.problem.grid
    cdef uint8_t[MAX_BOXES] covered
    cdef Box[MAX_BOXES] boxes
    cdef WideBits occupied, region
    cdef int search_dir = game.costs.search_dir, player, index, i
    cdef Root* root
    for i in range(grid.box_count):
        covered[i] = 0
    for index in range(1 if search_dir == FORWARD else 4 * grid.box_count):
        player = grid.player if search_dir == FORWARD else new_ending(grid, covered, index)
        if player == NO_CELL:
            continue
        place_root(&game.problem, search_dir, player, boxes)
        occupy(grid, boxes, grid.box_count, &occupied)
        find_sides(grid, boxes, grid.box_count, &occupied, player, &region)
        cover_ending(grid, covered, boxes)
        root = &game.roots[game.root_count]
        root.player, root.price = player, 0
        for i in range(grid.box_count):
            root.price += price_of_root(&game.costs, &game.potentials, box_spot(&boxes[i]))
            root.price = min(root.price, HOPELESS)
        game.root_count += root.price < HOPELESS


cdef void keep_within_memory(Game* game) noexcept nogil:
    """The path holds all that its proof needs, so the search can go on without its patterns."""
    cdef size_t depth
    cdef bint has_room = can_afford(&game.memory, game.memory.used // 2)
    if has_room or game.patterns.patterns.count < LEAST_PATTERNS:
        return
    forget_patterns(&game.patterns)
    for depth in range(game.frames.count):
        frame_at(game, depth).patterns_seen = 0


cdef class RelaxedSearch:
    """A search for a lower bound, and for a solution that meets it.

    The backward game charges the pushes from the tiles whose bits are set in `zone`, and the
    forward game the others. So the `excess` of the two games of one zone may be added.
    """

    cdef Game game
    cdef Realization realization
    cdef int realization_tries
    cdef bytes tiles
    cdef int width
    cdef int search_dir
    cdef bytes zone  # By tile.
    cdef bint is_realized
    cdef bint is_started

    def __cinit__(self, bytes tiles not None, int width, bint backward=False, zone=0):
        check_tiles(tiles, width)
        self.tiles, self.width, self.search_dir = tiles, width, backward
        self.zone = bytes(map(int, f"{zone:0{len(tiles)}b}"[::-1]))
        self.is_realized = not backward and not zone

    def __dealloc__(self):
        with nogil:
            release_all(&self.game.memory)

    def run(self, Work work, size_t memory_limit):
        """Search for about this much `work`. Return the outcome, or None to go on."""
        cdef const char* tiles = self.tiles
        cdef const char* zone = self.zone
        cdef int height = len(self.tiles) // self.width
        self.game.memory.limit = memory_limit
        work += self.game.work
        with nogil:
            if not self.is_started:
                self.is_started = True
                start(&self.game, tiles, height, self.width, self.search_dir, zone)
            while self.game.work < work and self.has_more():
                self.go_on()
        if self.realization.is_complete:
            return "solved"
        if self.game.memory.exhausted:
            return "memory-limit"
        if self.game.root and self.game.root.penalty >= HOPELESS:
            return "unsolvable"
        return None if self.has_more() else "gave-up"

    cdef bint has_more(self) noexcept nogil:
        if self.game.memory.exhausted or self.realization.is_complete or not self.game.root:
            return False
        if not self.game.is_cleared:
            return self.game.root.penalty < MAX_PENALTY
        return (
            self.realization.choices.count != 0 and self.realization_tries < MAX_REALIZATION_TRIES
        )

    cdef void go_on(self) noexcept nogil:
        """Take one step of the search, or of the realization that follows it."""
        cdef Game* game = &self.game
        cdef WideBits scratch
        cdef int words = game.problem.grid.words
        if game.is_cleared:
            self.realization_tries += 1
            game.exits.moves_tried = 0
            realize(&self.realization, game)
            game.work += (100 + 12 * game.exits.moves_tried) * words
            return
        keep_within_memory(game)
        if words <= 4:
            advance(game, <Bits256*>&scratch)
        else:
            advance(game, &scratch)
        if game.is_cleared and self.is_realized:
            start_realization(&self.realization, game)

    @property
    def nodes(self):
        return self.game.nodes

    @property
    def memory_used(self):
        return self.game.memory.used

    @property
    def excess(self):
        """How many pushes beyond the matching's this game has proved."""
        return self.game.root.price + self.game.root.penalty if self.game.root else 0

    @property
    def lower_bound(self):
        """No solution has fewer pushes."""
        return max(0, self.game.potentials.least_pushes) + self.excess

    def free_pushes(self):
        """Once the game is solved, return every push that has no reduced cost."""
        return free_pushes(&self.game) if self.game.is_cleared else []

    def paid_pushes(self):
        """Once the game is solved, return the other pushes that its solution makes."""
        return paid_pushes(&self.game) if self.game.is_cleared else []

    def pushes(self):
        """Return each push of the solution, if it found one: the box's tile and the direction."""
        cdef const Move* pushes = <Move*>self.realization.pushes.items
        cdef size_t count = self.realization.pushes.count if self.realization.is_complete else 0
        return tile_pushes(&self.game.problem.grid, pushes, count)[::-1]
