"""The replay loop and what takes part in it."""
