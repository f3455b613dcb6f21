"""Feature sets: team state, and what is read from it."""
