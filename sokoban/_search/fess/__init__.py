"""Feature-space search (FESS), for levels with many boxes."""
