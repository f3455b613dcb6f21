"""An entry of `data.join`: its files are read, their matches found among ours, and their columns and prices added."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...core.arrays import Bools, Ints, Names
from ...core.dataset import INEXACT, Dataset, Matches
from ...core.errors import SimulatorError
from ...plugin.registry import Registry
from ..clean.combining import combined
from ..options import FRAME, JoinOptions, is_frame
from ..read.files import DataFile
from ..read.reader import FileReader
from .merging import Merger
from .pairing import Pairing, counted_pairs
from .schedule import Schedule

GOOD_COVERAGE = 0.95
_UNUSED = ("name", "void", "inexact", "ninety", "extra-time")  # notes on a joined source's own names and scores


def joined(ours: Dataset, files: Sequence[DataFile], options: JoinOptions, registry: Registry) -> Dataset:
    name = ", ".join(FRAME if is_frame(entry) else entry for entry in options.files)
    try:
        theirs = _read(files, options, registry)
    except SimulatorError as error:
        raise SimulatorError(f"{error} (This is about the entry of data.join for {name}: set its own keys.)") from error
    pairing = Pairing.of(schedule_of(theirs, theirs.league), schedule_of(ours, ours.country))
    pairing = pairing.without_namesakes(theirs.league, ours)
    match, first = np.unique(pairing.match, return_index=True)
    rows, match = first[match >= 0], match[match >= 0]
    about = {
        "files": name,
        "rows": len(theirs),
        "joined": len(rows),
        "columns": list(theirs.facts),
        "leagues": counted_pairs(theirs.league[rows], ours.league[match]),
        "clubs": pairing.clubs(),
        "seasons": _seasons(ours, match),
    }
    used = np.isin(np.arange(len(theirs)), rows)
    left_out = set(zip(theirs.file[~used], theirs.line[~used].tolist(), strict=True))
    notes = [note for note in theirs.notes if note.kind not in _UNUSED and (note.file, note.line) not in left_out]
    again = dict.fromkeys(np.flatnonzero(pairing.paired & ~used).tolist(), "an earlier row is the same match")
    reasons = pairing.left_out(theirs.league, ours.league) | again
    postponed = ~theirs.played & theirs.played.any() & np.isin(theirs.league, list(set(theirs.league[rows])))
    notes += [theirs.note("unjoined", row, reason) for row, reason in reasons.items() if not postponed[row]]
    ours = replace(ours, notes=(*ours.notes, *notes), joins=(*ours.joins, about))
    return Merger(ours, theirs[rows], match).merged()


def schedule_of(matches: Matches, within: Names, aliases: Mapping[str, str] | None = None) -> Schedule:
    goals = matches.home_goals, matches.away_goals
    return Schedule.of(matches.date, matches.home, matches.away, within, goals, aliases)


def poor_coverage(data: Dataset, used: Bools) -> Iterator[str]:
    """A warning for each source that lacks many matches of the leagues' seasons that are `used`."""
    wanted = set(zip(data.league[used], data.season[used].tolist(), strict=True)) if data.joins else set()
    for join in data.joins:
        seasons = [each for each in join["seasons"] if (each["league"], each["season"]) in wanted]
        if poor := [each for each in seasons if each["joined"] < GOOD_COVERAGE * each["matches"]]:
            found, matches = (sum(each[count] for each in seasons) for count in ("joined", "matches"))
            worst = min(poor, key=lambda each: each["joined"] / each["matches"])
            yield (
                f"{join['files']} is joined to only {found:,} of the {matches:,} matches, and to {worst['joined']} of "
                f"{worst['matches']} in {worst['league']} {worst['season']}. `simulator data` shows the coverage."
            )


def _read(files: Sequence[DataFile], options: JoinOptions, registry: Registry) -> Dataset:
    reader = FileReader(files, options, registry, joining=True)
    if not reader.parts:
        why = f"{reader.skipped[0].file}: {reader.skipped[0].reason}" if reader.skipped else "It has no rows"
        raise SimulatorError(f"No matches were found. {why.rstrip('.')}.")
    reader.check_columns()
    theirs = combined(reader.parts, options.aliases, registry.sources)
    facts = {name: fact for name, fact in theirs.facts.items() if name not in INEXACT.values()}  # our scores count
    return replace(theirs, facts=facts, notes=(*reader.skipped, *theirs.notes))


def _seasons(ours: Dataset, match: Ints) -> list[dict[str, Any]]:
    """A match that is not played counts only if it was joined: most sources list no others."""
    found = np.isin(np.arange(len(ours)), match)
    table = pd.DataFrame(
        {"league": ours.league, "season": ours.season, "matches": ours.played | found, "joined": found}
    )
    return table.groupby(["league", "season"], as_index=False).sum().to_dict("records")  # type: ignore[return-value]
