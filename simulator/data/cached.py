"""Datasets kept on disk, so that the same files are read and checked only once."""

from dataclasses import replace

from ..cache import store
from ..core.dataset import Dataset
from ..core.markets import Markets

LARGE = 50_000  # matches


def save_dataset(key: str, data: Dataset) -> None:
    save = store.save_meanwhile if len(data) > LARGE else store.save
    save("data", key, replace(data, markets={}))


def recall_dataset(key: str, markets: Markets) -> Dataset | None:
    store.wait_for_writes()
    data: Dataset | None = store.recall("data", key)
    return None if data is None else replace(data, markets=markets)
