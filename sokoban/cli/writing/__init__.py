"""What commands write, and how it reaches a file or a terminal safely."""
