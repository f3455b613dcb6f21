"""A run as a notebook displays it."""

from html import escape
from pathlib import Path

from ..analysis.forecasts import best_first
from ..analysis.run import Run
from ..analysis.strategies import ranked
from ..core.errors import SimulatorError, suggest
from .contents import Contents
from .page import filled

ROWS = 25


def verdict_table(run: Run) -> str:
    """Plain HTML with no script or style sheet, which takes the notebook's own look."""
    scores = best_first(run.scores)
    return filled("notebook.html", run=run, summary=ranked(run.summary), scores=scores, most=ROWS)


class Charts:
    """A run's charts as a page of their own, which a notebook displays in a frame."""

    def __init__(self, run: Run, strategy: str | None, beside: str | None) -> None:
        for name in (strategy, beside):
            if name is not None and name not in run.accounts:
                raise SimulatorError(f"The run has no strategy '{name}'. {suggest(name, run.accounts)}")
        self.html = filled("charts.html", run=run, page=Contents(run), followed=strategy or "", beside=beside or "")

    def save(self, path: str | Path) -> None:
        """Write the page to a file at `path`, for a browser."""
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        frame = 'title="Charts" sandbox="allow-scripts" style="width:100%;height:760px;border:0"'
        return f'<div><iframe {frame} srcdoc="{escape(self.html)}"></iframe></div>'

    def __repr__(self) -> str:
        return "<Charts: a notebook displays them; elsewhere, use .save('charts.html')>"
