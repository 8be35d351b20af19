"""XSB, .sok and their dialects: boards among lines of prose."""
