# Post-processing of a solution for fewer moves. It is compiled into `_core.pyx`.
