import numpy as np
import pytest

import simulator


class Rates(simulator.Model):
    def fit(self, history):
        self.counts = np.bincount(history.outcome, minlength=3) + 1.0

    def predict(self, fixtures):
        return np.tile(self.counts / self.counts.sum(), (len(fixtures), 1))


class Unnormalised(Rates):
    def predict(self, fixtures):
        return np.tile(self.counts, (len(fixtures), 1))


class Mute(Rates):
    min_history = 10_000


class KnowsOnlyOldTeams(Rates):
    def fit(self, history):
        super().fit(history)
        self.teams = dict.fromkeys([*history.home, *history.away])

    def predict(self, fixtures):
        return super().predict([self.teams[team] for team in fixtures.home])


class NeedsMuch(Rates):
    def fit(self, history):
        super().fit(history[np.arange(-100, 0)])


class Unseeded(Rates):
    def predict(self, fixtures):
        return np.random.default_rng().dirichlet([5, 5, 5], len(fixtures))


class Positional(Rates):
    def predict(self, fixtures):
        return [[0.3 + row / 100, 0.3, 0.4 - row / 100] for row in range(len(fixtures))]


class NeverForgets(Rates):
    window: int = 30

    def update(self, history, new):
        self.counts += np.bincount(new.outcome, minlength=3)


def test_a_sound_model_passes():
    assert simulator.check(Rates, window=100) is None


@pytest.mark.parametrize(
    ("model", "failure"),
    [
        (Unnormalised, "valid output: .*sum to 1"),
        (Mute, "valid output: It abstained"),
        (KnowsOnlyOldTeams, "an unseen team: .*KeyError.*give them a default"),
        (NeedsMuch, "thin history: .*min_history"),
        (Unseeded, "repeatable: .*Seed random numbers"),
        (Positional, "fixture order: "),
        (NeverForgets, "update equals refit: .*leave the window"),
    ],
)
def test_each_fault_fails_its_own_check_alone(model, failure):
    with pytest.raises(AssertionError, match=f"(?s){failure}") as error:
        simulator.check(model)
    assert str(error.value).count(f"model '{model.__name__}', ") == 1


def test_a_slow_model_is_told_what_to_change(monkeypatch):
    monkeypatch.setattr("simulator.checks.contract.SLOWEST", -1)
    with pytest.raises(AssertionError, match=r"time per matchday: .*refit: season"):
        simulator.check(Rates)


class Gridded(simulator.Forecaster):
    """A bookmaker's prices, with a grid that can be transposed, or a little off its probabilities."""

    transposed: bool = False
    shrink: float = 0

    def predict(self, fixtures):
        quotes = {market: fixtures.odds.quote("bet365", market) for market in ("1x2", "totals", "handicap")}
        grid, fair = simulator.fit_grid(quotes), simulator.devig(quotes["1x2"])
        stated = fair + self.shrink * (1 / 3 - fair)
        return simulator.Forecast(stated, grid=lambda: grid.transpose(0, 2, 1) if self.transposed else grid)


class Constant(simulator.Forecaster):
    def predict(self, fixtures):
        away_first = [[0.27, 0.44], [0.29, 0]]
        return simulator.Forecast([[0.44, 0.27, 0.29]] * len(fixtures), grid=[away_first] * len(fixtures))


def handicap_bets(model):
    scenario = {"data": {"synthetic": {"teams": 8, "seasons": 2}}, "strategies": {"s": {"markets": ["handicap"]}}}
    return simulator.run(scenario | {"models": {"m": model}}).bets


@pytest.mark.parametrize(("model", "options"), [(Gridded, {"transposed": True}), (Constant, {})])
def test_a_transposed_grid_is_an_error(model, options):
    with pytest.raises(AssertionError, match=r"valid output: .*contradicts its probabilities.*transposed"):
        simulator.check(model, **options)
    with pytest.raises(simulator.SimulatorError, match=r"Model 'm' .*contradicts its probabilities"):
        handicap_bets(model(**options))


def test_probabilities_may_be_calibrated_a_little_away_from_the_grid():
    handicap_bets(Gridded(shrink=0.2))
