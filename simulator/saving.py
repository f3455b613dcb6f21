"""Writing a run's folder with its report."""

from .analysis.run import Run
from .runs.folder.destination import Destination
from .runs.folder.files import write_run


def saved(result: Run, destination: Destination | None, report: bool) -> Run:
    if destination is not None:
        with destination.writing() as folder:
            write_run(result, folder)
            if report:
                from .report import render

                (folder / "report.html").write_text(render(result), encoding="utf-8")
    return result
