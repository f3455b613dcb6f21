"""The loop. Forecasting, betting, predicting and auditing are all this, with different things taking part."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..core.arrays import Bools
from ..core.forecast import Opinion
from ..core.threads import one_thread
from .announcer import Announcer, Silence
from .book import Book
from .history import History
from .streams import Voice
from .team_state import TeamState

NOBODY, NO_FEATURES = Silence(), TeamState()


@one_thread()
def replay(
    matchdays: Iterable[slice],
    history: History,
    scope: Bools,
    voices: Mapping[str, Voice],
    teams: TeamState = NO_FEATURES,
    books: Sequence[Book] = (),
    announce: Announcer = NOBODY,
) -> None:
    """Play the matchdays in order. Every match moves team state; those in `scope` are also forecast and bet on."""
    for matchday in matchdays:
        for decision in history.decisions(matchday):
            fixtures = history.open(decision)
            if teams.columns:
                history.note_features(fixtures, teams.read(fixtures))
            announce.opened(fixtures)

            ours = scope[decision]
            if count := np.count_nonzero(ours):
                fixtures = fixtures if count == len(ours) else fixtures[ours]
                opinions: dict[str, Opinion] = {}
                for name, voice in voices.items():
                    opinions[name] = voice.forecast(fixtures, opinions)
                announce.forecast(fixtures, opinions)
                for book in books:
                    book.place(fixtures, opinions)
                announce.placed(fixtures)

        results = history.reveal(matchday)
        announce.revealed(results)
        if np.count_nonzero(scope[matchday]):
            for book in books:
                book.settle(results)
            announce.settled(results)
        teams.update(results)
        announce.closed(results)
