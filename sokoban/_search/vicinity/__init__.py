"""Vicinity search: a beam search for a better solution near a known one."""
