"""Built-in models, feature sets, rankers and fusion rules."""
