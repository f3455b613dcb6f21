import numpy as np
import pytest

from simulator.core.quotes import CLOSE, EARLY
from simulator.data.load import load
from simulator.data.options import DataOptions
from simulator.engine import packed
from simulator.engine.clock import Decision
from simulator.engine.history import History
from simulator.engine.timeline import Timeline


@pytest.fixture
def data(monkeypatch, season_table):
    """Pinnacle has no early prices for some blocks on end, and nobody has a closing one for others."""
    monkeypatch.setattr(packed, "BLOCK", 16)
    table = season_table()
    table.loc[30:90, ["PSH", "PSD", "PSA"]] = np.nan
    table.loc[100:170, table.columns.str.fullmatch(r".+C(H|D|A|>2.5|<2.5|AHH|AHA)")] = np.nan
    return load(DataOptions(files=table), cache=False)


@pytest.mark.parametrize("moment", [EARLY, CLOSE])
@pytest.mark.parametrize("rows", [slice(0, 0), slice(7, 181), np.array([140, 3, 77, 3, 199]), np.arange(0)])
def test_rows_read_as_from_the_whole_table(data, moment, rows):
    (layout, table), whole = packed.packed_prices(data, moment), data.prices(moment)
    assert layout.books == whole.books and table[rows].tobytes() == whole.table[rows].tobytes()


def test_no_block_that_a_plugin_can_reach_holds_a_price_of_the_future(data):
    timeline = Timeline.of(data)
    history, closing, shared = History(timeline), data.prices(CLOSE).table, 0
    for step in timeline.clock.steps:
        if isinstance(step, Decision):
            known = history.open(step.matches)._known.columns["closing"]
            np.testing.assert_array_equal(known[0 : history.revealed], closing[: history.revealed])
            for first, block in known.blocks.items():
                assert block.values.base is None and np.isnan(block.values[max(history.revealed - first, 0) :]).all()
                shared += block is timeline.after["closing"].blocks[first]
        else:
            history.reveal(step.results)
            history.latest(step.results)
    assert shared
