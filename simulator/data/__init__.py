"""Matches and prices: read from users' files, or generated."""
