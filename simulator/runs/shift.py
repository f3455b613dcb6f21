"""One replay of some models over some leagues: the piece of work that a worker is given."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..core.arrays import Bools
from ..core.forecasting import Forecaster
from ..engine.history import History
from ..engine.models import LiveModel
from ..engine.replay import replay
from ..engine.streams import Stream
from ..engine.team_state import TeamState, Wanted
from ..engine.timeline import Timeline
from .features import inputs, united
from .options import Progress, quietly


@dataclass(frozen=True)
class Casting:
    """A model, with everything that its forecasts depend on besides the matches."""

    model: Forecaster
    wanted: list[Wanted]
    grids: bool


@dataclass(frozen=True)
class Shift:
    models: Mapping[str, Casting]
    scope: Bools

    def work(self, timeline: Timeline, progress: Progress = quietly) -> dict[str, Stream]:
        streams = {name: Stream.empty(len(timeline), each.grids) for name, each in self.models.items()}
        needed = timeline.matchdays[: timeline.matchday[self.scope][-1] + 1]
        matchdays = progress(needed, f"Forecasting: {', '.join(self.models)}", len(needed))
        teams = TeamState(united(wanted for each in self.models.values() for wanted in each.wanted))
        history = History(timeline, len(teams.columns))
        voices = {
            name: LiveModel(name, each.model, inputs(each.wanted, teams), history, streams[name])
            for name, each in self.models.items()
        }
        replay(matchdays, history, self.scope, voices, teams)
        return streams
