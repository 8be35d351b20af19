"""The feature-space search, for levels with many boxes.

Sub-searches take turns, each with its own idea of progress. The level is solved when one that
pushes meets one that pulls.
"""

from _thread import allocate_lock

from libc.stdlib cimport calloc, free

from sokoban._engine.board.bitboard cimport toggle
from sokoban._engine.board.grid cimport FORWARD, tile_of
from sokoban._engine.storage.memory cimport Memory, allocate, release_all
from sokoban._engine.successors.move_sets cimport Move
from sokoban._engine.work cimport Work
from sokoban._search.base cimport GAVE_UP, RUNNING, Search, Status
from sokoban._search.fess.context cimport Context, is_over
from sokoban._search.fess.macro_solution cimport list_opening
from sokoban._search.fess.position cimport MAX_BOXES
from sokoban._search.fess.restriction cimport restrict_pushes
from sokoban._search.fess.searcher cimport (
    MAX_ROLES, Bulletin, Searcher, post, read, start_context, take_turns
)
from sokoban._search.fess.subsearch cimport SubSearch
from sokoban._search.fess.tree cimport Node

from sokoban._search.fess.roles import roles_for

cdef enum:
    CREW = 4  # The most threads that divide one set of roles.


cdef struct Seat:
    Memory memory
    Bulletin bulletin  # The team's lock guards it.


cdef class Team:
    """What the searches of one level share, so that each can run on a thread of its own.

    They point into one another's memory, so it is all freed together, when the last is dropped.
    """

    cdef Seat* seats
    cdef int size
    cdef int taken
    cdef object lock

    def __cinit__(self, int size):
        self.seats = <Seat*>calloc(size, sizeof(Seat))
        if not self.seats:
            raise MemoryError
        self.size, self.lock = size, allocate_lock()

    def __dealloc__(self):
        cdef int place
        with nogil:
            for place in range(self.size):
                release_all(&self.seats[place].memory)
        free(self.seats)


cdef class FeatureSearch(Search):
    """It never proves a level unsolvable, and gives up on one of `MAX_BOXES` or more.

    Args:
        seed: Another one breaks ties another way, and so gives another solution.
        team: It takes the next seat there, and needs its teammates to be run as well.
        endings: Tiles, of which the player should be able to walk to one at the end.
        allowed: By tile, a mask of the directions that a box may be pushed in from there.
    """

    cdef Searcher searcher
    cdef Team team
    cdef int place
    cdef Bulletin* bulletins  # By teammate: the last that it read.
    cdef list roles
    cdef object endings
    cdef bytes allowed
    cdef size_t openings

    def __init__(self, level, config, seed=0, Team team=None, endings=None, bytes allowed=None):
        cdef Context* context = &self.searcher.context
        team = team or Team(1)
        if allowed is not None and len(allowed) != len(level.tiles):
            raise ValueError("the masks do not fit the board")
        if team.taken == team.size:
            raise ValueError("the team is full")
        self.team, self.place, team.taken = team, team.taken, team.taken + 1
        context.memory, context.tuning = &team.seats[self.place].memory, config["fess"]
        context.random = ((config["seed"] << 20) + seed * team.size + self.place) % 2**32 << 32
        self.attach(level, context.memory, &context.problem, &context.work, &context.tree.count)
        self.solution, self.roles = &self.searcher.solution.pushes, roles_for(level, config)
        self.endings, self.allowed = endings, allowed
        if len(self.roles) > MAX_ROLES:
            raise ValueError(f"there is room for {MAX_ROLES} sub-searches")

    def __dealloc__(self):
        self.memory = NULL  # The team frees it.

    cdef Status start(self) noexcept nogil:
        if self.problem.grid.box_count >= MAX_BOXES:
            return GAVE_UP
        start_context(&self.searcher.context)
        with gil:
            return self.take_roles()

    cdef Status take_roles(self) noexcept:
        cdef int crew = min(<int>CREW, self.team.size - self.place // CREW * CREW), cell, number
        self.bulletins = <Bulletin*>allocate(self.memory, self.team.size * sizeof(Bulletin))
        if self.allowed is not None:
            restrict_pushes(self.problem, self.allowed)
        for cell in range(0 if self.endings is None else self.problem.grid.cell_count):
            if tile_of(&self.problem.grid, cell) not in self.endings:
                toggle(&self.searcher.context.barred_endings, cell)
        for number in range(self.place % CREW, len(self.roles), crew):
            self.searcher.subsearches[number] = <SubSearch*>allocate(self.memory, sizeof(SubSearch))
            if self.searcher.subsearches[number]:
                self.searcher.subsearches[number].role = self.roles[number]
        return RUNNING if self.place % CREW < len(self.roles) else GAVE_UP

    cdef Status advance(self, Work end) noexcept nogil:
        cdef Bulletin bulletin
        cdef int other
        for other in range(self.team.size):
            if other != self.place:
                with gil, self.team.lock:
                    bulletin = self.team.seats[other].bulletin
                read(
                    &self.searcher, &bulletin, &self.bulletins[other],
                    shares_roles=other // CREW == self.place // CREW,
                )
                self.bulletins[other] = bulletin
        cdef Status status = take_turns(&self.searcher, end)
        with gil, self.team.lock:
            post(&self.searcher, &self.team.seats[self.place].bulletin)
        return status

    def opening(self):
        """Return the pushes to the best position of the next sub-search in turn, or else none."""
        cdef Context* context = &self.searcher.context
        self.openings += 1
        cdef const Node* best = self.searcher.bests[self.openings % len(self.roles)]
        if is_over(context) or not best or best.search_dir != FORWARD:
            return ()
        if best.count < self.problem.grid.box_count or not best.parent:
            return ()
        list_opening(&self.searcher.solution, context, best)
        pushes = self.on_tiles(self.solution.items[:self.solution.count * sizeof(Move)])
        self.solution.count = 0
        return pushes
