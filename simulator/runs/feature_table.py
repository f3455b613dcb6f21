"""Every match's features as a table: in memory, or written a part at a time as the replay goes."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from ..core.dataset import MATCH_COLUMNS
from ..core.progress import Progress
from ..engine.forecasting.features import FeatureRunner
from ..engine.history import History
from ..engine.packed import column_ranges
from ..engine.recorded_features import RecordedFeatures
from ..engine.replay import replay
from ..scenario.model import Scenario
from ..scenario.raw import RawScenario
from .backtest import scenario_data
from .conditions import features_read
from .features import FeatureCatalogue
from .folder.spreadsheet import append_csv
from .options import RunOptions
from .scope import BacktestScope
from .size import check_room

PART = 6000  # matches
TURNED = 256  # rows are turned into columns this many at a time, which the processor's cache can hold
DECIMALS = 6  # in a CSV file


def feature_catalogue(raw: RawScenario, how: RunOptions) -> tuple[Scenario, FeatureCatalogue]:
    """Of every match in a scenario's data."""
    registry = raw.registry()
    scenario = raw.scenario(registry)
    everything = scenario.betting.model_copy(update={"leagues": None, "seasons": (0, 9999), "warmup": 0})
    timeline = BacktestScope.of(scenario_data(scenario, registry, how), everything).timeline
    return scenario, FeatureCatalogue(registry, scenario.features, timeline)


class FeatureTable:
    """The sets that use no prices, and whatever else the scenario asks for."""

    def __init__(self, scenario: Scenario, catalogue: FeatureCatalogue) -> None:
        rules = [rule for strategy in scenario.strategies.values() for rule in (strategy.pick, strategy.stake)]
        asked = [name for plugin in (*scenario.models.values(), *rules) for name in getattr(plugin, "features", ())]
        requests = catalogue.wanted([*catalogue.without_prices(), *asked], "features")
        self.columns = {name: (each.key, name) for each in requests for name in each.names}  # each one's set and name
        for strategy in scenario.strategies.values():
            self.columns |= {
                name: (each.key, each.names[0]) for name, each in features_read(strategy, catalogue).items()
            }
        self._catalogue, self._requests = catalogue, catalogue.asked(key for key, _ in self.columns.values())

    def to_frame(self) -> pd.DataFrame:
        remedy = "`simulator features` writes a file a part at a time"
        check_room(remedy, matches=len(self._catalogue.timeline), features=2 * len(self.columns))
        return self._frame(
            slice(0, len(self._catalogue.timeline)), self._catalogue.recorded(self._requests, RunOptions())
        )

    def write(self, path: Path, parquet: bool, progress: Progress) -> None:
        """Each part is written by another thread while the next is worked out."""
        with path.open("wb") as file, ExitStack() as stack, ThreadPoolExecutor(1) as thread:
            names = {name for key in ("league", "home", "away") for name in self._catalogue.timeline.before[key]}
            append: Callable[[pd.DataFrame], None] = partial(append_csv, file=file, decimals=DECIMALS, to_come=names)
            writing = None
            for part in self._parts(progress):
                if writing:
                    writing.result()
                elif parquet:
                    writer = ParquetWriter(file, _arrow(part).schema, use_dictionary=MATCH_COLUMNS)
                    append = partial(_append_parquet, stack.enter_context(writer))
                writing = thread.submit(append, part)
            if writing:
                writing.result()

    def _parts(self, progress: Progress) -> Iterator[pd.DataFrame]:
        timeline, requests = self._catalogue.timeline, self._requests
        history, nothing = History(timeline), np.zeros(len(timeline), bool)
        runner = FeatureRunner(requests, [], history, [None] * len(requests))
        last_of_each = {(pause.opened - 1) // PART: pause for pause in timeline.pauses}.values()
        for since, pause in progress(pairwise(last_of_each), "Features", len(last_of_each) - 1):
            runner.values = column_ranges(len(timeline), [len(each.names) for each in requests])
            replay(timeline.clock.steps[since.step : pause.step], history, nothing, {}, runner)
            sets = {each.key: (each.names, values) for each, values in zip(requests, runner.values, strict=True)}
            yield self._frame(slice(since.opened, pause.opened), RecordedFeatures(sets))

    def _frame(self, rows: slice, features: RecordedFeatures) -> pd.DataFrame:
        columns = features.positions(self.columns.values())
        values = np.empty((len(columns), rows.stop - rows.start))
        for first in range(rows.start, rows.stop, TURNED):
            some = features.take(slice(first, min(first + TURNED, rows.stop)), columns)
            values[:, first - rows.start :][:, :TURNED] = some.T
        matches = pd.DataFrame(
            {name: self._catalogue.timeline.before[name][rows] for name in MATCH_COLUMNS if name not in self.columns}
        )
        return pd.concat([matches, pd.DataFrame(values.T, columns=list(self.columns), copy=False)], axis=1)


def _append_parquet(writer: ParquetWriter, part: pd.DataFrame) -> None:
    writer.write_table(_arrow(part))


def _arrow(part: pd.DataFrame) -> pa.Table:
    return pa.Table.from_pandas(part, preserve_index=False, nthreads=1)
