"""From a scenario's `data` block to its matches."""

import shlex
from collections.abc import Collection
from dataclasses import replace
from datetime import date
from typing import cast

from ..cache import store
from ..cache.fingerprint import Fingerprint
from ..core.dataset import Dataset
from ..core.errors import SimulatorError, nearest, suggest
from ..core.markets import Markets
from ..core.memory import check_memory
from ..core.plugin_errors import call_plugin
from ..core.progress import Progress, quietly
from ..core.threads import one_thread
from ..plugin.registry import Registry
from ..plugin.sources import InventedSource
from .clean.combining import combined
from .clean.extra_time import after_ninety_minutes, with_unsettled_noted
from .clean.teams import name_key
from .join.joining import joined
from .leagues import LEAGUE_COUNTRIES
from .options import DataOptions
from .read.files import DataFile, data_folder, divisions_in, files_in, find_files
from .read.matches import as_dataset
from .read.reader import FileReader

PER_BYTE = 1.5  # bytes of memory for each of a file's, at the least
LARGE = 50_000  # matches
FETCH_FROM = 2005  # the first season with average and best prices


def load(
    options: DataOptions,
    registry: Registry | None = None,
    cache: bool = True,
    markets: Collection[str] = (),
    progress: Progress = quietly,
) -> Dataset:
    """Every match of the wanted leagues, checked and in the canonical order. An invented one quotes the `markets`."""
    registry = registry or Registry()
    if options.synthetic:
        data = invented(options.synthetic, registry.markets, markets)
        return data[data.in_leagues(chosen_leagues(options.leagues, data, "data.leagues"))]
    if options.files is None and not files_in(data_folder()):
        raise SimulatorError(f"There is no data in {data_folder()} yet. {_fetch_advice(options.leagues or ['E0'])}")
    wanted = {name_key(league) for league in options.leagues or ()}
    files, elsewhere = [], set()
    for file in find_files(options):
        divisions = divisions_in(file) if wanted else set()
        if divisions and wanted.isdisjoint(map(name_key, divisions)):
            elsewhere |= divisions
        else:
            files.append(file)
    sources = [files, *(list(find_files(entry)) for entry in options.join)]
    digests = [[(file.name, file.digest, file.named) for file in each] for each in sources]
    plugins = [*registry.sources.values(), *registry.markets.values()]
    fingerprint = Fingerprint(options.model_dump(mode="json", exclude={"files"}), plugins)
    reading = fingerprint.on_disk(registry.files) if cache else None
    key = reading and f"{reading} {digests}"
    store.wait_for_writes()
    if key and (recalled := store.recall("data", key)):
        return replace(cast(Dataset, recalled), markets=registry.markets)
    needed = PER_BYTE * sum(file.size for each in sources for file in each)
    check_memory(needed, "Reading these files", "Name fewer in data.files")
    data = _read(files, options, registry, elsewhere, reading if len(files) > 1 else None, progress)
    for entry, others in zip(options.join, sources[1:], strict=True):
        data = after_ninety_minutes(joined(data, others, entry, registry))
    data = replace(with_unsettled_noted(data), digests={name: digest for each in digests for name, digest, _ in each})
    if key:
        save = store.save_meanwhile if len(data) > LARGE else store.save
        save("data", key, replace(data, markets={}))
    return data


@one_thread()
def invented(source: InventedSource, markets: Markets, wanted: Collection[str] = ()) -> Dataset:
    columns = call_plugin(f"The source '{source.type}'", None, source.invent, markets, wanted)
    return replace(as_dataset(columns, source, markets, {}, ()), synthetic=True).in_order()


def chosen_leagues(wanted: list[str] | None, data: Dataset, key: str) -> list[str]:
    known = {league.casefold(): league for league in sorted(set(data.league))}
    for league in wanted or ():
        if league.casefold() not in known:
            raise SimulatorError(f"{key}: the data has no league '{league}'. {suggest(league, known.values())}")
    return sorted({known[league.casefold()] for league in wanted}) if wanted else list(known.values())


def _read(
    files: list[DataFile],
    options: DataOptions,
    registry: Registry,
    elsewhere: set[str],
    key: str | None,
    progress: Progress,
) -> Dataset:
    reader = FileReader(progress(files, "Reading files", len(files)), options, registry, options.leagues, key=key)
    present = reader.leagues | elsewhere
    missing = [name for name in options.leagues or () if name_key(name) not in set(map(name_key, present))]
    if missing and options.files is None and all(name.upper() in LEAGUE_COUNTRIES for name in missing):
        raise SimulatorError(f"{data_folder()} has no data for {', '.join(missing)} yet. {_fetch_advice(missing)}")
    if missing and present:
        close = nearest(missing[0], present, cutoff=0.65)
        remedy = f"Did you mean '{close[0]}'?" if close else "Add its files, or take it out of data.leagues."
        raise SimulatorError(
            f"data.leagues: the files have no league '{missing[0]}'. They have {', '.join(sorted(present))}. {remedy}"
        )
    if not reader.parts:
        why = (
            f"{reader.skipped[0].file}: {reader.skipped[0].reason}"
            if reader.skipped
            else f"{files[0].name} has no rows"
        )
        raise SimulatorError(f"No matches were found. {why.rstrip('.')}. Check data.files and data.columns.")
    reader.check_columns()
    matches = combined(reader.parts, options.aliases, registry.sources)
    return replace(matches, notes=(*reader.skipped, *matches.notes))


def _fetch_advice(leagues: list[str]) -> str:
    today = date.today()
    names = shlex.join(name.upper() if name.upper() in LEAGUE_COUNTRIES else name for name in leagues)
    command = f"simulator fetch {names} --seasons {FETCH_FROM}-{today.year - (today.month < 9)}"
    return f"Name your own files with --data, or download some:\n  {command}"
