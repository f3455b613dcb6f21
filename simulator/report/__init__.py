"""`report.html`: one file that opens offline and requests nothing."""

from ..analysis.run import Run


def render(run: Run) -> str:
    # On use, since the terminal shares the report's sentences and needs no templates.
    from .contents import Contents
    from .page import filled

    return filled("report.html", run=run, page=Contents(run))
