"""Datasets kept on disk, so that the same files are read and checked only once."""

from dataclasses import fields
from typing import Any

import numpy as np

from ..cache import store
from ..core.arrays import numbered
from ..core.dataset import Dataset, Fact, Matches, Note
from ..core.markets import Markets
from ..core.quotes import Listing, Quotes

KEPT = 20  # entries; the whole archive takes about 150 MB


def save_dataset(key: str, data: Dataset) -> None:
    about: dict[str, Any] = {"notes": data.notes, "digests": data.digests, "listings": list(data.quotes), "names": {}}
    about["joins"] = data.joins
    about["facts"] = {name: fact[1:] for name, fact in data.facts.items()}
    arrays = {f"fact {number}": fact.values for number, fact in enumerate(data.facts.values())}
    for name, column in data.columns().items():
        if column.dtype == object:
            about["names"][name], column = numbered(column)
        arrays[f"match {name}"] = column
    for number, quotes in enumerate(data.quotes.values()):
        arrays |= {f"{name} {number}": column for name, column in vars(quotes).items()}
    store.save("data", key, store.Entry(about, arrays), KEPT)


def recall_dataset(key: str, markets: Markets) -> Dataset | None:
    if (entry := store.recall("data", key)) is None:
        return None
    about, arrays = entry
    columns: dict[str, Any] = {each.name: arrays[f"match {each.name}"] for each in fields(Matches)}
    columns |= {name: np.array(names, object)[columns[name]] for name, names in about["names"].items()}
    return Dataset(
        **columns,
        markets=markets,
        quotes={
            Listing(*listing): Quotes(*(arrays[f"{each.name} {number}"] for each in fields(Quotes)))
            for number, listing in enumerate(about["listings"])
        },
        facts={name: Fact(arrays[f"fact {at}"], *rest) for at, (name, rest) in enumerate(about["facts"].items())},
        notes=tuple(Note(*note) for note in about["notes"]),
        digests=about["digests"],
        joins=tuple(about["joins"]),
    )
