"""Searches that take a level apart."""
