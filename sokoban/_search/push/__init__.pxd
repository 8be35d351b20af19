# The parts of `_core.pyx`: bidirectional best-first search over single pushes.
