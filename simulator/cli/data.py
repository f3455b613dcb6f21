"""`simulator data`: what was read, and what was set aside and why."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from ..data.dataset import Dataset, Note
    from ..data.source import Source

SHOWN = 20  # notes of each kind, without --all


def _pairs(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in value for value in values):
        raise click.BadParameter(f"write it as {parameter.metavar}")
    return {name.strip(): text.strip() for name, _, text in (value.partition("=") for value in values)}


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print everything as JSON.")
@click.option("--all", "in_full", is_flag=True, help=f"List every note, not only the first {SHOWN} of each kind.")
@click.option("--leagues", multiple=True, metavar="LEAGUE", help="Read only this league. Can be repeated.")
@click.option("--league", metavar="NAME", help="The league of files that have no league column.")
@click.option("--column", "columns", multiple=True, metavar="FACT=COLUMN", callback=_pairs, help="As data.columns.")
@click.option("--alias", "aliases", multiple=True, metavar="OLD=NEW", callback=_pairs, help="As data.aliases.")
@click.option("--known-before", multiple=True, metavar="COLUMN", help="As data.known_before.")
@click.option("--date-order", type=click.Choice(["day-first", "month-first", "year-first"]), help="As data.date_order.")
@click.option("--odds-format", type=click.Choice(["decimal", "fractional", "american"]), help="As data.odds_format.")
@click.option("--no-cache", is_flag=True, help="Read the files again, even if they have not changed.")
def data(paths: tuple[str, ...], as_json: bool, in_full: bool, no_cache: bool, **options: Any) -> None:
    """Show what was read from data files, and what was set aside and why.

    A PATH is a file, a folder or a glob, or a scenario file for its `data` block. Default: the folder that `fetch`
    fills.
    """
    from ..data.coverage import coverage
    from ..data.load import load

    given = {name: value for name, value in options.items() if value}
    matches = load(_source([Path(path) for path in paths], given), cache=not no_cache)
    seasons = coverage(matches)
    if as_json:
        click.echo(json.dumps({"seasons": seasons, "notes": [note._asdict() for note in matches.notes]}, indent=1))
        return
    _show_seasons(seasons)
    _show_bookmakers(seasons)
    _show_notes(matches.notes, None if in_full else SHOWN)
    _show_totals(matches, seasons)


def _source(paths: list[Path], given: dict[str, Any]) -> "Source":
    from ..data.source import Source

    if not paths or paths[0].suffix.lower() not in (".yaml", ".yml"):
        return Source(files=paths or None, **given)
    from ..scenario.draft import Draft

    draft = Draft.of(paths[0], paths[1:] or None, {f"data.{name}": value for name, value in given.items()})
    source = draft.scenario(draft.registry()).data
    if source.synthetic:
        raise click.UsageError(f"{paths[0]} uses an invented league, so it reads no files.")
    return source


def _show_seasons(seasons: list[dict[str, Any]]) -> None:
    counts = ("league", "season", "matches", "unplayed", "home_goals", "away_goals")
    rows = [
        [season[name] for name in counts]
        + [max(season[moment].get("1x2", {}).values(), default=0) for moment in ("early", "closing")]
        for season in seasons
    ]
    _show_table([*(name.replace("_", " ") for name in counts), "early prices", "closing prices"], rows)


def _show_bookmakers(seasons: list[dict[str, Any]]) -> None:
    """Matches priced in full."""
    books = [(moment, market) for moment in ("early", "closing") for market in ("1x2", "totals", "handicap")]
    counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    years: dict[str, set[int]] = defaultdict(set)
    for season in seasons:
        for moment, market in books:
            for bookmaker, count in season[moment].get(market, {}).items():
                counts[bookmaker][moment, market] += count
                years[bookmaker].add(season["season"])
    rows = [
        [name, f"{min(years[name])}-{max(years[name])}", *(counts[name][book] or "" for book in books)]
        for name in sorted(counts)
    ]
    _show_table(["bookmaker", "seasons", *(" ".join(book).removeprefix("early ") for book in books)], rows)


def _show_table(header: list[str], rows: list[list[Any]]) -> None:
    table = [header, *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for first, *rest in table if rows else ():
        click.echo("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip())
    click.echo(nl=bool(rows))


def _show_notes(notes: Sequence["Note"], most: int | None) -> None:
    from ..data.coverage import KINDS, set_aside

    for kind in KINDS:
        if found := [note for note in notes if note.kind == kind]:
            click.secho(f"{set_aside(found)}:", bold=True)
            for note in found[:most]:
                click.echo(f"  {note.file.removeprefix(f'{Path.cwd()}/')}, line {note.line}: {note.reason}")
            click.echo(
                f"  ... and {len(found) - most:,} more, which --all lists\n" if most and len(found) > most else ""
            )


def _show_totals(matches: "Dataset", seasons: list[dict[str, Any]]) -> None:
    from ..data.coverage import set_aside

    for moment, columns in (("before", matches.extra), ("after", matches.stats)):
        if columns:
            click.echo(f"Known {moment} the match: {', '.join(columns)}")
    played = sum(season["matches"] for season in seasons)
    click.echo(
        f"{played:,} played and {len(matches) - played:,} unplayed; {set_aside(matches.notes) or 'nothing set aside'}."
    )
