"""Retrograde analysis: the exact distance of every position of a small level."""
