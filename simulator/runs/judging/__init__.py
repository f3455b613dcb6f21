"""From a log of real bets to a run, and the journal that `predict` keeps."""
