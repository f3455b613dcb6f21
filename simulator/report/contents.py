"""What the templates and the page's script are given of a run."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.forecasts import best_first
from ..analysis.judged import JudgedRun
from ..analysis.pairs import Pairs, forecaster_pairs, strategy_pairs
from ..analysis.run import Run
from ..analysis.splits import limited
from ..analysis.strategies import ranked
from ..analysis.verdicts import MIN_BETS
from ..analysis.walk_forward import CHOSEN
from ..scenario.yaml_text import as_yaml
from . import sentences
from .archive import Archive, Json
from .forecaster_data import add_forecasters, market
from .log_data import add_log
from .names import league_name, season_names
from .notes import notes_by_weight
from .strategy_data import add_bets, add_matchdays

MOST_FEATURED, LEADERS = 8, 3
SCENARIO_LENGTH = 20_000
TERMS = ["forecast", "commission", "haircut", "starting_bankroll", "reset", "priced", "partial"]


class Contents:
    """Strategies and forecasters are best first. The featured ones open the page, and are set head to head."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.summary, self.scores = ranked(run.summary), best_first(run.scores)
        self.featured = featured(self.summary, "bets")
        self.featured_forecasters = featured(self.scores, "matches")
        self.rows: dict[Any, dict[Any, Any]] = self.summary.to_dict("index")
        self.leagues = list(map(league_name, sorted(run.matches["league"].unique())))
        self.seasons = season_names(run.matches)
        self.notes = notes_by_weight(run)
        self.judged = run if isinstance(run, JudgedRun) else None

    def story(self, name: str) -> str:
        return sentences.story(self.rows[name], self._run.accounts[name], len(self.rows))

    @cached_property
    def strategy_pairs(self) -> dict[tuple[str, str], Any]:
        run = self._run
        columns = [run.totals.names.index(name) for name in self.featured]
        return _by_name(strategy_pairs(run.totals, columns, _suspected(run.summary)), run.totals.names)

    @cached_property
    def forecaster_pairs(self) -> dict[tuple[str, str], Any]:
        scores = self._run.forecast_scores
        columns = [scores.names.index(name) for name in self.featured_forecasters]
        return _by_name(forecaster_pairs(scores, columns, _suspected(self._run.scores)), scores.names)

    @cached_property
    def scenario(self) -> str:
        text = as_yaml(_without_paths(self._run.scenario))
        return text if len(text) <= SCENARIO_LENGTH else text[:SCENARIO_LENGTH] + "…"

    def archived(self) -> tuple[str, int]:
        """Everything that the script draws: see `Archive.closed`."""
        run, archive = self._run, Archive()
        index: Json = {
            "least_bets": MIN_BETS,
            "featured": list(self.featured),
            "strategies": archive.json(self._strategies()),
            "forecasters": archive.json(self.scores.reset_index(names="name")),
            "descriptions": archive.json(_without_paths(run.manifest.get("forecasters", {}))),
            "plugins": run.manifest.get("plugins", {}),
            "features": run.manifest.get("features", {}),
            "goal_scores": archive.json(run.goal_scores.reset_index()),
            "limits": archive.json(limited(run.all_bets)),
            "variants": archive.json(_variants(run.variants)),
            "market": market(archive, run.forecast_scores),
        }
        if self.judged:
            index |= add_log(archive, self.judged)
        choices = [each.variant for each in run.selection.choices] if run.selection else []
        names = _first([*self.featured, *choices], self.summary.index)
        forecasts = [run.accounts[name].forecast for name in self.featured]
        forecasters = _first([*self.featured_forecasters, *forecasts, *choices], self.scores.index)
        index["of_forecasters"] = dict(zip(forecasters, add_forecasters(archive, run, forecasters), strict=True))
        matchdays = add_matchdays(archive, run, names, len(self.featured))
        bets, index["labels"] = add_bets(archive, run, names, len(self.featured))
        index["of_strategies"] = {name: own | more for name, own, more in zip(names, matchdays, bets, strict=True)}
        return archive.closed(index)

    def _strategies(self) -> pd.DataFrame:
        accounts = [self._run.accounts[name] for name in self.summary.index]
        terms = pd.DataFrame(list(map(vars, accounts)), self.summary.index, TERMS)
        terms = terms.replace({"commission": 0, "haircut": 0}, np.nan)  # which leaves them off the page
        terms["totals_only"] = terms.index.isin(self._run.left_out)
        outlooks = pd.Series(list(map(sentences.outlook, self.rows.values(), accounts)), self.summary.index, object)
        rules = pd.DataFrame.from_dict(self._run.manifest.get("rules", {}), orient="index")
        table = self.summary.join(terms).join(rules).assign(story=list(map(self.story, self.rows)), outlook=outlooks)
        return table.reset_index(names="name")


def featured(best_first: pd.DataFrame, count: str) -> dict[str, str]:
    """Names, each with why it is shown when not all are. The best of many would flatter without two others."""
    if len(best_first) <= MOST_FEATURED:
        return dict.fromkeys(best_first.index, "")
    names = best_first.index[best_first[count] > 0] if best_first[count].any() else best_first.index
    roles = {len(names) // 2: "mid-table", len(names) - 1: "last"} | {at: f"no. {at + 1}" for at in range(LEADERS)}
    found = {names[rank]: roles[rank] for rank in sorted(roles) if rank < len(names)}
    return found | ({CHOSEN: "no hindsight"} if CHOSEN in names else {})


def _first(wanted: Iterable[str | None], names: pd.Index) -> list[str]:
    """All the names, with the wanted ones in front."""
    return list(dict.fromkeys([*(name for name in wanted if name and name in names), *names]))


def _variants(variants: pd.DataFrame | None) -> pd.DataFrame:
    return pd.DataFrame() if variants is None else variants.map(str, na_action="ignore")


def _suspected(table: pd.DataFrame) -> list[int]:
    return np.flatnonzero(table["suspicious"]).tolist()


def _by_name(pairs: Pairs, names: Sequence[str]) -> dict[tuple[str, str], Any]:
    return {(names[first], names[second]): gap for (first, second), gap in pairs.items()}


def _without_paths(value: Any) -> Any:
    """A report gets passed around, and need not show where its author keeps files."""
    if isinstance(value, list):
        return list(map(_without_paths, value))
    if not isinstance(value, dict):
        return value
    return {key: _without_paths(each) for key, each in value.items() if key not in ("files", "plugins", "path")}
