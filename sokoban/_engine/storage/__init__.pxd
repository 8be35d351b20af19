# Counted memory, and the containers that are built on it.
