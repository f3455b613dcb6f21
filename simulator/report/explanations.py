"""What a forecaster said about itself. A plugin may say anything, so whatever has no known shape becomes text."""

import json
import re
from collections.abc import Callable
from typing import Any

from .archive import Json
from .names import league_name

FITS, LINES, LENGTH = 40, 60, 600  # the most shown; explain.json has the rest
WHEN = ("date", "league", "season")


def explanations(entries: list[Json]) -> Json:
    """By league, its `fits` with the latest first, and a committee's `weights` over time. The latest is always kept."""
    leagues: dict[str, Json] = {}
    kept, cut = 0, False
    for entry in reversed(entries):
        name = league_name(_text(entry.get("league") or "All leagues"))
        league, facts = leagues.setdefault(name, {"name": name, "fits": [], "weights": []}), dict(entry)
        if re.fullmatch(r"\d{4}-\d\d-\d\d", str(entry.get("date"))) and _are_numbers(entry.get("weights")):
            league["weights"].insert(0, [entry["date"], facts.pop("weights")])
        if not facts.keys() - WHEN:
            continue
        if league["fits"] and kept >= FITS:
            cut = True
        else:
            league["fits"].append(_fit(facts))
            kept += 1
    return {"leagues": [leagues[name] for name in sorted(leagues)], "cut": cut}


def _fit(entry: Json) -> Json:
    shapes: dict[str, Callable[[Any], bool]] = {
        "rules": lambda value: isinstance(value, list),
        "sets": _are_sets,
        "ranking": _is_ranking,
        "importances": _are_numbers,
        "importance": lambda value: isinstance(value, str),
        **dict.fromkeys(["settings", "searched", "meanings"], lambda value: isinstance(value, dict)),
    }
    known = {key: entry[key] for key, fits in shapes.items() if fits(entry.get(key))}
    others = {key: value for key, value in entry.items() if key not in (*known, *WHEN)}
    settings = [*known.get("settings", {}).items(), *others.items()]
    rules, ranking, importances = known.get("rules", []), known.get("ranking", []), known.get("importances", {})
    return {
        "date": _text(entry.get("date")),
        "settings": [_setting(name, value, known) for name, value in settings[:LINES]],
        "rules": list(map(_text, rules[:LINES])),
        "sets": known.get("sets", [])[:LINES],
        "ranking": [[_text(row["feature"]), row["merit"], bool(row.get("used"))] for row in ranking[:LINES]],
        "importances": sorted(importances.items(), key=lambda item: -abs(item[1]))[:LINES],
        "importance": _text(known.get("importance", "")),
        "cut": max(map(len, (settings, rules, ranking, importances))) > LINES,
    }


def _setting(name: str, value: Any, known: Json) -> Json:
    tried = known.get("searched", {}).get(name)
    if isinstance(tried, list) and len(tried) > 5 and all(map(_is_number, tried)):
        tried = f"{len(tried)} values from {_text(min(tried))} to {_text(max(tried))}"
    meaning = _text(known.get("meanings", {}).get(name, ""))
    return {"name": name, "value": _text(value), "meaning": meaning, "tried": tried and _text(tried)}


def _are_sets(inputs: Any) -> bool:
    return _rows_with(inputs, "input", "x", "sets") and all(
        _is_curve(each["x"])
        and _rows_with(each["sets"], "name", "grades")
        and all(_is_curve(one["grades"]) and len(one["grades"]) == len(each["x"]) for one in each["sets"])
        for each in inputs
    )


def _is_ranking(rows: Any) -> bool:
    return _rows_with(rows, "feature", "merit") and all(_is_number(row["merit"]) for row in rows)


def _rows_with(rows: Any, *keys: str) -> bool:
    return isinstance(rows, list) and all(isinstance(row, dict) and row.keys() >= set(keys) for row in rows)


def _is_curve(values: Any) -> bool:
    return isinstance(values, list) and len(values) > 1 and all(map(_is_number, values))


def _are_numbers(named: Any) -> bool:
    return isinstance(named, dict) and bool(named) and all(map(_is_number, named.values()))


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e100


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{float(f'{value:.4g}'):g}"
    if isinstance(value, list):
        value = ", ".join(map(_text, value))
    whole = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return whole if len(whole) <= LENGTH else whole[:LENGTH] + "…"
