"""The fewest moves of a small level, by breadth-first search on bitboards of the player."""
