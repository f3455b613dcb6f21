"""`simulator data`: what was read, and what was set aside and why."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .options import pairs, progress_bar

if TYPE_CHECKING:
    from ..core.dataset import Dataset, Note
    from ..data.options import DataOptions
    from ..plugin.registry import Registry

SHOWN = 20  # notes of each kind, without --all


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print everything as JSON.")
@click.option("--all", "in_full", is_flag=True, help=f"List every note, not only the first {SHOWN} of each kind.")
@click.option("--leagues", multiple=True, metavar="LEAGUE", help="Read only this league. Can be repeated.")
@click.option("--join", multiple=True, metavar="PATH", help="Another source, as in data.join. Can be repeated.")
@click.option("--league", metavar="NAME", help="The league of files that have no league column.")
@click.option("--column", "columns", multiple=True, metavar="FACT=COLUMN", callback=pairs, help="As data.columns.")
@click.option("--alias", "aliases", multiple=True, metavar="OLD=NEW", callback=pairs, help="As data.aliases.")
@click.option("--known-before", multiple=True, metavar="COLUMN", help="As data.known_before.")
@click.option("--ignore", multiple=True, metavar="COLUMN", help="As data.ignore.")
@click.option("--encoding", metavar="NAME", help="As data.encoding.")
@click.option("--timezone", metavar="ZONE", help="As data.timezone.")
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
    if "join" in given:
        given["join"] = [{"files": str(Path(path).absolute())} for path in given["join"]]
    matches = load(*_options([Path(path) for path in paths], given), cache=not no_cache, progress=progress_bar)
    seasons = coverage(matches)
    if as_json:
        notes = [{key: value for key, value in note._asdict().items() if key != "match"} for note in matches.notes]
        click.echo(json.dumps({"seasons": seasons, "joins": matches.joins, "notes": notes}, indent=1))
        return
    _show_seasons(seasons, next(iter(matches.early.shapes)))
    _show_bookmakers(seasons, list(matches.markets))
    for join in matches.joins:
        _show_join(join)
    _show_notes(matches.notes, None if in_full else SHOWN)
    _show_totals(matches, seasons)


def _options(paths: list[Path], given: dict[str, Any]) -> "tuple[DataOptions, Registry]":
    from ..data.options import DataOptions
    from ..plugin.registry import Registry

    if not paths or paths[0].suffix.lower() not in (".yaml", ".yml"):
        return DataOptions(files=paths or None, **given), Registry()
    from ..scenario.raw import RawScenario

    raw = RawScenario.of(paths[0], paths[1:] or None, {f"data.{name}": value for name, value in given.items()})
    registry = raw.registry()
    options = raw.scenario(registry).data
    if options.synthetic:
        raise click.UsageError(f"{paths[0]} uses an invented league, so it reads no files.")
    return options, registry


def _show_seasons(seasons: list[dict[str, Any]], market: str) -> None:
    counts = ("league", "season", "matches", "unplayed", "home_goals", "away_goals")
    rows = [
        [season[name] for name in counts]
        + [max(season[moment].get(market, {}).values(), default=0) for moment in ("early", "closing")]
        for season in seasons
    ]
    _show_table([*(name.replace("_", " ") for name in counts), "early prices", "closing prices"], rows)


def _show_bookmakers(seasons: list[dict[str, Any]], markets: list[str]) -> None:
    """Matches priced in full."""
    books = [(moment, market) for moment in ("early", "timed", "closing", "lay") for market in markets]
    books = [(moment, market) for moment, market in books if any(market in season[moment] for season in seasons)]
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


def _show_join(join: dict[str, Any]) -> None:
    """The pairs of names that differ, and the coverage of the leagues that were found."""
    click.secho(f"{_nearby(join['files'])}: {join['joined']:,} of its {join['rows']:,} matches are joined.", bold=True)
    _show_table(["its league", "is", "matches"], [list(pair.values()) for pair in join["leagues"]], names=2)
    respelt = [list(pair.values()) for pair in join["clubs"] if pair["theirs"] != pair["ours"]]
    _show_table(["its club", "is", "matches"], respelt, names=2)
    found = {pair["ours"] for pair in join["leagues"]}
    rows = [
        [*each.values(), f"{100 * each['joined'] // max(each['matches'], 1)}%"]
        for each in join["seasons"]
        if each["league"] in found
    ]
    _show_table(["league", "season", "matches", "joined", "coverage"], rows)
    if others := sorted({each["league"] for each in join["seasons"]} - found):
        click.echo(f"It has no match of {', '.join(others)}.\n")


def _nearby(path: str) -> str:
    return path.replace(f"{Path.cwd()}/", "")


def _show_table(header: list[str], rows: list[list[Any]], names: int = 1) -> None:
    """The first columns hold `names`, and the others numbers."""
    from .terminal import say, show_table

    if rows:
        show_table(header, ([str(cell) for cell in row] for row in rows), names)
        say()


def _show_notes(notes: Sequence["Note"], most: int | None) -> None:
    from ..data.coverage import KINDS, set_aside

    for kind in KINDS:
        if found := [note for note in notes if note.kind == kind]:
            click.secho(f"{set_aside(found)}:", bold=True)
            for note in found[:most]:
                click.echo(f"  {_nearby(note.file)}, line {note.line}: {note.reason}")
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
