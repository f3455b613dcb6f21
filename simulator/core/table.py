"""A file's cells as text, as a source plugin is given them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints, Names
from .dataset import Note
from .errors import SimulatorError, suggest

_SPELLINGS = {
    "date": "date matchdate gamedate datetime kickoff utcdate datum fecha data",
    "kickoff": "time",
    "league": "div league division competition",
    "country": "country",
    "season": "season",
    "home": "hometeam home teamhome hometeamname homename team1 ht",
    "away": "awayteam away teamaway awayteamname awayname visitor team2 at",
    "home_goals": "fthg hg homegoals homegoal goalshome homescore scorehome hometeamgoals hometeamscore score1",
    "away_goals": "ftag ag awaygoals awaygoal goalsaway awayscore scoreaway awayteamgoals awayteamscore score2",
    "score": "score ft finalscore fulltime ftscore result",
    "result": "ftr res",
    "half_time_home_goals": "hthg",
    "half_time_away_goals": "htag",
}
_STAT_SPELLINGS = {
    "home_shots": "hs",
    "away_shots": "as",
    "home_shots_on_target": "hst",
    "away_shots_on_target": "ast",
    "home_corners": "hc",
    "away_corners": "ac",
    "home_xg": "hxg xghome",
    "away_xg": "axg xgaway",
}
STATS = tuple(_STAT_SPELLINGS)


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    """A heading without case, spacing or punctuation. Pasted files leave byte-order marks in theirs."""
    return re.sub(r"ï»¿|[^\w<>.]|_|(?<!\d)\.|\.(?!\d)", "", re.sub(r"(?<=\d),(?=\d)", ".", heading)).casefold()


# What a table of matches can say, and the keys of the headings that usually say it, the likeliest first.
FACTS = {fact: (*keys.split(), heading_key(fact)) for fact, keys in (_SPELLINGS | _STAT_SPELLINGS).items()}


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


@dataclass(frozen=True, eq=False)
class Column:
    heading: str
    cells: Names

    def __iter__(self) -> Iterator[str]:
        return iter(self.cells)

    def map(self, change: Callable[[str], object]) -> "Column":
        """With each cell changed, to text or to something that is written as text."""
        return Column(self.heading, self.parse(lambda cell: str(change(cell)), object))

    def parse(self, parser: Callable[[str], object], dtype: Any = float) -> NDArray[Any]:
        """Thousands of cells share a few hundred texts, each of which is parsed once."""
        answers = {cell: parser(cell) for cell in set(self.cells)}
        return np.fromiter(map(answers.__getitem__, self.cells), dtype, len(self.cells))


@dataclass
class Table:
    """Rows of text under a header.

    Attributes:
        title: What the file or worksheet is called.
        cells: [row, column]
        lines: Each row's line in the file.
        notes: What was set aside while it was read.
    """

    file: str
    title: str
    header: Header
    header_line: int
    cells: Names
    lines: Ints
    notes: list[Note] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def columns(self) -> list[Column]:
        return [Column(heading, self.cells[:, at]) for at, heading in enumerate(self.header.headings)]

    def __getitem__(self, heading: str) -> Column:
        """The column with this heading, whatever its case, spacing and punctuation."""
        if not self.header.has(heading):
            raise SimulatorError(f"{self.file} has no column '{heading}'. {suggest(heading, self.header.headings)}")
        first, *others = (self.columns[at] for at, key in enumerate(self.header.keys) if key == heading_key(heading))
        if any((other.cells != first.cells).any() for other in others):
            raise SimulatorError(
                f"{self.file}, line {self.header_line}: two different columns are called '{first.heading}'. "
                "Rename or delete one."
            )
        return first

    def find(self, *headings: str) -> Column | None:
        """The column with the first of these headings that is there."""
        return next((self[heading] for heading in headings if self.header.has(heading)), None)

    def place(self, row: int | np.integer[Any]) -> str:
        return f"{self.file}, line {self.lines[row]}"

    def note(self, kind: str, row: int | np.integer[Any] | None, reason: str) -> None:
        """Without a row, the note is about the header."""
        self.notes.append(Note(kind, self.file, self.header_line if row is None else int(self.lines[row]), reason))
