"""The JSON Schema of scenario files, with every installed plugin's options."""

from typing import Any

from pydantic.json_schema import models_json_schema

from ..core.plugin import Preset
from ..plugin.registry import Registry
from .model import Scenario


def json_schema(registry: Registry) -> dict[str, Any]:
    presets = registry.offered
    classes: dict[Any, None] = dict.fromkeys(
        [Scenario, *(preset.plugin for named in presets.values() for preset in named.values())]
    )
    references, whole = models_json_schema([(each, "validation") for each in classes])
    definitions = whole["$defs"]

    def definition(model: Any) -> dict[str, Any]:
        return dict(definitions[references[model, "validation"]["$ref"].rpartition("/")[2]])

    def form(name: str, preset: Preset) -> dict[str, Any]:
        options = definition(preset.plugin)
        required = [key for key in options.get("required", []) if key not in preset.options]
        properties = options["properties"] | {"type": {"const": name}}
        return options | {
            "title": name,
            "description": preset.about,
            "properties": properties,
            "required": ["type", *required],
        }

    for kind, named in presets.items():
        definitions[kind] = {
            "anyOf": [{"enum": sorted(named)}, *(form(name, preset) for name, preset in named.items())]
        }
    definitions["sources"] = {
        "anyOf": [{**form(name, preset), "required": []} for name, preset in presets["sources"].items()]
    }
    scenario = definition(Scenario)
    sets = {name: {**form(name, preset), "required": []} for name, preset in presets["features"].items()}
    scenario["properties"]["features"] |= {"properties": sets}
    committee = definitions["Committee"]["properties"]
    committee["members"] = {"anyOf": [committee["members"], {"type": "object", "required": ["type", "vary"]}]}
    linked: dict[str, Any] = _linked(
        {"$schema": "https://json-schema.org/draft/2020-12/schema", **scenario, "$defs": definitions}
    )
    return linked


def _linked(schema: Any) -> Any:
    """Point each field that takes a plugin at the plugins of its kind."""
    if isinstance(schema, list):
        return [_linked(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    pairs = (
        ("$ref", f"#/$defs/{value}") if key == "x-plugin" else (key, _linked(value)) for key, value in schema.items()
    )
    return dict(pairs)
