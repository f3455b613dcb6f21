"""What all plugins have in common: a class whose options are pydantic fields."""

import copy
import io
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo, model_validator
from pydantic_core import PydanticCustomError, core_schema

from .blame import PluginError, blamed, blaming
from .errors import SimulatorError, suggest


def mistake(message: str, *keys: object) -> PydanticCustomError:
    """A validation error that points at a key below the block being validated."""
    return PydanticCustomError("mistake", "{message}", {"message": message, "keys": keys})


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


NameList = Annotated[list[str], BeforeValidator(_as_list, json_schema_input_type=list[str] | str)]


class Options(BaseModel):
    """A block of a scenario. Unknown keys are errors."""

    model_config = ConfigDict(extra="forbid", defer_build=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.__pydantic_fields__:
                raise mistake(f"unknown key '{key}'. {cls._advice(str(key))}", key)
        return values

    @classmethod
    def _advice(cls, key: str) -> str:
        if key.isdigit():
            return "Write decimals with a point, and thousands without a comma."
        return "Put a space after the colon." if ":" in key else suggest(key, cls.__pydantic_fields__)


class Plugin(Options):
    """Annotated class attributes are options. Anything else assigned to `self` is the plugin's own state."""

    model_config = ConfigDict(arbitrary_types_allowed=True, protected_namespaces=())
    kind: ClassVar[str]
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
    foreign = blaming(f"The plugin '{plugin.type}'", None, plugin.runs_foreign_code)
    return not foreign and all(map(is_cacheable, _plugins_in(vars(plugin))))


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
        raise blamed(who, None, error, plugin.__module__.partition(".")[0]) from error


class Preset:
    """A plugin class with other defaults, to register under a name of its own."""

    def __init__(self, plugin: type[Plugin], about: str, /, **options: Any) -> None:
        self.plugin, self.about, self.options = plugin, about, options


@dataclass(frozen=True)
class File:
    """The type of an option that names a file: found beside the scenario, sent to workers, part of the cache's key."""

    path: Path
    data: bytes = field(repr=False)

    def open(self) -> io.BytesIO:
        return io.BytesIO(self.data)

    @classmethod
    def _read(cls, value: Any, info: ValidationInfo) -> "File":
        if isinstance(value, File):
            return value
        if not isinstance(value, str | Path):
            raise ValueError("give the name of a file")
        path = (Path((info.context or {}).get("folder", "")) / os.path.expanduser(value)).resolve()
        if not path.is_file():
            raise ValueError(f"there is no file {path}. Paths are relative to the scenario file")
        return cls(path, path.read_bytes())

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        return core_schema.with_info_plain_validator_function(
            cls._read,
            json_schema_input_schema=core_schema.str_schema(),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda file: str(file.path), when_used="json"
            ),
        )
