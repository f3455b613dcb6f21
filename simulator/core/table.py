"""A file's cells as text, as a source plugin is given them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Ints, Names, Rows, starts_of_runs
from .dataset import Note
from .errors import SimulatorError, suggest

_SPELLINGS = {
    "date": "date matchdate gamedate eventdate datetime kickoff kickoffutc commencetime utcdate datum fecha data",
    "kickoff": "kickoff kickoffutc kickofftime commencetime starttime time",
    "league": "div league division competition leaguename",
    "country": "country",
    "season": "season",
    "home": "hometeam home teamhome hometeamname homename team1 ht homeid",
    "away": "awayteam away teamaway awayteamname awayname visitor team2 at awayid",
    "match": "match game fixture event teams",
    "neutral": "neutral neutralvenue neutralground",
    "status": "status matchstatus finished isfinished completed iscompleted isplayed isresult",
    "home_goals": "fthg hg homegoals homegoal goalshome homescore scorehome hometeamgoals hometeamscore score1 fthome",
    "away_goals": "ftag ag awaygoals awaygoal goalsaway awayscore scoreaway awayteamgoals awayteamscore score2 ftaway",
    "score": "score ft finalscore fulltime ftscore result",
    "result": "ftr res",
    "half_time_home_goals": "hthg hthome",
    "half_time_away_goals": "htag htaway",
}
_QUOTE_SPELLINGS = {
    "bookmaker": "bookmaker bookmakername bookie sportsbook book",
    "quoted_at": "quotedat snapshot snapshottime fetchedat capturedat scrapedat timestamp lastupdate",
    "market": "market marketname",
    "selection": "selection outcome runner runnername",
    "line": "line point handicap",
    "side": "side",
    "period": "period",
    "in_play": "isinplay live islive",
}
_STAT_SPELLINGS = {
    "home_shots": "hs",
    "away_shots": "as",
    "home_shots_on_target": "hst",
    "away_shots_on_target": "ast",
    "home_corners": "hc",
    "away_corners": "ac",
    "home_xg": "hxg xghome xghomeft",
    "away_xg": "axg xgaway xgawayft",
    "home_extra_time_goals": "",
    "away_extra_time_goals": "",
}
STATS = tuple(_STAT_SPELLINGS)
QUOTE_FACTS = tuple(_QUOTE_SPELLINGS)  # what tells a match's rows apart, where it has several


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    """A heading without case, spacing or punctuation. Pasted files leave byte-order marks in theirs."""
    return re.sub(r"ï»¿|[^\w<>.]|_|(?<!\d)\.|\.(?!\d)", "", re.sub(r"(?<=\d),(?=\d)", ".", heading)).casefold()


# What a table of matches can say, and the keys of the headings that usually say it, the likeliest first.
FACTS = {
    fact: (*keys.split(), heading_key(fact)) for fact, keys in (_SPELLINGS | _QUOTE_SPELLINGS | _STAT_SPELLINGS).items()
}


class Header:
    """A row of headings. `mapping` is the user's heading for each fact that has an unusual one."""

    def __init__(self, headings: Iterable[str], mapping: Mapping[str, str] | None = None) -> None:
        self.headings = [heading.strip() for heading in headings]
        self.keys = list(map(heading_key, self.headings))
        self.mapping = mapping or {}

    def has(self, *headings: str) -> bool:
        """Whether all of these are there, whatever their case, spacing and punctuation."""
        return all(heading_key(heading) in self.keys for heading in headings)

    def lacking(self, *facts: str) -> list[str]:
        """Those of the facts that are not there under any usual or mapped heading."""
        return [fact for fact in facts if not any(map(self.has, [self.mapping.get(fact, fact), *FACTS.get(fact, ())]))]

    def lacking_for_matches(self) -> list[str]:
        """Which of a date and two teams are not there. One column may hold both teams."""
        return self.lacking("date", "home", "away") if self.lacking("match") else self.lacking("date")


class Column:
    """A text for each row. Millions of cells may share a few texts, so each is kept, and parsed, only once.

    Args:
        texts: The cells, or with `codes` the texts that they share.
        codes: Each cell's position among the texts.
    """

    def __init__(self, heading: str, texts: Iterable[str], codes: Ints | None = None) -> None:
        import pandas as pd

        texts = texts if isinstance(texts, np.ndarray) else np.array(list(texts), object)
        self.heading = heading
        coded: tuple[Ints, Names] = pd.factorize(texts) if codes is None else (codes, texts)
        self.codes, self.texts = coded

    def __iter__(self) -> Iterator[str]:
        return iter(self.cells)

    def __getitem__(self, row: int | np.integer[Any]) -> str:
        return str(self.texts[self.codes[row]])

    @property
    def cells(self) -> Names:
        """The text of each row."""
        return self.texts[self.codes]

    @cached_property
    def used(self) -> Ints:
        """The positions of the texts that some cell has."""
        seen = np.zeros(len(self.texts), bool)
        seen[self.codes] = True
        return seen.nonzero()[0]

    def only(self, rows: Rows) -> "Column":
        """The column of some `rows`."""
        return Column(self.heading, self.texts, self.codes[rows])

    def blanked(self, rows: Bools) -> "Column":
        """With the cells of some rows emptied."""
        return Column(self.heading, np.append(self.texts, ""), np.where(rows, np.int32(len(self.texts)), self.codes))

    def map(self, change: Callable[..., object], *others: "Column") -> "Column":
        """With each cell changed, to text or to something that is written as text.

        `change` is given the cell, and then the same row's cell of each of the `others`.
        """
        if others:
            codes, first = grouped(self.codes, *(other.codes for other in others))
            rows = zip(*(column.only(first) for column in (self, *others)), strict=True)
        else:
            codes, rows = self.used.searchsorted(np.arange(len(self.texts)))[self.codes], zip(self.texts[self.used])
        changed = Column("", [str(change(*cells)) for cells in rows])
        return Column(self.heading, changed.texts, changed.codes.astype(np.min_scalar_type(len(changed.texts)))[codes])

    def parse(self, parser: Callable[[str], object], dtype: Any = float) -> NDArray[Any]:
        """An array of what the parser gives for each cell."""
        answers = np.empty(len(self.texts), dtype)
        answers[self.used] = np.fromiter(map(parser, self.texts[self.used]), dtype, len(self.used))
        return answers[self.codes]


def grouped(*keys: NDArray[Any]) -> tuple[Ints, Ints]:
    """The group of each row, of those that agree in every one of the keys, and the first row of each group."""
    import pandas as pd

    key, size = np.zeros(len(keys[0]), np.int64), 1
    for each in keys:
        if each.dtype.kind not in "iu" or each.min(initial=0) < 0:
            each = pd.factorize(each, use_na_sentinel=False)[0]
        if (count := int(each.max(initial=0)) + 1) > 1:
            if size * count > 2**62:
                key, size = pd.factorize(key)[0], len(key)
            key *= count
            key += each
            size *= count
    group = pd.factorize(key)[0].astype(np.int32)
    return group, starts_of_runs(np.maximum.accumulate(group)).nonzero()[0]


@dataclass
class Table:
    """Rows of text under a header.

    Attributes:
        title: What the file or worksheet is called.
        lines: Each row's line in the file.
        notes: What was set aside while it was read.
    """

    file: str
    title: str
    header: Header
    header_line: int
    columns: list[Column]
    lines: Ints
    notes: list[Note] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def only(self, rows: Rows) -> "Table":
        """The table of some `rows`."""
        return replace(self, columns=[column.only(rows) for column in self.columns], lines=self.lines[rows])

    def filled(self, text: str = "", heading: str = "") -> Column:
        """A column with this text in every row."""
        return Column(heading, [text], np.zeros(len(self), np.int8))

    def __getitem__(self, heading: str) -> Column:
        """The column with this heading, whatever its case, spacing and punctuation."""
        if not self.header.has(heading):
            raise SimulatorError(f"{self.file} has no column '{heading}'. {suggest(heading, self.header.headings)}")
        first, *others = (self.columns[at] for at, key in enumerate(self.header.keys) if key == heading_key(heading))
        if any((other.cells != first.cells).any() for other in others):
            raise SimulatorError(
                f"{self.file}, line {self.header_line}: two different columns are called '{first.heading}'. "
                f"Rename or delete one, or map them in data.columns as {first.heading}.0 and {first.heading}.1."
            )
        return first

    def find(self, *headings: str) -> Column | None:
        """The column with the first of these headings that is there."""
        return next((self[heading] for heading in headings if self.header.has(heading)), None)

    def place(self, row: int | np.integer[Any]) -> str:
        """The file and line of a `row`."""
        return f"{self.file}, line {self.lines[row]}"

    def note(self, kind: str, row: int | np.integer[Any] | None, reason: str) -> None:
        """Without a row, the note is about the header."""
        self.notes.append(Note(kind, self.file, self.header_line if row is None else int(self.lines[row]), reason))
