"""FootyStats' tables of matches."""

import re

from simulator import Column, Columns, Header, Price, Source, Table, heading_key

from .headings import both_sides, found_in


class FootyStats(Source):
    """FootyStats' table of a season's matches. Only `status` tells an unplayed match from a goalless one."""

    cacheable = True
    leaks = dict.fromkeys(("home_ppg", "away_ppg", "PPG_Home", "PPG_Away"), "it includes the results of later matches")
    unused = (
        "date_GMT",
        "referee",
        "stadium_name",
        "home_team_goal_timings",
        "away_team_goal_timings",
        "Nº",
        "Id_Jogo",
        "Goals_H_Minutes",
        "Goals_A_Minutes",
    )
    example = (
        "timestamp,status,home_team_name,away_team_name,home_team_goal_count,away_team_goal_count\n"
        "1691848800,complete,Ash,Birch,2,1"
    )
    _SITE = both_sides(
        goals=("home_team_goal_count", "away_team_goal_count"),
        shots=("home_team_shots", "away_team_shots"),
        shots_on_target=("home_team_shots_on_target", "away_team_shots_on_target"),
        corners=("home_team_corner_count", "away_team_corner_count"),
        xg=("team_a_xg", "team_b_xg"),
    ) | {f"half_time_{side}_goals": f"{side}_team_goal_count_half_time" for side in ("home", "away")}
    _FUTPYTHON = both_sides(  # the same figures, as FutPythonTrader passes them on
        goals=("Goals_H_FT", "Goals_A_FT"),
        shots=("Shots_H", "Shots_A"),
        shots_on_target=("ShotsOnTarget_H", "ShotsOnTarget_A"),
        corners=("Corners_H_FT", "Corners_A_FT"),
    ) | {"half_time_home_goals": "Goals_H_HT", "half_time_away_goals": "Goals_A_HT"}
    _COUNTS = r"(?i)(home|away).team.(.*cards|shots.off.target|fouls|possession)"
    _PRICES = {
        Price("1x2", "home"): ("odds_ft_home_team_win", "Odd_H_FT"),
        Price("1x2", "draw"): ("odds_ft_draw", "Odd_D_FT"),
        Price("1x2", "away"): ("odds_ft_away_team_win", "Odd_A_FT"),
        **{Price("btts", each): (f"odds_btts_{each}", f"Odd_BTTS_{each}") for each in ("yes", "no")},
        **{
            Price("totals", each, line=goals + 0.5): (f"odds_ft_{each}{goals}5", f"Odd_{each}{goals}5_FT")
            for each in ("over", "under")
            for goals in range(6)
        },
    }
    known_before = (
        *("Game Week", "Pre-Match PPG (Home)", "Pre-Match PPG (Away)", "btts_percentage_pre_match"),
        *("Home Team Pre-Match xG", "Away Team Pre-Match xG"),
        *(f"average_{each}_per_match_pre_match" for each in ("goals", "corners", "cards")),
        *(
            f"over_{each}_percentage_pre_match"
            for each in (15, 25, 35, 45, "15_HT_FHG", "05_HT_FHG", "15_2HG", "05_2HG")
        ),
        *("Rodada", "PPG_Home_Pre", "PPG_Away_Pre", "XG_Home_Pre", "XG_Away_Pre", "XG_Total_Pre"),
    )
    known_after = ("total_goal_count", "total_goals_at_half_time", "TotalGoals_FT", "TotalGoals_HT", "TotalCorners_FT")

    def recognises(self, header: Header) -> bool:
        site = header.has("status", "home_team_name", "home_team_goal_count") and any(
            map(header.has, ("timestamp", "date_GMT"))
        )
        return site or header.has("Date", "Home", "Away", "Goals_H_FT", "Goals_A_FT")

    def read(self, table: Table) -> Columns:
        headings = {"date": "timestamp" if table.header.has("timestamp") else "date_GMT"}
        headings |= self._FUTPYTHON if table.header.has("Goals_H_FT") else self._SITE
        headings |= {each: each for each in table.header.headings if re.fullmatch(self._COUNTS, each)}
        columns: dict[str | Price, Column | str] = {}
        if "-matches-" in table.title and table.header.lacking("league"):
            columns["league"] = table.title.partition("-matches-")[0]
        for name, column in found_in(table, headings).items():
            columns[name] = _without(column, "0" if name.endswith("xg") else "-1")
        for price, names in self._PRICES.items():
            if odds := table.find(*names):
                columns[price] = _without(odds, "0")
        return columns

    def ignores(self, heading: str) -> bool:
        return super().ignores(heading) or bool(re.fullmatch(r"odd(corners.*|.*ht)", heading_key(heading)))


def _without(column: Column, filler: str) -> Column:
    """FootyStats writes -1 for a count that it lacks, and 0 for a price or xG."""
    return column.map(lambda cell: "" if re.fullmatch(rf"{filler}([.,]0*)?", cell.strip()) else cell)
