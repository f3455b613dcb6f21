"""What a replay amounts to: figures, intervals and verdicts."""
