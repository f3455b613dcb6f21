"""From a scenario to a run folder: orchestration, the cache and sweeps."""
