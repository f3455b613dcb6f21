"""The types that every layer and every plugin shares."""
