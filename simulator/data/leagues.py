"""football-data.co.uk's league codes, and the league of a file that names none."""

import re

_DIVISIONS = {
    "England": "E0 E1 E2 E3 EC",
    "Scotland": "SC0 SC1 SC2 SC3",
    "Germany": "D1 D2",
    "Italy": "I1 I2",
    "Spain": "SP1 SP2",
    "France": "F1 F2",
    "Netherlands": "N1",
    "Belgium": "B1",
    "Portugal": "P1",
    "Turkey": "T1",
    "Greece": "G1",
}
# A file for each season, played from summer to spring.
MAIN = {code: country for country, codes in _DIVISIONS.items() for code in codes.split()}
# One file for all seasons.
EXTRA = {
    "ARG": "Argentina",
    "AUT": "Austria",
    "BRA": "Brazil",
    "CHN": "China",
    "DNK": "Denmark",
    "FIN": "Finland",
    "IRL": "Ireland",
    "JPN": "Japan",
    "MEX": "Mexico",
    "NOR": "Norway",
    "POL": "Poland",
    "ROU": "Romania",
    "RUS": "Russia",
    "SWE": "Sweden",
    "SWZ": "Switzerland",
    "USA": "USA",
}
LEAGUE_COUNTRIES = MAIN | EXTRA
_SEASON_OR_COPY = re.compile(r"\(\d+\)|\d{4}(?:[-_/]?\d{2,4})?|\d\d[-_]\d\d|^sheet ?\d*$", re.IGNORECASE)


def code_in(title: str) -> str | None:
    """The league code that a name such as `E0 (3)` or `2425_G1` holds."""
    return next((word for word in re.split(r"[\W_]+", title.upper()) if word in LEAGUE_COUNTRIES), None)


def league_named_by(title: str) -> str:
    """A file's or worksheet's name without its season, so that `liga-2023` and `liga-2024` are one league."""
    return code_in(title) or _SEASON_OR_COPY.sub("", title).strip(" -_.<>")


def without_season(league: str) -> str:
    """`Serie A 2023/24` is the same league as `Serie A 2024/25`."""
    return re.sub(r"(?<=\S)[ ,(]+(19|20)\d\d([-–/ ](19|20)?\d\d)?\)?$", "", league)


def season_in(league: str) -> str:
    """The `2023/24` of such a name. A single year may be that of a tournament's finals."""
    return "".join(re.findall(r"\d{4}[-–/ ]\d+", league.removeprefix(without_season(league))))
