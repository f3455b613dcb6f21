"""Run folders of earlier formats, as today's runs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..analysis.run import Run
from ..analysis.suspicion import suspicions, with_committees


def from_format_1(run: Run) -> Run:
    """It kept no suspicions, which its tables are enough to find, and no risks, for which they are not."""
    scenarios = dict(_scenarios(run.scenario, ""))
    early = all(scenario.get("betting", {}).get("at") == "early" for scenario in scenarios.values())
    found = suspicions(run.scoreboard, run.matches, before_close=early)
    committees: dict[str, list[str]] = {}
    for label, scenario in scenarios.items():
        variants = {name: name.removeprefix(label) for name in run.scoreboard.names if name.startswith(label)}
        for committee, options in scenario.get("committees", {}).items():
            members = [name for name, own in variants.items() if any(_is_variant(own, m) for m in options["members"])]
            committees |= {name: members for name, own in variants.items() if _is_variant(own, committee)}
    for _ in committees:  # they are in the order of writing, and may sit in one another
        found = with_committees(found, committees)
    return replace(run, suspicions=found)


def _scenarios(scenario: dict[str, Any], label: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Those of a comparison, each with the label that its names begin with."""
    if "runs" not in scenario:
        yield label, scenario
    for name, inner in scenario.get("runs", {}).items():
        yield from _scenarios(inner, f"{label}{name}: ")


def _is_variant(name: str, base: str) -> bool:
    return name == base or name.startswith(f"{base}[")
