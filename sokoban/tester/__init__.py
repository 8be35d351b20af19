"""Testing someone's own solver as a judge would, and shrinking the input on which it fails."""
