"""JSON and CSV, in which a level is a record with named fields."""
