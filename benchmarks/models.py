"""Every model's RPS gap to the market, and its run time, as a Markdown table.

SIMULATOR_TEST_DATA=... python benchmarks/models.py
"""

from stopwatch import matches, replayed, timed

from simulator.scenario.raw import RawScenario

if __name__ == "__main__":
    zoo, data = RawScenario.of("model-zoo").values, matches(["E0", "E1"], 2010, 2023)
    scores = replayed({key: zoo[key] for key in ("betting", "models", "committees")}, data).scores
    print(f"{scores['matches'].min():,} matches; the market's RPS is {scores['market_rps'].iloc[0]:.4f}\n")
    print("| forecaster | RPS gap | 95% interval | seconds |\n| --- | --- | --- | --- |")
    for name, row in scores.sort_values("rps_gap").iterrows():
        alone = {"betting": zoo["betting"], "models": {name: zoo["models"].get(name)}}
        seconds = f"{timed(lambda alone=alone: replayed(alone, data), 1)[0]:.1f}" if name in zoo["models"] else "fusion"
        interval = f"{row['rps_gap_low']:+.4f} to {row['rps_gap_high']:+.4f}"
        print(f"| `{name}` | {row['rps_gap']:+.4f} | {interval} | {seconds} |")
