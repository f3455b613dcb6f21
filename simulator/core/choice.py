"""How a scenario chooses a plugin: by a bare name, or by a mapping with `type` and options."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from pydantic import GetCoreSchemaHandler, ValidationInfo
from pydantic_core import core_schema

from .plugin import Plugin, configured


class ByName:
    """Marks a field whose plugin is looked up in the validation context's registry."""

    def __init__(self, usual: str | None = None) -> None:
        self.usual = usual  # the type meant by options that name none

    def __get_pydantic_core_schema__(self, base: type[Plugin], handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        placeholder = core_schema.any_schema(metadata={"pydantic_js_updates": {"x-plugin": base.kind}})
        return core_schema.with_info_plain_validator_function(
            partial(_choose, base, self.usual), json_schema_input_schema=placeholder
        )


def _choose(base: type[Plugin], usual: str | None, value: Any, info: ValidationInfo) -> Plugin:
    if isinstance(value, base):
        return value if value.type else value.model_copy(update={"type": type(value).__name__})
    options = {"type": usual, **value} if isinstance(value, Mapping) else {"type": value}
    if options["type"] is None:
        raise ValueError("`type` is missing: it says which plugin to use")
    chosen = options["type"]
    if isinstance(chosen, type) and issubclass(chosen, base):
        return configured(chosen, options | {"type": chosen.__name__}, info.context)
    if info.context is None:
        raise ValueError("outside a scenario, give the plugin itself and not its name")
    plugin: Plugin = info.context["registry"].build(base.kind, options, info.context)
    return plugin
