"""Fresh solutions of a level, from feature searches with one seed after another.

Local search seldom leaves the plan of the solution that it is given. A restart may make only some
pushes: the fewer, the fewer it can waste, but there may be no way left. So several restrictions
share the work, and one that fails gets longer and rarer turns.
"""

from array import array
from random import Random

from sokoban._path import list_pushes
from sokoban._search.fess.search import FeatureSearch
from sokoban._search.optimizing.pool import LONGEST_REWORKED, Pool
from sokoban._search.protocol import Steps
from sokoban._search.scheduler import Scheduler
from sokoban.moves import cost, is_shorter


class _Restriction:
    """Which pushes a search may make, besides the promising ones. See `config.py`."""

    def __init__(self, follows_best: bool, share_of_others: float, avoided: int) -> None:
        self.follows_best, self.share_of_others = follows_best, share_of_others
        self.avoided = avoided
        self.patience = 1.0  # It settles where about half of the searches succeed.
        self.due = 0

    def charge(self, work: int, has_solved: bool) -> None:
        self.due += work if has_solved else 2 * work
        self.patience = max(1, self.patience * (0.7 if has_solved else 1.5))

    def allowed(self, promising: bytes, pool: Pool, random: Random) -> bytes:
        """Return a mask of directions for each tile."""
        of_best = list_pushes(pool.level, pool.best if self.follows_best else "")
        allowed = bytearray(promising)
        for push in range(4 * len(allowed) if self.share_of_others else 0):
            allowed[push // 4] |= (random.random() < self.share_of_others) << push % 4
        for push in of_best:
            allowed[push // 4] |= 1 << push % 4
        # The more often the best solution makes a costly push, the likelier it is to be avoided.
        costly = array("I", (push for push in of_best if not promising[push // 4] >> push % 4 & 1))
        for push in random.sample(costly, min(self.avoided, len(costly))):
            allowed[push // 4] &= ~(1 << push % 4)
        return bytes(allowed)


def restart(scheduler: Scheduler, pool: Pool, promising: bytearray) -> Steps:
    """Give the best solution of each batch a trial, until none has long been of any use.

    Args:
        promising: By tile, a mask of directions. It may gain more as time goes on.
    """
    tuning, random = pool.config["restarts"], Random(pool.config["seed"])
    known, best, last_gain = b"", pool.best, 0
    tried: set[int] = set()  # Lengths. Another solution as long is most likely the same one.
    while scheduler.work - last_gain < tuning["patience"] and len(best) <= LONGEST_REWORKED:
        found, batch_end = "", scheduler.work + tuning["batch"]
        while scheduler.work < batch_end and not is_shorter(found, pool.best, pool.measure):
            if known != promising:  # What failed may now succeed.
                known = bytes(promising)
                restrictions = [_Restriction(*kind) for kind in tuning["restrictions"]]
            restriction = min(restrictions, key=lambda restriction: restriction.due)
            allowed = restriction.allowed(known, pool, random)
            scheduler.work += 300 * len(allowed) + 100 * len(pool.best)
            search = FeatureSearch(pool.level, pool.config, random.getrandbits(20), allowed=allowed)
            ending = yield from scheduler.finish(
                search, restriction.patience * tuning["first_limit"]
            )
            if ending == "memory-limit" and not search.nodes:
                return ending
            restriction.charge(search.work, ending == "solved")
            if ending == "solved":
                pushes = pool.shortened(scheduler, search.pushes(), search.work)
                moves = yield from scheduler.walk(pool.level, pushes)
                is_new = cost(moves, pool.measure)[0] not in tried
                found = moves if is_new and is_shorter(moves, found, pool.measure) else found
            del search  # Its memory is no longer counted.
        tried = tried | {cost(found, pool.measure)[0]} if found else set()
        if found:
            pool.offer(found)
            candidate, poor = pool.candidate(found), 0
            while poor < 2 and candidate.passes < pool.config["vicinity"]["trial_passes"]:
                poor = 0 if (yield from pool.make_pass(scheduler, candidate)) else poor + 1
            pool.keep(candidate)
        if best != pool.best:
            best, last_gain = pool.best, scheduler.work
    return "gave-up"
