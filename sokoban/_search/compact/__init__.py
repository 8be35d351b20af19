"""Breadth-first search of a judge-size level, in the least memory for each position."""
