# The parts of `_table.pyx`, the exact distance of every position in a room.
