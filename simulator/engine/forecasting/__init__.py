"""Feature sets, models and committees at work."""
