# Abstraction refinement for small levels: a heuristic, and proofs of unsolvability.
