"""What a log is judged with: results, closing prices, and the terms of any backtest that wrote it."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from ...analysis.bankrolls import Account
from ...core.arrays import Bools
from ...core.dataset import Dataset
from ...data.options import DataOptions
from ...data.read.files import data_folder, files_in
from ...data.receipts import RUN_MARKS
from ...plugin.registry import Registry
from ...scenario.model import Betting
from ...scenario.raw import RawScenario
from ..backtest import scenario_data
from ..options import RunOptions
from .record import unknown_matches

USUAL_ZONE = "Europe/London"


@dataclass(frozen=True)
class Context:
    """`accounts` and `suspicions` are those of the backtest whose bets.csv the log is, and empty for any other log."""

    data: Dataset
    options: DataOptions
    betting: Betting
    registry: Registry
    accounts: dict[str, Account] = field(default_factory=dict)
    suspicions: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, log: Path | None, data: Any, changes: dict[str, Any], how: RunOptions) -> Self:
        """`data` is a scenario file, or whatever `data.files` takes. The default is the folder that `fetch` fills."""
        run = _backtest_of(log)
        first = data[0] if isinstance(data, list) and len(data) == 1 else data
        if isinstance(first, str | Path) and Path(first).suffix.lower() in (".yaml", ".yml"):
            raw = RawScenario.of(first, None, changes)
        elif run:
            raw = _without_rules(RawScenario.of(run / "scenario.yaml", data, changes))
        else:
            raw = _without_rules(RawScenario.of({}, data, changes))
        registry = raw.registry()
        scenario = raw.scenario(registry)
        if scenario.data.files or scenario.data.synthetic or files_in(data_folder()):
            matches = scenario_data(scenario, registry, how)
        else:
            matches = unknown_matches(registry.markets, np.empty(0, "datetime64[D]"))
        context = cls(matches, scenario.data, scenario.betting, registry)
        return context._as_backtested(json.loads((run / "summary.json").read_bytes())) if run else context

    def _as_backtested(self, summary: dict[str, Any]) -> Self:
        terms = {each.name for each in fields(Account)} - {"bust", "frozen"}
        accounts = {
            name: Account(**{key: row[key] for key in terms & row.keys()})
            for name, row in summary["strategies"].items()
        }
        return replace(self, accounts=accounts, suspicions=summary.get("suspicions", {}))

    @property
    def backtested(self) -> Bools | None:
        """The matches that the backtest could bet on."""
        leagues, seasons, data = self.betting.leagues, self.betting.seasons, self.data
        if not (self.accounts and leagues and seasons):
            return None
        return np.isin(data.league.astype(str), leagues) & (seasons[0] <= data.season) & (data.season <= seasons[1])


def time_zone(options: DataOptions, data: Dataset, registry: Registry) -> str:
    """A log's times are taken to be written as the data's are."""
    usual = [registry.sources[name].timezone for name, _ in Counter(data.source).most_common(1) if name]
    return next(zone for zone in (options.timezone, *usual, USUAL_ZONE) if zone)


def _backtest_of(log: Path | None) -> Path | None:
    """The run folder of which this is the bets.csv."""
    if log is None or log.name != "bets.csv" or not all((log.parent / name).is_file() for name in RUN_MARKS):
        return None
    return (
        log.parent if re.search(rb"^strategies:", (log.parent / "scenario.yaml").read_bytes(), re.MULTILINE) else None
    )


def _without_rules(raw: RawScenario) -> RawScenario:
    """Models and strategies play no part, and may name files that are gone. An invented league quotes what they ask."""
    if (raw.values.get("data") or {}).get("synthetic"):
        return raw
    kept = {key: raw.values[key] for key in ("plugins", "data", "betting") if key in raw.values}
    return replace(raw, values=kept | {"strategies": {"any": {"pick": "all"}}})
