"""A solution in which one box at a time is given its cheapest route among the others."""

from sokoban._engine.board.grid cimport Grid, cell_of, tile_direction
from sokoban._engine.board.placement cimport tile_pushes
from sokoban._engine.board.problem cimport build_problem, check_tiles
from sokoban._engine.storage.memory cimport release_all, reserve
from sokoban._engine.successors.move_sets cimport Move, move_of
from sokoban._engine.work cimport Work
from sokoban._search.rerouting.route cimport start_route
from sokoban._search.rerouting.sweep cimport PUSH_COST, Sweep, advance, start_sweep


cdef class Rerouting:
    """One thread at a time may use it. The `pushes` are a legal solution of an unsolved level."""

    cdef Sweep sweep

    def __cinit__(
        self, bytes tiles not None, int width, list pushes not None, bint for_moves,
        size_t memory_limit,
    ):
        cdef Sweep* sweep = &self.sweep
        cdef Grid* grid = &sweep.problem.grid
        check_tiles(tiles, width)
        if not pushes:
            raise ValueError("a solution to reroute needs at least one push")
        sweep.memory.limit = memory_limit
        sweep.run_cost = PUSH_COST * 4 if for_moves else PUSH_COST // 4
        if not (
            build_problem(&sweep.problem, &sweep.memory, tiles, len(tiles) // width, width, False)
            and start_route(&sweep.route, &sweep.problem, &sweep.memory)
            and reserve(&sweep.memory, &sweep.solution, len(pushes), sizeof(Move))
        ):
            raise MemoryError
        for tile, direction in pushes:
            (<Move*>sweep.solution.items)[sweep.solution.count] = move_of(
                cell_of(grid, tile), tile_direction(grid, direction)
            )
            sweep.solution.count += 1

    def __dealloc__(self):
        with nogil:
            release_all(&self.sweep.memory)

    def start_sweep(self, size_t box, bytes tolls not None):
        """Start to reroute a box, by its number in any fixed order.

        There is one of the `tolls` for each tile, in no particular order. A push from that tile
        costs so many 64ths more.
        """
        cdef const Grid* grid = &self.sweep.problem.grid
        if len(tolls) < grid.cell_count:
            raise ValueError("the tolls do not fit the board")
        start_sweep(&self.sweep, box % grid.box_count, tolls)

    def run(self, Work work, size_t memory_limit):
        """Go on with the sweep for this much `work`. Return how it ended, or None to go on."""
        cdef Sweep* sweep = &self.sweep
        sweep.memory.limit = memory_limit
        work += sweep.route.work
        with nogil:
            while sweep.is_running and sweep.route.work < work and not sweep.memory.exhausted:
                advance(sweep)
        if sweep.memory.exhausted:
            return "memory-limit"
        return None if sweep.is_running else "complete"

    @property
    def work(self):
        return self.sweep.route.work

    @property
    def memory_used(self):
        return self.sweep.memory.used

    def pushes(self):
        """Return each push as of the last whole sweep: the box's tile and the direction."""
        cdef const Sweep* sweep = &self.sweep
        return tile_pushes(&sweep.problem.grid, <Move*>sweep.solution.items, sweep.solution.count)
