"""`report.html`: one file that opens offline and requests nothing."""

from ..analysis.run import Run


def render(run: Run) -> str:
    from .page import filled  # on use, since the terminal shares the report's sentences and needs no templates

    return filled(run)
