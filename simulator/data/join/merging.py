"""What a second source adds to the matches. It only fills gaps: where both have a value, the first named counts."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...core.dataset import Dataset, Fact, Note
from ...core.quotes import CLOSE, EARLY, Listing, Quotes

_HOUR = np.timedelta64(1, "h")
_HALF_TIME = ("half_time_home_goals", "half_time_away_goals")


class Merger:
    """Row for row, `theirs` are our matches `rows`."""

    def __init__(self, ours: Dataset, theirs: Dataset, rows: Ints) -> None:
        self._ours, self._theirs, self._rows = ours, theirs, rows
        self._notes: list[Note] = []

    def merged(self) -> Dataset:
        attributes, facts, quotes = self._attributes(), self._facts(), self._quotes()
        return replace(self._ours, **attributes, facts=facts, quotes=quotes, notes=(*self._ours.notes, *self._notes))

    def _note(self, where: Bools, what: str) -> None:
        """One note for all the rows of a kind, at the first of them."""
        if count := int(where.sum()):
            more = f" and in {count - 1:,} more" if count > 1 else ""
            row = where.argmax()
            self._notes.append(self._theirs.note("joined", row, f"in {self._theirs.describe(row)}{more}, {what}"))

    def _attributes(self) -> dict[str, Any]:
        ours, theirs, rows = self._ours, self._theirs, self._rows
        other_score = (
            abs(theirs.home_goals - ours.home_goals[rows]) + abs(theirs.away_goals - ours.away_goals[rows]) > 0
        )
        for row in np.flatnonzero(other_score):
            this, that = (f"{d.home_goals[at]:g}-{d.away_goals[at]:g}" for d, at in ((theirs, row), (ours, rows[row])))
            reason = f"{theirs.describe(row)} is {this} here, and {that} in {ours.place(rows[row])}, which counts"
            self._notes.append(theirs.note("joined", row, reason))
        self._note(theirs.played & np.isnan(ours.home_goals[rows]), "only this source has a score, which is not used")
        half_time = {name: np.where(other_score, np.nan, getattr(theirs, name)) for name in _HALF_TIME}
        columns: dict[str, Any] = self._filled({name: getattr(ours, name) for name in _HALF_TIME}, half_time)
        columns |= {"kickoff": ours.kickoff.copy(), "neutral": ours.neutral.copy()}
        self._note(
            abs(theirs.kickoff - ours.kickoff[rows]) > _HOUR / 4, "the kick-off differs. The first source's counts"
        )
        # A time from another day would let the result out too soon.
        that_day = (theirs.date == ours.date[rows]) | (theirs.kickoff.astype("datetime64[D]") == ours.date[rows])
        taken = np.isnat(ours.kickoff[rows]) & that_day
        columns["kickoff"][rows[taken]] = theirs.kickoff[taken]
        self._note(theirs.neutral & ~ours.neutral[rows], "the ground is neutral, as only this source says")
        columns["neutral"][rows] |= theirs.neutral
        return columns

    def _facts(self) -> dict[str, Fact]:
        facts, groups = dict(self._ours.facts), defaultdict[str, dict[str, Floats]](dict)
        for name, fact in self._theirs.facts.items():
            if name in facts and facts[name].known_before != fact.known_before:
                self._note(~np.isnan(fact.values), f"{name} is left out: only one source has it as known before")
            elif not np.isnan(fact.values).all():
                facts.setdefault(name, fact._replace(values=np.full(len(self._ours), np.nan)))
                groups[re.sub("^(home|away)_", "", name)][name] = fact.values
        for group in groups.values():
            for name, values in self._filled({name: facts[name].values for name in group}, group).items():
                facts[name] = facts[name]._replace(values=values)
        return dict(sorted(facts.items()))

    def _filled(self, ours: dict[str, Floats], theirs: dict[str, Floats]) -> dict[str, Floats]:
        """Columns that go together, such as home and away xG, come from one source in any one match."""
        old, new, names = np.array(list(ours.values())), np.array(list(theirs.values())), " and ".join(ours)
        empty = np.isnan(old[:, self._rows]).all(axis=0)
        differs = (abs(old[:, self._rows] - new) > 0).any(axis=0)
        self._note(differs, f"the sources differ on {names}. The first one counts")
        if not np.isnan(old).all():
            self._note(empty & ~np.isnan(new).all(axis=0), f"this source fills a gap in an earlier one's {names}")
        old[:, self._rows[empty]] = new[:, empty]
        return dict(zip(ours, old, strict=True))

    def _quotes(self) -> dict[Listing, Quotes]:
        """A bookmaker's early quote at a line, its closing one, and its timed ones each come from one source."""
        quotes = dict(self._ours.quotes)
        differs, fills = (defaultdict[str, Bools](lambda: np.zeros(len(self._rows), bool)) for _ in range(2))
        for listing, own in self._theirs.quotes.items():
            own = self._retimed(own)
            new = own.renumbered(self._rows.astype(np.int32))
            if old := quotes.get(listing):
                slots, new_slots = _slots(old), _slots(new)
                order = np.argsort(slots, kind="stable")
                same = order[slots.searchsorted(new_slots, sorter=order).clip(max=len(old) - 1)]
                taken = slots[same] == new_slots
                equal = (old.moment[same] == new.moment) & ~(abs(old.odds[same] - new.odds) > 0).any(axis=1)
                differs[listing.bookmaker][own.match[taken & ~equal]] = True
                fills[listing.bookmaker][own.match[~taken]] = True
                new = Quotes.concatenate([old, new[~taken]])
            if len(new):
                quotes[listing] = new
        for bookmaker in sorted(differs):
            self._note(differs[bookmaker], f"the sources have different prices from {bookmaker}. The first one counts")
            self._note(fills[bookmaker], f"this source adds to an earlier one's prices from {bookmaker}")
        return dict(sorted(quotes.items()))

    def _retimed(self, quotes: Quotes) -> Quotes:
        """Where the kick-offs differ, either may be in the wrong zone. So a quote is known when both say that it is."""
        earlier = (self._ours.kickoff[self._rows] - self._theirs.kickoff) / np.timedelta64(1, "s")
        moment = np.where(quotes.timed, quotes.moment + np.fmin(earlier, 0)[quotes.match], quotes.moment)
        return replace(quotes, moment=moment)[~quotes.timed | (moment > CLOSE)]


def _slots(quotes: Quotes) -> Ints:
    """One number for a quote's match, line, and whether it is early, timed or closing."""
    line = np.rint(np.nan_to_num(quotes.line) * 4).astype(np.int64)
    return np.asarray((quotes.match.astype(np.int64) * 2**16 + line) * 3 + quotes.timed + 2 * (quotes.moment == EARLY))
