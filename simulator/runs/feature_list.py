"""Every name that a model's `features` or a strategy's `where` can use, with its meaning."""

import inspect
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..core.conditions.vocabulary import BUILT_IN
from .features import FeatureCatalogue

_OF_THE_BET = "The bet and the match. In `where`, each home_x and away_x is also team_x and opponent_x."
_FORMS = {"home_(.+)": "home team", "away_(.+)": "away team", "(.+)_diff": "home less away"}


class Section(NamedTuple):
    name: str
    about: str
    meanings: dict[str, str]


def feature_list(catalogue: FeatureCatalogue) -> Iterator[Section]:
    yield Section("where", _OF_THE_BET, {name: word.meaning for name, word in BUILT_IN.items()})
    for each in catalogue.offered():
        about = inspect.cleandoc(type(each.features).__doc__ or "").partition("\n")[0]
        meanings = {name: _meaning(name, each.names, each.features.meanings) or about for name in each.names}
        yield Section(each.key, about, meanings)


def _meaning(name: str, names: tuple[str, ...], meanings: Mapping[str, str]) -> str:
    for form, whose in _FORMS.items():
        if name not in meanings and (found := re.fullmatch(form, name)) and f"away_{found[1]}" in names:
            meaning = _looked_up(found[1], meanings) or _looked_up(name, meanings)
            return meaning and f"{meaning} ({whose})"
    return _looked_up(name, meanings)


def _looked_up(name: str, meanings: Mapping[str, str]) -> str:
    return meanings.get(name) or next((text for key, text in meanings.items() if fnmatchcase(name, key)), "")
