"""A greedy solver that takes each box to a target in one macro move, for large, easy levels."""
