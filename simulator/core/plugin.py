"""What all plugins have in common: a class whose options are pydantic fields."""

import copy
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, ClassVar, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    ValidationError,
    ValidationInfo,
)
from pydantic_core import core_schema

from .errors import SimulatorError
from .options import Options
from .plugin_errors import PluginError, call_plugin, plugin_error


class Plugin(Options):
    """Annotated class attributes are options."""

    model_config = ConfigDict(arbitrary_types_allowed=True, protected_namespaces=())
    kind: ClassVar[str]  # as in the name of its hook
    noun: ClassVar[str]  # as in messages
    # A promise that the output depends only on the code, the options and the matches. Each class makes its own.
    cacheable: ClassVar[bool] = False

    type: str = Field(default="", description="The name that the plugin is registered under.")

    def __init_subclass__(cls) -> None:
        if "__init__" in vars(cls):
            raise SimulatorError(
                f"{cls.__name__} must not have an __init__. Declare options in the class, as in `rate: float = 0.1`, "
                "and set up state in `def start(self)`."
            )
        super().__init_subclass__()

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)

    @classmethod
    def adopts(cls, thing: object) -> dict[str, Any] | None:
        """The options with which this plugin wraps a Python object that is given in a plugin's place."""
        return None

    def runs_foreign_code(self) -> bool:
        """Whether these options name code that the class's `cacheable` cannot vouch for."""
        return False


class Stateful(Plugin):
    """A plugin that follows a replay. Anything assigned to `self` is its own state."""

    # A promise that `predict` may skip earlier seasons: a rule keeps nothing from call to call, and a model nothing
    # from before its latest `prepare`. Each class makes its own.
    memoryless: ClassVar[bool] = False

    def start(self) -> None:
        """Set up state. Called once, before the first matchday."""

    def fresh(self) -> Self:
        """A started copy that shares nothing with this one."""
        twin = copy.deepcopy(self)
        twin.start()
        return twin


def is_cacheable(plugin: Plugin) -> bool:
    """Whether the plugin's own class says so, and that of each plugin in its options. A subclass may read anything."""
    if vars(type(plugin)).get("cacheable") is not True:
        return False
    foreign = call_plugin(f"The plugin '{plugin.type}'", None, plugin.runs_foreign_code)
    return not foreign and all(map(is_cacheable, _plugins_in(vars(plugin))))


def is_memoryless(plugin: Plugin) -> bool:
    return vars(type(plugin)).get("memoryless") is True


def _plugins_in(value: object) -> Iterator[Plugin]:
    if isinstance(value, Plugin):
        yield value
    elif isinstance(value, BaseModel):
        yield from _plugins_in(vars(value))
    elif isinstance(value, Mapping):
        yield from _plugins_in(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _plugins_in(item)


def configured(plugin: type[Plugin], options: Mapping[str, Any], context: Any) -> Plugin:
    """An instance with these options. Wrong options raise ValidationError; a validator that fails is named."""
    try:
        return plugin.model_validate(options, context=context)
    except (ValidationError, PluginError, KeyboardInterrupt):
        raise
    except BaseException as error:
        who = f"Checking the options of the plugin '{options['type']}'"
        raise plugin_error(who, None, error, plugin.__module__.partition(".")[0]) from error


class Preset:
    """A plugin class with other defaults, to register under a name of its own."""

    def __init__(self, plugin: type[Plugin], about: str, /, **options: Any) -> None:
        self.plugin, self.about, self.options = plugin, about, options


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
