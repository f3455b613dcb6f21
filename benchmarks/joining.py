"""Joining Understat and FiveThirtyEight to the whole archive: how many matches, how rightly, and how fast.

The matches that two sources share are counted apart from the matcher, with the answer key of names.

SIMULATOR_TEST_DATA=... python benchmarks/joining.py
"""

import pandas as pd
from stopwatch import archive, timed

from simulator.core.dataset import Dataset
from simulator.data.join.joining import joined
from simulator.data.load import load
from simulator.data.options import DataOptions, JoinOptions
from simulator.data.read.files import find_files
from simulator.plugin.registry import Registry

SOURCES = {
    "understat": ("understat/big5_2014_2025.csv", ["datetime", "home", "away"]),
    "fivethirtyeight": ("fivethirtyeight/spi_played_union.csv", ["date", "team1", "team2"]),
}


def shared_matches(data: Dataset, table: pd.DataFrame, key: dict[str, str]) -> int:
    day, home, away = (table[column] for column in table)
    theirs = pd.DataFrame({"day": pd.to_datetime(day).dt.normalize(), "home": home.map(key), "away": away.map(key)})
    both = theirs.merge(pd.DataFrame({"date": data.date, "home": data.home, "away": data.away}).reset_index())
    return both["index"][(both["day"] - both["date"]).dt.days.abs() <= 1].nunique()


def main() -> None:
    folder, registry = archive().parent / "sources", Registry()
    reading, data = timed(lambda: load(DataOptions(files=archive()), registry, cache=False), 2)
    print(f"Reading {len(data):,} matches takes {reading:.2f} s.\n")
    print("| source | rows | shared | joined | wrong pairs | added matches | time, of reading's |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for source, (file, columns) in SOURCES.items():
        entry = JoinOptions(files=folder / file)
        seconds, both = timed(lambda entry=entry: joined(data, list(find_files(entry)), entry, registry), 2)
        names = pd.read_csv(folder / "names/key_to_football_data.csv").query("source == @source")
        key, [join] = dict(zip(names["name"], names["football_data_name"], strict=True)), both.joins
        wrong = sum(key.get(pair["theirs"]) != pair["ours"] for pair in join["clubs"])
        counts = [join["rows"], shared_matches(data, pd.read_csv(folder / file)[columns], key), join["joined"], wrong]
        cells = [source, *(f"{count:,}" for count in (*counts, len(both) - len(data))), f"{seconds / reading:.0%}"]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
