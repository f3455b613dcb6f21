"""Backtests as one would write them with penaltyblog."""

import pandas as pd
import penaltyblog as pb

OUTCOMES = ("home", "draw", "away")


def dixon_coles(table: pd.DataFrame) -> pd.DataFrame:
    """Refit each date on the last 1,900 matches, and bet 10 on the best edge above 5%."""
    forecasts = []

    def trainer(context):
        past = context.lookback.tail(1900)
        weights = pb.models.dixon_coles_weights(past["date"], 0.002)
        columns = (past[name].to_numpy(copy=True) for name in ("home_goals", "away_goals", "home", "away"))
        model = pb.models.DixonColesGoalModel(*columns, weights)
        model.fit()
        return model

    def logic(context):
        match = context.fixture
        try:
            chances = context.model.predict(match["home"], match["away"]).home_draw_away
        except ValueError:  # a promoted club that it has not seen
            return
        forecasts.append([str(match["date"]), match["home"], *chances])
        edge, outcome = max(
            (chance * match[f"odds_{name}"] - 1, name) for chance, name in zip(chances, OUTCOMES, strict=True)
        )
        if edge > 0.05:
            context.account.place_bet(match[f"odds_{outcome}"], 10, int(outcome == _result(match)))

    pb.backtest.Backtest(table.copy(), "2019-08-01", "2024-07-01").start(1e6, logic, trainer)
    return pd.DataFrame(forecasts, columns=["date", "home", "p_home", "p_draw", "p_away"])


def home_wins(table: pd.DataFrame) -> dict:
    def logic(context):
        if context.fixture["odds_home"] > 1:
            context.account.place_bet(context.fixture["odds_home"], 10, int(_result(context.fixture) == "home"))

    backtest = pb.backtest.Backtest(table.copy(), "2005-07-01", "2025-07-01")
    backtest.start(1e6, logic)
    return backtest.results()


def home_without_a_win(table: pd.DataFrame, low: float, high: float, n: int) -> dict:
    """Back a home team that has not won in `n` matches. Keeping streaks is faster than looking them up."""
    winless, last_season = {}, {}

    def logic(context):
        match = context.fixture
        home, season, odds, result = match["home"], match["season"], match["odds_home"], _result(match)
        for team in (home, match["away"]):
            if last_season.get(team, 0) < season - 1:
                winless[team] = 0
        if low <= odds <= high and winless[home] >= n:
            context.account.place_bet(odds, 10, int(result == "home"))
        for side in ("home", "away"):
            winless[match[side]], last_season[match[side]] = (winless[match[side]] + 1) * (result != side), season

    backtest = pb.backtest.Backtest(table.copy(), "2005-07-01", "2025-07-01")
    backtest.start(1e6, logic)
    return backtest.results()


def _result(match: pd.Series) -> str:
    return (
        "home"
        if match["home_goals"] > match["away_goals"]
        else "draw"
        if match["home_goals"] == match["away_goals"]
        else "away"
    )


if __name__ == "__main__":
    dixon_coles(pd.read_csv("matches.csv")).to_csv("forecasts.csv")
