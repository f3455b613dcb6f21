"""Taking a publisher's columns under our names."""

from simulator import Column, Table


def found_in(table: Table, headings: dict[str, str]) -> dict[str, Column]:
    """The columns that the table has, under our names."""
    return {name: table[heading] for name, heading in headings.items() if table.header.has(heading)}


def both_sides(**headings: tuple[str, str]) -> dict[str, str]:
    """From a pair of headings for each name, those of `home_name` and `away_name`."""
    return {
        f"{side}_{name}": each
        for name, pair in headings.items()
        for side, each in zip(("home", "away"), pair, strict=True)
    }
