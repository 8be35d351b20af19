"""Which searches run on a level, and the scheduler that shares time and memory among them."""
