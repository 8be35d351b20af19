"""Each command lists its `OPTIONS`, may `parse` them itself, and has `run` for its exit status."""
