# The level as cells and bitboards, and a position as a list of boxes.
