"""Running a table of forecasts: its rows are paired with the matches once, and then looked up."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...core.dataset import Note
from ...core.errors import SimulatorError
from ...core.forecasts import CheckedForecast, Forecast
from ...core.matches import Fixtures
from ...core.plugin_errors import call_plugin
from ...data.join.pairing import Pairing
from ...data.join.schedule import Schedule
from ...plugin.forecasters import ForecastTable
from ..timeline import Timeline
from .checking import checked
from .recording import RecordedForecasts

LEFT_OUT = "rows_left_out"  # among the explanations


class TableRunner:
    """Scores play no part in the pairing: which matches are forecast must not depend on how they ended."""

    def __init__(self, name: str, plugin: ForecastTable, timeline: Timeline, recorded: RecordedForecasts) -> None:
        self._who, self._recorded = f"Model '{name}' ({plugin.type})", recorded
        table, known = call_plugin(self._who, None, call_plugin(self._who, None, plugin.fresh).table), timeline.before
        pairing = Pairing.of(
            Schedule.of(table["date"], table["home"], table["away"], table.get("league"), aliases=plugin.aliases),
            Schedule.of(known["date"], known["home"], known["away"]),
        )
        rows = np.flatnonzero(pairing.paired)
        match, said = pairing.match[rows], table["probabilities"][rows]
        self._probabilities = np.full((len(timeline), 3), np.nan)
        self._probabilities[match[::-1]] = said[::-1]
        if (differs := (self._probabilities[match] != said).any(axis=1)).any():
            first, *_, other = rows[match == match[differs][0]]
            raise SimulatorError(
                f"{self._who}: {table['file'][other]}, line {table['line'][other]}: "
                f"line {table['line'][first]} has another forecast for this match. Keep one."
            )
        left_out = pairing.left_out(table.get("league", table["file"]), known["league"])
        self._facts: dict[str, Any] = {
            "settings": {"rows": len(pairing.match), "rows found in the data": len(rows)},
            "rules": [f"{p['theirs']} is {p['ours']}." for p in pairing.clubs() if p["theirs"] != p["ours"]],
            LEFT_OUT: [Note("unjoined", table["file"][row], table["line"][row], why) for row, why in left_out.items()],
        }

    def learn(self, fixtures: Fixtures) -> None:
        self._recorded.explain(fixtures, None, int(fixtures.season.max()), self._facts)
        self._facts = {}

    def forecast(self, fixtures: Fixtures, others: Mapping[str, CheckedForecast]) -> CheckedForecast:
        said = self._probabilities[fixtures.id]
        forecast = checked(self._who, Forecast(said, abstain=np.isnan(said[:, 0])), fixtures, grids=False)
        self._recorded.record(fixtures.id, forecast)
        return self._recorded.all_matches[fixtures.id]
