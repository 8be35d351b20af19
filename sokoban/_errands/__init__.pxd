# The parts of `_delivery.pyx`, which takes each box to a target in one macro move.
