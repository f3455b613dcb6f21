"""Bundled scenarios, run by bare name."""
