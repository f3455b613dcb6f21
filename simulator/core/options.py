"""Blocks of a scenario, and the types of their options."""

import io
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationInfo, model_validator
from pydantic_core import PydanticCustomError, core_schema

from .errors import suggest

FRAME = "<DataFrame>"  # in place of a file's name


def is_frame(entry: object) -> bool:
    """Whether it is a DataFrame, without importing pandas."""
    return hasattr(entry, "to_csv") and hasattr(entry, "columns")


def as_csv(frame: Any) -> bytes:
    """A DataFrame is read as the CSV it would be saved as, so that it meets the same checks."""
    return bytes(frame.to_csv(index=any(frame.index.names), lineterminator="\n").encode())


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
        if not isinstance(values, dict):
            return values
        for key in values:
            if key not in cls.__pydantic_fields__:
                raise mistake(f"unknown key '{key}'. {cls._advice(str(key))}", key)
        return values

    @classmethod
    def _advice(cls, key: str) -> str:
        if key.isdigit():
            return "Write decimals with a point, and thousands without a comma."
        return "Put a space after the colon." if ":" in key else suggest(key, cls.__pydantic_fields__)


@dataclass(frozen=True)
class File:
    """The type of an option that names a file: found beside the scenario, sent to workers, part of the cache's key."""

    path: Path
    data: bytes = field(repr=False)

    def open(self) -> io.BytesIO:
        """The contents as they were when the scenario was read."""
        return io.BytesIO(self.data)

    @classmethod
    def _read(cls, value: Any, info: ValidationInfo) -> "File":
        if isinstance(value, File):
            return value
        if is_frame(value):
            return cls(Path(FRAME), as_csv(value))
        if value == FRAME:
            raise ValueError("this scenario was run on a DataFrame. Pass it again from Python, or name a file")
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
