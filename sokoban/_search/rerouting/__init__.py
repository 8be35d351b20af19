"""Rerouting: a better solution by giving one box at a time its cheapest route."""
