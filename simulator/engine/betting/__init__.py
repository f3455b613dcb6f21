"""Strategies at work: offers, stakes, limits and the ledger."""
