"""`cache`."""

import click


@click.command()
@click.option("--limit", metavar="SIZE", help="Keep at most this much from now on, such as 500MB or 10GB.")
@click.option("--clear", is_flag=True, help="Delete every entry. Later runs do the work again.")
def cache(limit: str | None, clear: bool) -> None:
    """Show, limit or clear the stored work."""
    from ..cache import space
    from ..core.storage import cache_folder
    from .terminal import say, show_table

    if limit is not None:
        space.set_limit(limit)
    if clear:
        space.shrink_to(0)
    sizes: dict[str, list[int]] = {}
    for entry in space.entries():
        sizes.setdefault(entry.path.parent.name, []).append(entry.size)
    say(str(cache_folder()), "bold")
    if sizes:
        rows = [[kind, f"{len(each):,}", space.in_words(sum(each))] for kind, each in sorted(sizes.items())]
        show_table(["kind", "entries", "size"], rows, left=1)
    used = sum(map(sum, sizes.values()))
    say(f"{space.in_words(used)} of at most {space.in_words(space.limit())}. What was least lately used makes way.")
