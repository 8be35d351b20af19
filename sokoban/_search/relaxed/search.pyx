"""A lower bound on pushes, from a relaxed game: a box on a goal may leave the board.

The game is played forward by pushes or backward by pulls, for the least reduced cost (see
`potentials`). Taking a box away never bars a move, so a box with a route that costs nothing goes at
once, and only the boxes that are in one another's way are left to search. A forward solution is
then tried in the real game.
"""

from libc.stdint cimport uint8_t

from sokoban._engine.board.bitboard cimport NARROW_WORDS, Bits256, WideBits
from sokoban._engine.board.box cimport Box, box_spot, find_sides, occupy
from sokoban._engine.board.grid cimport FORWARD, Grid
from sokoban._engine.board.placement cimport NO_CELL, cover_ending, new_ending, place_root
from sokoban._engine.board.problem cimport Problem
from sokoban._engine.deadlocks.patterns cimport HOPELESS, forget_patterns, start_patterns
from sokoban._engine.heuristics.matching cimport DEAD
from sokoban._engine.storage.memory cimport Memory, allocate, can_afford
from sokoban._engine.successors.move_sets cimport Move, reverse
from sokoban._engine.work cimport Work
from sokoban._search.base cimport GAVE_UP, RUNNING, SOLVED, UNSOLVABLE, Search, Status
from sokoban._search.relaxed.costs cimport price_of_root, set_costs
from sokoban._search.relaxed.depth_first cimport choose_root, take_step
from sokoban._search.relaxed.exits cimport start_exits
from sokoban._search.relaxed.game cimport ACTIONS, Game, Root, frame_at
from sokoban._search.relaxed.paid_pushes cimport free_pushes, paid_pushes
from sokoban._search.relaxed.penalties cimport MAX_BOXES
from sokoban._search.relaxed.potentials cimport set_potentials
from sokoban._search.relaxed.realization cimport Realization, realize, start_realization

cdef enum:
    MAX_PENALTY = 1000  # Boxes that can move in circles and never leave would raise it for ever.
    LEAST_PATTERNS = 1000  # With room for fewer, the search would hardly get on.


cdef void start_game(Game* game, int search_dir, const char* cut) noexcept nogil:
    """Choose a root, unless the level is too large or is plainly hopeless."""
    cdef Problem* problem = &game.problem
    cdef Memory* memory = &game.memory
    if not (
        problem.distances[FORWARD].table
        and set_potentials(&game.potentials, problem, memory)
        and game.potentials.least_pushes != DEAD
        and problem.grid.box_count <= MAX_BOXES
        and set_costs(&game.costs, problem, &game.potentials, search_dir, cut, memory)
        and start_exits(&game.exits, &game.costs, memory)
        and start_patterns(&game.patterns, &problem.grid, memory)
    ):
        return
    game.work += 300 * problem.grid.cell_count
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
    if has_room or game.patterns.known.count < LEAST_PATTERNS:
        return
    forget_patterns(&game.patterns)
    for depth in range(game.frames.count):
        frame_at(game, depth).patterns_seen = 0


cdef class RelaxedSearch(Search):
    """A search for a lower bound. It gives up once that is final, unless a solution meets it.

    The backward game charges the pushes from the tiles whose bits are set in `cut`, and the
    forward game the others. So the `excess` of the two games of one cut may be added.

    Attributes:
        excess: How many pushes beyond the matching's this game has proved.
    """

    cdef Game game
    cdef Realization realization
    cdef int tries_left  # Of the realization.
    cdef int search_dir
    cdef bytes cut_bytes
    cdef const char* cut  # By tile.
    cdef readonly int excess

    def __init__(self, level, config, bint backward=False, cut=0):
        cdef Game* game = &self.game
        self.attach(level, &game.memory, &game.problem, &game.work, &game.nodes)
        self.with_tables = game.problem.boxes_may_leave = True
        self.search_dir, self.solution = backward, &self.realization.pushes
        self.cut_bytes = f"{cut:0{len(level.tiles)}b}"[::-1].encode()
        self.cut = self.cut_bytes
        self.tries_left = 0 if backward or cut else config["relaxed"]["realization_tries"]

    cdef Status start(self) noexcept nogil:
        start_game(&self.game, self.search_dir, self.cut)
        self.lower_bound = max(0, self.game.potentials.least_pushes)
        return RUNNING if self.game.root else GAVE_UP

    cdef Status advance(self, Work end) noexcept nogil:
        cdef Game* game = &self.game
        cdef Status status = RUNNING
        while status == RUNNING and game.work < end and not game.memory.exhausted:
            status = self.try_for_real() if game.is_cleared else self.descend()
        self.excess = game.root.price + game.root.penalty
        self.lower_bound = game.potentials.least_pushes + self.excess
        return status

    cdef Status descend(self) noexcept nogil:
        cdef Game* game = &self.game
        cdef WideBits scratch
        keep_within_memory(game)
        if game.problem.grid.words <= NARROW_WORDS:
            take_step(game, <Bits256*>&scratch)
        else:
            take_step(game, &scratch)
        if game.is_cleared:
            start_realization(&self.realization, game)
        if game.root.penalty < MAX_PENALTY:
            return RUNNING
        return UNSOLVABLE if game.root.penalty >= HOPELESS else GAVE_UP

    cdef Status try_for_real(self) noexcept nogil:
        if not self.tries_left or not self.realization.choices.count:
            return GAVE_UP
        self.tries_left -= 1
        self.game.exits.work = 0
        realize(&self.realization, &self.game)
        self.game.work += 100 * self.problem.grid.words + self.game.exits.work
        if not self.realization.is_complete:
            return RUNNING
        reverse(<Move*>self.solution.items, self.solution.count)
        return SOLVED

    def free_pushes(self):
        """Once the game is solved, return every push that has no reduced cost."""
        return free_pushes(&self.game) if self.game.is_cleared else []

    def paid_pushes(self):
        """Once the game is solved, return the other pushes that its solution makes."""
        return paid_pushes(&self.game) if self.game.is_cleared else []
