"""Scenario files: reading, checking, and varying them."""
