"""Which leagues are rated together."""

import numpy as np

from simulator import Ints, Results

from ..features.sides import clubs_of


def linked_leagues(results: Results) -> dict[int, int]:
    """For each league, the first of those it is linked to by teams that play in both within a season."""
    leagues = results.league_id
    if not np.count_nonzero(leagues != leagues[0]):
        return {int(leagues[0]): int(leagues[0])}
    count = int(leagues.max()) + 1
    entries: Ints = np.unique((clubs_of(results) * 10_000 + results.season) * count + leagues)
    entrant, league = np.divmod(entries, count)
    twice = np.flatnonzero(entrant[1:] == entrant[:-1])
    first = np.arange(count)
    for one, other in set(zip(league[twice].tolist(), league[twice + 1].tolist(), strict=True)):
        first[first == max(first[one], first[other])] = min(first[one], first[other])
    return {each: int(first[each]) for each in np.unique(league).tolist()}
