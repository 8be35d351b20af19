"""A lower bound on pushes, from a relaxed game in which a box on a target may leave."""
