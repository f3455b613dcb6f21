"""A table of real bets, as people keep it."""
