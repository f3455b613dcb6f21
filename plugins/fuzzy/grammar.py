"""Reading rules that a user has written, in the words that the models print."""

import re
from dataclasses import dataclass

from .sentences import LEVELS, UNITS, amount, spoken

EXAMPLE = "IF elo difference is high AND away form points is not high THEN +1.3 goals"
OTHERS = ("every other input", "every input")
_LEVEL, _NUMBER = "|".join(LEVELS), r"[-+]?\d{1,9}(?:\.\d+)?"


@dataclass(frozen=True)
class Clause:
    """`input` is in the set `LEVELS[level]`, or is not."""

    input: str
    level: int
    negated: bool


@dataclass(frozen=True)
class Rule:
    """It fires if all the clauses of any alternative hold. It concludes an `amount`, or else a `level`."""

    premise: str
    alternatives: list[list[Clause]]
    amount: float | None
    level: int | None


def parsed(sentence: str, target: str) -> Rule:
    """AND binds more tightly than OR. Raises ValueError, with the remedy."""
    text = " ".join(sentence.replace("−", "-").split()).rstrip(".")
    if not (parts := re.fullmatch(r"(?i)if (.+?),? then (.+)", text)):
        raise ValueError(f"a rule needs IF and THEN, as in '{EXAMPLE}'")
    if "(" in parts[1]:
        raise ValueError(
            "a premise has no brackets. AND binds first, so write 'a AND (b OR c)' as 'a AND b OR a AND c'"
        )
    alternatives = [
        [_clause(clause) for clause in re.split("(?i) and ", alternative)]
        for alternative in re.split("(?i) or ", parts[1])
    ]
    return Rule(parts[1], alternatives, *_conclusion(parts[2].lower(), target))


def feature_name(words: str) -> str:
    """The feature that is spoken so: 'elo difference' is elo_diff."""
    return re.sub("(?i) difference$", " diff", words).replace(" ", "_")


def _clause(text: str) -> Clause:
    if not (parts := re.fullmatch(f"(?i)(?!not )(.+) (?:is|are) (not )?({_LEVEL})", text)):
        raise ValueError(f"'{text}' must read 'FEATURE is WORD' or 'FEATURE is not WORD', with {_choices()}")
    subject = parts[1].lower() if parts[1].lower() in OTHERS else parts[1]
    return Clause(subject, LEVELS.index(parts[3].lower()), bool(parts[2]))


def _conclusion(text: str, target: str) -> tuple[float | None, int | None]:
    unit = UNITS[target].partition(" ")[2] if target in UNITS else "goals?(?: to the home side)?"
    number, named = f"({_NUMBER})(?: {unit})?", f"{spoken(target)} is ({_LEVEL})"
    if parts := re.fullmatch(number, text):
        return float(parts[1]), None
    if parts := re.fullmatch(rf"{named}(?: \(about {number}\))?", text):
        return (float(parts[2]), None) if parts[2] else (None, LEVELS.index(parts[1]))
    raise ValueError(
        f"'THEN {text}' must give an amount, as in 'THEN {amount(0.5, target)}', "
        f"or read 'THEN {spoken(target)} is WORD', with {_choices()}"
    )


def _choices() -> str:
    return f"one of the words {', '.join(LEVELS)}"
