# The parts of `_scramble.pyx`, which makes solvable levels.
