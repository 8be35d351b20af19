# Rules that prune positions or moves without losing a solution.
