"""The tables of all files as one dataset: prices, names, duplicates, seasons and awarded matches."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...core.dataset import AWARDED, Dataset, Matches
from ...core.plugin_errors import call_plugin
from ...plugin.sources import Source
from .checks import check_matches
from .duplicates import each_match_once
from .extra_time import after_ninety_minutes
from .prices import screened
from .seasons import continued_seasons, fill_seasons
from .teams import look_alikes, respelt
from .timing import counted_from_kickoff, with_last_kickoff


def combined(
    parts: list[Dataset],
    aliases: Mapping[str, str],
    sources: Mapping[str, Source],
    history: Dataset | None = None,
    checked: bool = True,
) -> Dataset:
    """`history`, if given, settles how names are spelt and which season it is. `parts` is emptied, to save memory.

    A file that is only being saved need not be `checked`: the user could not mend one that was refused.
    """
    matches = Dataset.concatenate(parts)
    parts.clear()
    matches = each_match_once(with_last_kickoff(respelt(matches, aliases, history)))
    matches = after_ninety_minutes(screened(counted_from_kickoff(matches)))
    if history is None:
        season = fill_seasons(matches.date, matches.league, matches.home, matches.away, matches.season)
    else:
        season = continued_seasons(history, matches)
    matches = _with_awarded(replace(matches, season=season), sources)
    respellings = (matches.note("name", row, advice) for row, advice in look_alikes(matches))
    notes = {*matches.notes, *respellings, *(check_matches(matches) if checked else ())}
    return replace(matches, notes=tuple(sorted(notes, key=lambda note: (note.file, note.line, note))))


def _with_awarded(matches: Dataset, sources: Mapping[str, Source]) -> Dataset:
    status, notes = matches.status.copy(), []
    for name in sorted(set(matches.source)):
        rows = np.flatnonzero(matches.source == name)
        own = Matches(**matches.columns(rows))
        awarded, remarks = call_plugin(f"The source '{name}'", None, sources[name].awarded, own)
        status[rows[awarded]] = AWARDED
        notes += [own.note("awarded" if awarded[row] else "value", row, remark) for row, remark in remarks.items()]
    return replace(matches, status=status, notes=(*matches.notes, *notes))
