"""Mistakes that a user can mend."""

import difflib
from collections.abc import Iterable


class SimulatorError(Exception):
    """Bad input. The message names the cause and the remedy, and is shown without a traceback."""


def nearest(name: str, known: Iterable[str], count: int = 1, cutoff: float = 0.6) -> list[str]:
    spellings = {option.casefold(): option for option in known}
    return [spellings[match] for match in difflib.get_close_matches(name.casefold(), spellings, count, cutoff)]


def suggest(name: str, known: Iterable[str]) -> str:
    """The sentence that follows "unknown name": the nearest valid one, or else the choice."""
    options = sorted(known)
    longer = [option for option in options if option.startswith(f"{name}-")]
    if close := longer or nearest(name, options, cutoff=0.65):
        return f"Did you mean {' or '.join(map(repr, close))}?"
    if not options:
        return "There are none to choose from."
    return f"Choose from: {', '.join(options[:40])}{', ...' if len(options) > 40 else '.'}"


def counted(count: int, thing: str, things: str = "") -> str:
    return f"{count:,} {thing if count == 1 else things or thing + 's'}"
