"""The scenario's `data` block: which files to read, and how."""

import os
import zoneinfo
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, ValidationInfo, WithJsonSchema, field_serializer, field_validator, model_validator

from ..core.errors import suggest
from ..core.options import FRAME as FRAME
from ..core.options import Options, mistake
from ..core.options import is_frame as is_frame
from ..core.plugin import ByName
from ..plugin.sources import InventedSource

DateOrder: TypeAlias = Literal["day-first", "month-first", "year-first"]
OddsFormat: TypeAlias = Literal["decimal", "fractional", "american"]
_PATHS = {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}, {"type": "null"}]}


class FileOptions(Options):
    """Which files to read, and how."""

    files: Annotated[Any, WithJsonSchema(_PATHS)] = Field(
        default=None,
        description="A file, folder or glob, or a list of them; from Python, also a DataFrame. "
        "Default: the folder that `simulator fetch` fills.",
    )
    league: str | None = Field(
        default=None, description="The league of files that have no league column. Default: from the file's name."
    )
    columns: dict[str, str] = Field(
        default={},
        description="Your column for each fact that is not recognised, as in `home_goals: Goals 1`, "
        "or for a name of your own, as in `home_spi: spi1`.",
    )
    known_before: list[str] = Field(
        default=[],
        description="Your own numeric columns that were known before kick-off. The others count as known only after.",
    )
    ignore: list[str] = Field(default=[], description="Columns to leave out.")
    aliases: dict[str, str] = Field(default={}, description="Team names to replace, as in `Villareal: Villarreal`.")
    date_order: DateOrder | None = Field(
        default=None, description="How to read a date such as 01/02/2024. Default: as the file's other dates show."
    )
    timezone: str | None = Field(
        default=None, description="Of times that name no zone, such as Europe/London. Default: the source's own."
    )
    encoding: str | None = Field(
        default=None, description="Of text that is not UTF-8, such as cp1253. Default: UTF-16 or Windows-1252."
    )
    odds_format: OddsFormat = Field(default="decimal", description="How prices are written: 2.5, 6/4 or +150.")
    quotes: Literal["snapshots", "changes"] | None = Field(
        default=None,
        description="Whether each time in a table of timed quotes lists all of a match's prices, or only those that "
        "changed. Default: as the rows show.",
    )

    @field_validator("files")
    @classmethod
    def _absolute(cls, files: Any, info: ValidationInfo) -> Any:
        """None, or a list of absolute paths and DataFrames."""
        if files is None:
            return None
        entries = list(files) if isinstance(files, list | tuple) else [files]
        if not entries or not all(is_frame(entry) or (isinstance(entry, str | Path) and entry) for entry in entries):
            raise ValueError("give a file, a folder, a glob, a list of them, or a DataFrame")
        if any(isinstance(entry, str) and entry == FRAME for entry in entries):
            raise ValueError("this scenario was run on a DataFrame. Pass it again from Python, or name a file")
        folder = Path((info.context or {}).get("folder") or "")
        return [entry if is_frame(entry) else os.path.realpath(folder / os.path.expanduser(entry)) for entry in entries]

    @field_serializer("files", when_used="json")
    def _names(self, files: Any) -> list[str] | None:
        return None if files is None else [FRAME if is_frame(entry) else entry for entry in files]

    @field_validator(
        "leagues",
        "known_before",
        "ignore",
        mode="before",
        json_schema_input_type=str | list[str] | None,
        check_fields=False,
    )
    @classmethod
    def _listed(cls, names: Any) -> Any:
        return [names] if isinstance(names, str | int) else names

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, zone: str | None) -> str | None:
        if zone is not None and zone not in (zones := zoneinfo.available_timezones()):
            raise ValueError(f"there is no time zone '{zone}'. {suggest(zone, zones)}")
        return zone

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            "a".encode(encoding or "utf-8")
        except LookupError:
            raise ValueError(f"there is no encoding '{encoding}'. Write one such as cp1250 or cp1253") from None
        return encoding


class JoinOptions(FileOptions):
    """A second source. It adds columns and prices to the matches, and never a match."""

    files: Annotated[Any, WithJsonSchema(_PATHS)] = Field(description="As data.files.")

    @model_validator(mode="before")
    @classmethod
    def _only_files(cls, entry: Any) -> Any:
        if isinstance(entry, dict) and entry.get("files") is None:
            raise mistake("name the files to join, as in `files: understat/`")
        return entry if isinstance(entry, dict | cls) else {"files": entry}


class DataOptions(FileOptions):
    """Where the matches come from."""

    leagues: list[str] | None = Field(default=None, min_length=1, description="The leagues to replay. Default: all.")
    join: list[JoinOptions] = Field(
        default=[], description="Other sources of columns and prices for these matches, such as `- files: understat/`."
    )
    synthetic: Annotated[InventedSource, ByName("synthetic")] | None = Field(
        default=None, description="An invented league, in place of files."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.synthetic and self.files is not None:
            raise mistake("give either `files` or `synthetic`, not both", "synthetic")
        if self.synthetic and self.join:
            raise mistake("nothing can be joined to an invented league", "join")
        return self

    @field_validator("join", mode="before", json_schema_input_type=list[JoinOptions | str] | JoinOptions | str)
    @classmethod
    def _entries(cls, entries: Any) -> Any:
        return [] if entries is None else entries if isinstance(entries, list | tuple) else [entries]
