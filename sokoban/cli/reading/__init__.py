"""How commands take their levels from files, folders and pipes."""
