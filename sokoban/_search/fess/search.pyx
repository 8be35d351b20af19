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
from sokoban._search.fess.subsearch cimport SubSearch
from sokoban._search.fess.tree cimport Node
from sokoban._search.fess.worker cimport (
    MAX_SUBSEARCHES, Mailbox, Worker, post, read, start_context, take_turns
)

from sokoban._search.fess.settings import subsearch_settings

cdef enum:
    GROUP = 4  # The most threads that divide one set of sub-searches.


cdef struct Slot:
    Memory memory
    Mailbox mailbox  # The lock of `Workers` guards it.


cdef class Workers:
    """What the searches of one level share, so that each can run on a thread of its own.

    They point into one another's memory, so it is all freed together, when the last is dropped.
    """

    cdef Slot* slots
    cdef int size
    cdef int taken
    cdef object lock

    def __cinit__(self, int size):
        self.slots = <Slot*>calloc(size, sizeof(Slot))
        if not self.slots:
            raise MemoryError
        self.size, self.lock = size, allocate_lock()

    def __dealloc__(self):
        cdef int place
        with nogil:
            for place in range(self.size):
                release_all(&self.slots[place].memory)
        free(self.slots)


cdef class FeatureSearch(Search):
    """It never proves a level unsolvable, and gives up on one of `MAX_BOXES` or more.

    Args:
        seed: Another one breaks ties another way, and so gives another solution.
        workers: It takes the next slot there, and needs the other workers to be run as well.
        endings: Tiles, of which the player should be able to walk to one at the end.
        allowed: By tile, a mask of the directions that a box may be pushed in from there.
    """

    cdef Worker worker
    cdef Workers workers
    cdef int place
    cdef Mailbox* mailboxes  # By worker: the last that it read.
    cdef list settings
    cdef object endings
    cdef bytes allowed
    cdef size_t openings

    def __init__(
        self, level, config, seed=0, Workers workers=None, endings=None, bytes allowed=None
    ):
        cdef Context* context = &self.worker.context
        workers = workers or Workers(1)
        if allowed is not None and len(allowed) != len(level.tiles):
            raise ValueError("the masks do not fit the board")
        if workers.taken == workers.size:
            raise ValueError("the workers are complete")
        self.workers, self.place, workers.taken = workers, workers.taken, workers.taken + 1
        context.memory, context.tuning = &workers.slots[self.place].memory, config["fess"]
        context.random = ((config["seed"] << 20) + seed * workers.size + self.place) % 2**32 << 32
        self.attach(level, context.memory, &context.problem, &context.work, &context.tree.count)
        self.solution, self.endings, self.allowed = &self.worker.solution.pushes, endings, allowed
        self.settings = subsearch_settings(level, config)
        if len(self.settings) > MAX_SUBSEARCHES:
            raise ValueError(f"there is room for {MAX_SUBSEARCHES} sub-searches")

    def __dealloc__(self):
        self.memory = NULL  # `Workers` frees it.

    cdef Status start(self) noexcept nogil:
        if self.problem.grid.box_count >= MAX_BOXES:
            return GAVE_UP
        start_context(&self.worker.context)
        with gil:
            return self.take_subsearches()

    cdef Status take_subsearches(self) noexcept:
        cdef int group = min(<int>GROUP, self.workers.size - self.place // GROUP * GROUP)
        cdef int cell, number
        self.mailboxes = <Mailbox*>allocate(self.memory, self.workers.size * sizeof(Mailbox))
        if self.allowed is not None:
            restrict_pushes(self.problem, self.allowed)
        for cell in range(0 if self.endings is None else self.problem.grid.cell_count):
            if tile_of(&self.problem.grid, cell) not in self.endings:
                toggle(&self.worker.context.barred_endings, cell)
        for number in range(self.place % GROUP, len(self.settings), group):
            self.worker.subsearches[number] = <SubSearch*>allocate(self.memory, sizeof(SubSearch))
            if self.worker.subsearches[number]:
                self.worker.subsearches[number].settings = self.settings[number]
        return RUNNING if self.place % GROUP < len(self.settings) else GAVE_UP

    cdef Status advance(self, Work end) noexcept nogil:
        cdef Mailbox mailbox
        cdef int other
        for other in range(self.workers.size):
            if other != self.place:
                with gil, self.workers.lock:
                    mailbox = self.workers.slots[other].mailbox
                read(
                    &self.worker, &mailbox, &self.mailboxes[other],
                    is_same_group=other // GROUP == self.place // GROUP,
                )
                self.mailboxes[other] = mailbox
        cdef Status status = take_turns(&self.worker, end)
        with gil, self.workers.lock:
            post(&self.worker, &self.workers.slots[self.place].mailbox)
        return status

    def opening(self):
        """Return the pushes to the best position of the next sub-search in turn, or else none."""
        cdef Context* context = &self.worker.context
        self.openings += 1
        cdef const Node* best = self.worker.bests[self.openings % len(self.settings)]
        if is_over(context) or not best or best.search_dir != FORWARD:
            return ()
        if best.count < self.problem.grid.box_count or not best.parent:
            return ()
        list_opening(&self.worker.solution, context, best)
        pushes = self.on_tiles(self.solution.items[:self.solution.count * sizeof(Move)])
        self.solution.count = 0
        return pushes
