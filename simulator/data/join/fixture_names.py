"""The history's name for each club of a fixture list. A match that is still to come has no schedule to go by."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ...core.arrays import Floats
from ...core.dataset import Dataset, Note
from ...core.errors import nearest
from ..clean.teams import name_key
from .pairing import Pairing
from .spelling import OTHER_SIDE, likeness

LEAST_LIKENESS, CLEAR_LEAD = 0.3, 1.5  # among the few clubs that a name can be
MISSPELT = 0.6  # the likeness at which a newcomer is more likely an old club


def paired_names(pairing: Pairing, history: Dataset, aliases: Mapping[str, str]) -> dict[str, str]:
    """Aliases from the list's own played matches, and from the sources that are joined to the history."""
    known = set(map(name_key, {*history.home, *history.away, *aliases}))
    pairs = [pair for join in history.joins for pair in join["clubs"]]
    pairs = [pair for each in (pairs, pairing.clubs()) for pair in sorted(each, key=lambda pair: pair["matches"])]
    return {pair["theirs"]: pair["ours"] for pair in pairs if name_key(pair["theirs"]) not in known}


def with_known_clubs(fixtures: Dataset, history: Dataset, stated: bool, aliases: Mapping[str, str]) -> Dataset:
    """Without the fixtures of a name that may be a misspelling, unless it is clear whose.

    Args:
        stated: Whether the list itself names its leagues, so that it holds no club from outside them.
        aliases: A name that is one of their values is taken as it stands.
    """
    home, away, kept, notes = fixtures.home.copy(), fixtures.away.copy(), np.ones(len(fixtures), bool), list[Note]()
    for league, season in sorted(set(zip(fixtures.league, fixtures.season, strict=True))):
        own = (fixtures.league == league) & (fixtures.season == season)
        for name, club, certain in _unknown_names(fixtures[own], history, stated, set(aliases.values())):
            rows = own & ((fixtures.home == name) | (fixtures.away == name))
            if certain:
                home[rows & (home == name)], away[rows & (away == name)] = club, club
                reason = f"'{name}' is read as {club}, which the list does not name otherwise"
            else:
                kept &= ~rows
                reason = (
                    f"'{name}' is no club of {league}, so its match is left out. If it is {club}, add "
                    f"`{name}: {club}` to data.aliases; if it is a new club, add `{name}: {name}`"
                )
            notes.append(fixtures.note("name", rows.argmax(), reason))
    return replace(fixtures, home=home, away=away, notes=(*fixtures.notes, *notes))[kept].in_order()


def _unknown_names(
    fixtures: Dataset, history: Dataset, stated: bool, confirmed: set[str]
) -> Iterator[tuple[str, str, bool]]:
    """Each name that is not a newcomer's, with the likeliest club and whether that is certain."""
    listed = Counter([*fixtures.home, *fixtures.away])
    local = history.country == fixtures.country[0]
    names = sorted(listed.keys() - {*history.home[local], *history.away[local], *confirmed})
    past = (history.league == fixtures.league[0]) & (history.date < fixtures.date[0])
    if not names or not past.any():
        return
    latest = past & (history.season == history.season[past][-1])
    clubs = {*history.home[latest], *history.away[latest]}
    # After two rounds a season has no more newcomers.
    closed = history.season[latest][0] == fixtures.season[0] and latest.sum() >= len(clubs)
    free = sorted(clubs - listed.keys())
    alike, whole_round = likeness(names, free), len(names) == len(free)
    found = _clear_pairs(alike, whole_round) if closed and (stated or whole_round) else {}
    for at, name in enumerate(names):
        if at in found:
            yield name, free[found[at]], True
        elif free and (closed or alike[at].max() >= MISSPELT):
            yield name, free[alike[at].argmax()], False
        elif closed:
            yield name, nearest(name, clubs, cutoff=0)[0], False


def _clear_pairs(alike: Floats, whole_round: bool) -> dict[int, int]:
    """The best pair first, if it leads all its rivals. In a whole round, the last name is the last club."""
    names, clubs, found = list(range(alike.shape[0])), list(range(alike.shape[1])), {}
    for name, club in sorted(np.ndindex(alike.shape), key=lambda pair: -alike[pair]):
        if name in names and club in clubs and alike[name, club] != OTHER_SIDE:
            rivals = [*alike[name, [c for c in clubs if c != club]], *alike[[n for n in names if n != name], club]]
            if alike[name, club] >= max(LEAST_LIKENESS, CLEAR_LEAD * max(rivals, default=0)) or (
                whole_round and not rivals
            ):
                found[name] = club
                names.remove(name)
                clubs.remove(club)
    return found
