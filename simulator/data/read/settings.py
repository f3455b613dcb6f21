"""How one table is read: as the user says, or else as its source knows."""

from dataclasses import dataclass

from ...core.markets import Markets
from ...core.plugin_errors import call_plugin
from ...core.table import Table
from ...plugin.sources import Source
from ..options import FileOptions
from .price_names import PriceNames


@dataclass(frozen=True)
class Settings:
    options: FileOptions
    source: Source
    markets: Markets
    names: PriceNames
    odds_format: str
    timezone: str | None
    snapshots: bool | None

    @classmethod
    def of(cls, table: Table, options: FileOptions, source: Source, names: PriceNames) -> "Settings":
        who = f"The source '{source.type}'"
        odds_format = call_plugin(who, None, source.odds_format, table)
        snapshots = call_plugin(who, None, source.snapshots, table)
        snapshots = snapshots if options.quotes is None else options.quotes == "snapshots"
        zone = options.timezone or source.timezone
        return cls(options, source, names.markets, names, odds_format or options.odds_format, zone, snapshots)
