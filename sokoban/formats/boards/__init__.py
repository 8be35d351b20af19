"""The tiles of one board, whichever format holds it."""
