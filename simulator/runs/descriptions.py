"""What a run's forecasters and strategies are, kept with the run so that its report needs none of their code."""

import json
import re
from typing import Any

from pydantic import BaseModel

from ..analysis.run import Run
from ..core.plugin import Plugin
from ..engine.betting.strategy import Strategy
from ..engine.timeline import Timeline
from ..plugin.registry import Registry
from ..plugin.rules import Pick
from ..scenario.model import Scenario
from ..scenario.raw import labelled, shown
from .feature_list import feature_list
from .features import FeatureCatalogue


def described(scenario: Scenario, run: Run, registry: Registry, timeline: Timeline) -> dict[str, Any]:
    """Each forecaster's type and options, what those and its features mean, and each strategy's rules."""
    written, forecasters, plugins = run.scenario, {}, {}
    for name, model in scenario.models.items():
        options = {key: value for key, value in written["models"][name].items() if key != "type"}
        forecasters[name] = {"type": model.type, "options": options}
        plugins[model.type] = {"about": _about(model, registry), "options": _meanings(model)}
    for name, committee in scenario.committees.items():
        kind = f"{committee.fusion.type} committee"
        forecasters[name] = {"type": kind, "options": written["committees"][name]}
        about = f"A committee, which merges its members' forecasts by this rule: {_about(committee.fusion, registry)}"
        plugins[kind] = {"about": about, "options": _meanings(committee)}
    rules = {name: _rules(each, written["strategies"][name]) for name, each in scenario.strategies.items()}
    features = _features(run, FeatureCatalogue(registry, scenario.features, timeline))
    return {"forecasters": forecasters, "plugins": plugins, "features": features, "rules": rules}


def _features(run: Run, catalogue: FeatureCatalogue) -> dict[str, str]:
    """The meanings of those that the models name when they explain themselves."""
    drawn = [
        each.get(key) for fits in run.explain.values() for each in fits for key in ("sets", "ranking", "importances")
    ]
    if not any(drawn):
        return {}
    named = set(re.findall(r'"([^"]+)"', json.dumps(drawn)))
    return {name: text for each in feature_list(catalogue) for name, text in each.meanings.items() if name in named}


def _rules(strategy: Strategy, written: dict[str, Any]) -> dict[str, str]:
    """Options that any pick has go unsaid while they rule nothing out."""
    usual = {name: field.default for name, field in Pick.model_fields.items()}
    rules = {}
    for key in ("pick", "stake"):
        options = {name: value for name, value in written[key].items() if value not in (None, [], usual.get(name))}
        options.pop("path", None)  # a report gets passed around
        rules[key] = labelled(options.pop("type", ""), options)
    if strategy.where is not None:
        values = (f"{name} = {shown(value)}" for name, value in written["params"].items())
        rules["where"] = ", with ".join([strategy.where.text, *values])
    return rules


def _about(plugin: Plugin, registry: Registry) -> str:
    """A preset's own words, or else the first paragraph of the docstring."""
    preset = registry.offered[plugin.kind].get(plugin.type)
    return preset.about if preset and preset.options else " ".join((plugin.__doc__ or "").split("\n\n")[0].split())


def _meanings(options: BaseModel) -> dict[str, str]:
    return {name: field.description for name, field in type(options).model_fields.items() if field.description}
