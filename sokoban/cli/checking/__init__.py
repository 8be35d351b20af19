"""The parts of `sokoban check`: reading answers, judging them, and serving a contest."""
