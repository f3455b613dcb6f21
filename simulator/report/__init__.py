"""`report.html`: one file that opens offline."""

from html import escape

from ..analysis.run import Run


def render(run: Run) -> str:
    return f'<!doctype html><meta charset="utf-8"><title>{escape(run.name)}</title><pre>{escape(repr(run))}</pre>'
