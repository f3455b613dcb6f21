"""What the templates show of a run."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import yaml

from ..analysis.pairs import forecaster_pairs, strategy_pairs
from ..analysis.ruin import Risk
from ..analysis.run import Run
from ..analysis.splits import limited, splits
from ..analysis.strategies import ranked
from ..data.coverage import set_aside
from . import forecast_charts, money_charts
from .explanations import Explanation, explanation
from .heat_maps import heat_maps
from .plots import Chart
from .spotlight import MOST, Pen, spotlight

ROWS, SENTENCES, NOTES, SCENARIO_LENGTH = 2000, 25, 200, 20_000  # the most shown
Row = dict[Any, Any]


class Contents:
    """Every strategy is in the league table. Those with a pen are shown in detail, and so it is with forecasters."""

    def __init__(self, run: Run) -> None:
        self._run, self._daily, self._board = run, run.daily, run.scoreboard
        summary, scores = ranked(run.summary), run.scores.sort_values(["suspicious", "rps_gap", "rps"])
        self.strategy_pens = spotlight(list(run.accounts), list(summary.index[summary["bets"] > 0]))
        self.forecaster_pens = spotlight(self._board.names, list(scores.index[scores["matches"] > 0]))
        self.strategies, self.forecasters = _rows(summary, self.strategy_pens), _rows(scores, self.forecaster_pens)
        self.crowded = len(summary) > (SENTENCES if run.variants is None else MOST)
        self.leagues = sorted(run.matches["league"].unique())
        self.set_aside, self.notes = set_aside(run.notes), run.notes[:NOTES]
        self.heat_maps = [] if run.variants is None or run.sweep is None else heat_maps(run.variants, run.sweep)
        self.strategy_pairs = strategy_pairs(
            self._daily, [pen.column for pen in self.strategy_pens], _suspected(run.summary)
        )
        self.forecaster_pairs = forecaster_pairs(
            self._board, [pen.column for pen in self.forecaster_pens], _suspected(run.scores)
        )

    @cached_property
    def charts(self) -> dict[str, Chart]:
        run, pens, charts = self._run, self.strategy_pens, {}
        if pens:
            charts["bankroll"] = money_charts.bankrolls(self._daily, pens)
            charts["yield"] = money_charts.intervals(run.summary, pens, "level_yield", "Yield at level stakes")
        if run.summary["clv"].count():
            charts["clv"] = money_charts.intervals(run.summary, pens, "clv", "Closing line value (CLV)")
        if pens and pens[0].role:
            charts["funnel"] = money_charts.funnel(run.summary)
        if self.forecaster_pens:
            charts["calibration"] = forecast_charts.calibration(self._board, self.forecaster_pens)
        if run.scores["market_matches"].any():
            charts["skill"] = forecast_charts.skill(self._board, self._daily.dates, self.forecaster_pens)
        return charts

    @cached_property
    def closing_charts(self) -> list[Chart]:
        covered = self._daily.closing[1].sum(axis=0)
        return [money_charts.against_the_close(self._daily, pen) for pen in self.strategy_pens if covered[pen.column]]

    @cached_property
    def risks(self) -> dict[Pen, Risk | None]:
        return {pen: self._run.risks.get(pen.name) for pen in self.strategy_pens}

    @cached_property
    def fans(self) -> list[Chart]:
        return [money_charts.fan(self._daily, pen, each) for pen, each in self.risks.items() if each]

    @cached_property
    def splits(self) -> dict[str, dict[Any, Row]]:
        """Way, group, strategy, figure."""
        rows = np.concatenate([self._daily.rows[pen.column] for pen in self.strategy_pens])
        return {
            way: {group: part.droplevel(0).to_dict("index") for group, part in table.groupby(level=0, observed=True)}
            for way, table in splits(self._run.bets.iloc[rows]).items()
        }

    @cached_property
    def limits(self) -> list[Row]:
        table = limited(self._run.bets, self._run.refused)
        shown = [row["name"] for row in self.strategies if row["pen"] or not self.crowded]
        names = table["strategy"].astype(str).where(table["strategy"].isin(shown), "all the others")
        sums = table.groupby([names, "fate", "limit"], observed=True)[["bets", "wanted", "staked"]].sum()
        return sums.reset_index().to_dict("records")

    @cached_property
    def explanations(self) -> list[Explanation]:
        first = {pen.name for pen in self.forecaster_pens}
        names = [name for name, entries in self._run.explain.items() if entries]
        shown = names if len(names) <= 2 * MOST else [name for name in names if name in first]
        return [explanation(name, self._run.explain[name]) for name in shown]

    @cached_property
    def scenario(self) -> str:
        text = yaml.safe_dump(_without_paths(self._run.scenario), sort_keys=False, allow_unicode=True)
        return text if len(text) <= SCENARIO_LENGTH else text[:SCENARIO_LENGTH] + "…"


def _suspected(table: pd.DataFrame) -> list[int]:
    return np.flatnonzero(table["suspicious"]).tolist()


def _rows(table: pd.DataFrame, pens: list[Pen]) -> list[Row]:
    by_name = {pen.name: pen for pen in pens}
    shown = table[(np.arange(len(table)) < ROWS) | table.index.isin(by_name)]
    return [row | {"name": name, "pen": by_name.get(str(name))} for name, row in shown.to_dict("index").items()]


def _without_paths(value: Any) -> Any:
    """A report gets passed around, and need not show where its author keeps files."""
    if isinstance(value, list):
        return list(map(_without_paths, value))
    if not isinstance(value, dict):
        return value
    return {key: _without_paths(each) for key, each in value.items() if key not in ("files", "plugins", "path")}
