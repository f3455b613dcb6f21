"""Bytes into text."""

import math

from charset_normalizer import from_bytes

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decoded(data: bytes) -> str | None:
    """The first encoding that fits wins: by looks alone, a page of numbers in UTF-8 can pass for Windows-1252."""
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    return str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding))) if readings else None
