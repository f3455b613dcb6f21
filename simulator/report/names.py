"""Leagues and seasons as a reader knows them."""

import pandas as pd

from ..data.leagues import EXTRA

LEAGUES = EXTRA | {
    "E0": "Premier League",
    "E1": "Championship",
    "E2": "League One",
    "E3": "League Two",
    "EC": "National League",
    "SC0": "Scottish Premiership",
    "SC1": "Scottish Championship",
    "SC2": "Scottish League One",
    "SC3": "Scottish League Two",
    "D1": "Bundesliga",
    "D2": "2. Bundesliga",
    "I1": "Serie A",
    "I2": "Serie B",
    "SP1": "La Liga",
    "SP2": "Segunda División",
    "F1": "Ligue 1",
    "F2": "Ligue 2",
    "N1": "Eredivisie",
    "B1": "Belgian Pro League",
    "P1": "Primeira Liga",
    "T1": "Süper Lig",
    "G1": "Greek Super League",
}


def league_name(code: str) -> str:
    return f"{LEAGUES[code]} ({code})" if code in LEAGUES else code


def season_names(matches: pd.DataFrame) -> dict[int, str]:
    """2015 is 2015/16, unless every season is played within its calendar year."""
    two_years = (matches["date"].dt.year > matches["season"]).any()
    seasons = range(matches["season"].min(), matches["season"].max() + 1)
    return {year: f"{year}/{(year + 1) % 100:02}" if two_years else str(year) for year in seasons}
