# The one measure of effort. Searches count it instead of reading a clock, so that a run repeats.
#
# A unit is about a nanosecond of one core of an AMD EPYC server with gcc -O3. Each step adds an
# estimate of its time there. `pytest benchmarks/test_work.py` prints the nanoseconds that a unit
# takes in each search: keep those within a factor of two or three of one another.

from libc.stdint cimport int64_t

ctypedef int64_t Work
