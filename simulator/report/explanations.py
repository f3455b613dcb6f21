"""What the forecasters said about themselves. A plugin may say anything, so whatever has no known shape is text."""

import json
import re
from dataclasses import dataclass
from typing import Any

from .plots import Chart, axis, line
from .series import style

ENTRIES, LINES, LENGTH, LEAGUES = 12, 30, 600, 4  # the most shown; explain.json has the rest
WHEN = ("date", "league", "season")


@dataclass(frozen=True)
class Entry:
    when: str
    rules: list[str]
    ranking: list[tuple[str, float, bool]]
    facts: list[tuple[str, str]]
    cut: bool


@dataclass(frozen=True)
class Explanation:
    name: str
    weights: list[Chart]
    entries: list[Entry]  # the latest first
    cut: bool


def explanation(name: str, entries: list[dict[str, Any]]) -> Explanation:
    weighed: dict[str, list[dict[str, Any]]] = {}
    rest = []
    for entry in entries:
        if _has_weights(entry):
            weighed.setdefault(_shown(entry.get("league") or "all leagues"), []).append(entry)
            entry = {key: value for key, value in entry.items() if key != "weights"}
        if entry.keys() - WHEN:
            rest.append(entry)
    charts = [_weights(league, each) for league, each in list(weighed.items())[:LEAGUES]]
    shown = [_entry(each) for each in rest[::-1][:ENTRIES]]
    cut = len(weighed) > LEAGUES or len(rest) > ENTRIES or any(each.cut for each in shown)
    return Explanation(name, charts, shown, cut or any(len(chart.legend) == LINES for chart in charts))


def _has_weights(entry: dict[str, Any]) -> bool:
    weights, dated = entry.get("weights"), re.fullmatch(r"\d{4}-\d\d-\d\d", str(entry.get("date")))
    return bool(dated and weights and isinstance(weights, dict) and all(map(_is_number, weights.values())))


def _weights(league: str, entries: list[dict[str, Any]]) -> Chart:
    members = list(dict.fromkeys(member for each in entries for member in each["weights"]))[:LINES]
    styles, dates = [style(member, place) for place, member in enumerate(members)], [each["date"] for each in entries]
    data = [line(member, dates, [each["weights"].get(member.name) for each in entries]) for member in styles]
    layout = {"height": 260, "yaxis": axis("Weight", ".3f", rangemode="tozero")}
    return Chart(f"Weights over time, {league}", data, layout, styles)


def _entry(entry: dict[str, Any]) -> Entry:
    facts = {key: value for key, value in entry.items() if key not in WHEN}
    rules = facts.pop("rules") if isinstance(facts.get("rules"), list) else []
    ranking = facts.pop("ranking") if _is_ranking(facts.get("ranking")) else []
    settings = facts.pop("settings") if isinstance(facts.get("settings"), dict) else {}
    pairs = [*settings.items(), *facts.items()]
    return Entry(
        when=f"{_shown(entry.get('league') or 'All leagues')}, season {_shown(entry.get('season'))}",
        rules=[_shown(rule) for rule in rules[:LINES]],
        ranking=[(_shown(row["feature"]), row["merit"], bool(row.get("used"))) for row in ranking[:LINES]],
        facts=[(_shown(key), _shown(value)) for key, value in pairs[:LINES]],
        cut=max(len(rules), len(ranking), len(pairs)) > LINES,
    )


def _is_ranking(rows: Any) -> bool:
    return isinstance(rows, list) and all(
        isinstance(row, dict) and "feature" in row and _is_number(row.get("merit")) for row in rows
    )


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e100


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    whole = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return whole if len(whole) <= LENGTH else whole[:LENGTH] + "…"
