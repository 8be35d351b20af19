"""The search algorithms, a folder each."""
