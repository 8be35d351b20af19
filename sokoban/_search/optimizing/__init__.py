"""Better solutions from the ones at hand."""
