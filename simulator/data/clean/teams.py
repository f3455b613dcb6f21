"""One name for each team, and a warning where one club seems to have two."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

import numpy as np

from ...core.arrays import Names, numbered
from ...core.dataset import Dataset
from ...core.errors import SimulatorError
from ...core.table import Column

_MARKS = str.maketrans({"’": "'", "‘": "'", "`": "'"})
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\xad\u200b\u200e\u200f\ufeff]")


@lru_cache(maxsize=2**16)
def tidy(text: str) -> str:
    """Without stray spaces or invisible marks."""
    return " ".join(unicodedata.normalize("NFKC", _UNSEEN.sub("", text.replace("´", "'"))).split())


def name_key(name: str) -> str:
    """What stays the same when a name is typed in another case, or with another apostrophe or spacing."""
    return tidy(name.translate(_MARKS)).casefold()


def spellings(names: Iterable[str], aliases: Mapping[str, str], settled: Iterable[str] = ()) -> dict[str, str]:
    """The one spelling of each name: its alias, else as in `settled`, else the commonest."""
    counts = Counter(names)
    ranked = sorted(counts, key=lambda name: (-counts[name], name.islower(), name.isupper(), name), reverse=True)
    chosen = {name_key(name): name for name in (*ranked, *map(str.strip, aliases.values()), *settled)}
    renamed = {name_key(old): name_key(new) for old, new in aliases.items()}
    for old, new in aliases.items():
        if renamed.get(name_key(new), name_key(new)) != name_key(new):
            raise SimulatorError(
                f"data.aliases turns '{old}' into '{new}', which has an alias too. Give the final name."
            )
    return {name: chosen[renamed.get(name_key(name), name_key(name))] for name in counts}


def respell(names: Names, spelling: Mapping[str, str]) -> Names:
    return Column("", names).parse(spelling.__getitem__, object)


def respelt(rows: Dataset, aliases: Mapping[str, str], history: Dataset | None) -> Dataset:
    """With one spelling of each club, league and country: that of the `history`, if it has one."""
    changes: dict[str, Any] = {}
    for columns, renamed in ((("home", "away"), aliases), (("league",), {}), (("country",), {})):
        settled = {name for column in columns for name in getattr(history, column, ())}
        spelling = spellings(
            np.concatenate([getattr(rows, each) for each in columns]).tolist(), renamed, sorted(settled)
        )
        changes |= {column: respell(getattr(rows, column), spelling) for column in columns}
    pairs = set(zip(changes["league"], changes["country"], strict=True))
    if history is not None:
        pairs |= set(zip(history.league, history.country, strict=True))
    countries: dict[str, str] = {}
    for league, country in sorted(pairs, reverse=True):
        if countries.setdefault(league, country) != country and country:
            raise SimulatorError(f"The league '{league}' is in both {country} and {countries[league]}. Rename one.")
    changes["country"] = respell(changes["league"], countries)
    rows = replace(rows, **changes)
    if (rows.home == rows.away).any():
        row = (rows.home == rows.away).argmax()
        raise SimulatorError(f"{rows.place(row)}: {rows.home[row]} plays itself. Mend the row or data.aliases.")
    return rows


def look_alikes(matches: Dataset) -> Iterator[tuple[int, str]]:
    """The first row of each name that may be another's respelling, and the advice. Nothing is merged by guess."""
    names, teams = numbered(np.concatenate([matches.home, matches.away]))
    order = np.argsort(teams, kind="stable")
    played = np.split(order % max(len(matches), 1), np.flatnonzero(np.diff(teams[order])) + 1)
    rows = dict(zip(names, played, strict=False))
    groups = defaultdict(list)
    for name in sorted(names, key=lambda name: len(rows[name])):
        groups[matches.country[rows[name][0]], _letters(name)[:2]].append(name)
    for group in groups.values():
        for at, rare in enumerate(group[:200]):
            # The commonest first. Two names that play within a day of each other are two clubs.
            for common in group[:at:-1][:200]:
                days = matches.date[rows[rare], None] + np.arange(-1, 2), matches.date[rows[common]]
                if _alike(rare, common, len(rows[rare])) and not np.isin(*days).any():
                    advice = f"'{rare}' may be '{common}'. If so, add `{rare}: {common}` to data.aliases"
                    yield int(rows[rare].min()), advice
                    break


def _letters(name: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", name).casefold() if letter.isalnum())


def _alike(rare: str, common: str, appearances: int) -> bool:
    one, other = _letters(rare), _letters(common)
    if one.startswith(other) or other.startswith(one):
        return appearances < 10 or one == other
    matcher = SequenceMatcher(None, one, other)
    return matcher.quick_ratio() >= 0.85 and matcher.ratio() >= 0.85
