"""What the templates show of a run."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.pairs import forecaster_pairs, strategy_pairs
from ..analysis.ruin import Risk
from ..analysis.run import Run
from ..analysis.splits import limited, splits
from ..analysis.strategies import ranked
from ..data.coverage import set_aside
from ..scenario.yaml_text import as_yaml
from . import forecast_charts, money_charts
from .explanations import Explanation, explanation
from .heat_maps import heat_maps
from .plots import Chart
from .series import MOST, SeriesStyle, featured

ROWS, SENTENCES, NOTES, SCENARIO_LENGTH = 2000, 25, 200, 20_000  # the most shown
Row = dict[Any, Any]


class Contents:
    """Every strategy is in the league table. Those with a style are shown in detail, and so it is with forecasters."""

    def __init__(self, run: Run) -> None:
        self._run, self._totals, self._forecast_scores = run, run.totals, run.forecast_scores
        summary, scores = ranked(run.summary), run.scores.sort_values(["suspicious", "rps_gap", "rps"])
        self.strategy_styles = featured(list(run.accounts), list(summary.index[summary["bets"] > 0]))
        self.forecaster_styles = featured(self._forecast_scores.names, list(scores.index[scores["matches"] > 0]))
        self.strategies, self.forecasters = _rows(summary, self.strategy_styles), _rows(scores, self.forecaster_styles)
        self.crowded = len(summary) > (SENTENCES if run.variants is None else MOST)
        self.leagues = sorted(run.matches["league"].unique())
        self.set_aside, self.notes = set_aside(run.notes), run.notes[:NOTES]
        self.heat_maps = [] if run.variants is None or run.sweep is None else heat_maps(run.variants, run.sweep)
        self.strategy_pairs = strategy_pairs(
            self._totals, [style.column for style in self.strategy_styles], _suspected(run.summary)
        )
        self.forecaster_pairs = forecaster_pairs(
            self._forecast_scores, [style.column for style in self.forecaster_styles], _suspected(run.scores)
        )

    @cached_property
    def charts(self) -> dict[str, Chart]:
        run, styles, charts = self._run, self.strategy_styles, {}
        if styles:
            charts["bankroll"] = money_charts.bankrolls(self._totals, styles)
            charts["yield"] = money_charts.intervals(run.summary, styles, "level_yield", "Yield at level stakes")
        if run.summary["clv"].count():
            charts["clv"] = money_charts.intervals(run.summary, styles, "clv", "Closing line value (CLV)")
        if styles and styles[0].role:
            charts["funnel"] = money_charts.funnel(run.summary)
        if self.forecaster_styles:
            charts["calibration"] = forecast_charts.calibration(self._forecast_scores, self.forecaster_styles)
        if run.scores["market_matches"].any():
            charts["skill"] = forecast_charts.skill(self._forecast_scores, self._totals.dates, self.forecaster_styles)
        return charts

    @cached_property
    def closing_charts(self) -> list[Chart]:
        covered = self._totals.closing[1].sum(axis=0)
        return [
            money_charts.against_the_close(self._totals, style)
            for style in self.strategy_styles
            if covered[style.column]
        ]

    @cached_property
    def risks(self) -> dict[SeriesStyle, Risk | None]:
        return {style: self._run.risks.get(style.name) for style in self.strategy_styles}

    @cached_property
    def fans(self) -> list[Chart]:
        return [money_charts.fan(self._totals, style, each) for style, each in self.risks.items() if each]

    @cached_property
    def splits(self) -> dict[str, dict[Any, Row]]:
        """Way, group, strategy, figure."""
        rows = np.concatenate([self._totals.rows[style.column] for style in self.strategy_styles])
        return {
            way: {group: part.droplevel(0).to_dict("index") for group, part in table.groupby(level=0, observed=True)}
            for way, table in splits(self._run.bets.iloc[rows]).items()
        }

    @cached_property
    def limits(self) -> list[Row]:
        table = limited(self._run.bets, self._run.refused)
        shown = [row["name"] for row in self.strategies if row["style"] or not self.crowded]
        names = table["strategy"].astype(str).where(table["strategy"].isin(shown), "all the others")
        sums = table.groupby([names, "fate", "limit"], observed=True)[["bets", "wanted", "staked"]].sum()
        return sums.reset_index().to_dict("records")

    @cached_property
    def explanations(self) -> list[Explanation]:
        first = {style.name for style in self.forecaster_styles}
        names = [name for name, entries in self._run.explain.items() if entries]
        shown = names if len(names) <= 2 * MOST else [name for name in names if name in first]
        return [explanation(name, self._run.explain[name]) for name in shown]

    @cached_property
    def scenario(self) -> str:
        text = as_yaml(_without_paths(self._run.scenario))
        return text if len(text) <= SCENARIO_LENGTH else text[:SCENARIO_LENGTH] + "…"


def _suspected(table: pd.DataFrame) -> list[int]:
    return np.flatnonzero(table["suspicious"]).tolist()


def _rows(table: pd.DataFrame, styles: list[SeriesStyle]) -> list[Row]:
    by_name = {style.name: style for style in styles}
    shown = table[(np.arange(len(table)) < ROWS) | table.index.isin(by_name)]
    return [row | {"name": name, "style": by_name.get(str(name))} for name, row in shown.to_dict("index").items()]


def _without_paths(value: Any) -> Any:
    """A report gets passed around, and need not show where its author keeps files."""
    if isinstance(value, list):
        return list(map(_without_paths, value))
    if not isinstance(value, dict):
        return value
    return {key: _without_paths(each) for key, each in value.items() if key not in ("files", "plugins", "path")}
