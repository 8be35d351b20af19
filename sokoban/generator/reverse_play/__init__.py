"""Solvable levels by reverse play: boxes are pulled away from their targets."""
