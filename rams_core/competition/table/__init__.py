"""A season's tables: who is in them, what is owed, tallies, tie-break steps and places."""
