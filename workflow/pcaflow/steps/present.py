"""The steps that draw and write for people."""

from collections.abc import Iterable
from pathlib import Path

from pcaflow.figures.drawing import Drawing
from pcaflow.figures.painter import paint_all
from pcaflow.reports.variance import variance_report as report_text
from pcaflow.settings import Settings
from pcaflow.store.files import atomic, write_text
from pcaflow.store.tables import Source
from pcaflow.views.interpretation import Interpretation
from pcaflow.views.run import Run
from pcaflow.views.seven import seven


def _save(drawings: Iterable[tuple[str, Drawing]], figures: list[Path]) -> None:
    kinds = sorted({path.suffix[1:] for path in figures})
    painted = paint_all(drawings, kinds)
    for path in figures:
        with atomic(path) as draft:
            draft.write_bytes(painted[path.stem][kinds.index(path.suffix[1:])])


def render(figures: list[Path], variance_report: Path, settings: Settings, **files: Source) -> None:
    run = Run(files, settings)
    _save(seven(run), figures)
    write_text(variance_report, report_text(run))


def render_interpretation(figures: list[Path], settings: Settings, **files: Source) -> None:
    _save(Interpretation(Run(files, settings)).drawings(), figures)


def report(report: Path, figures: list[Path], settings: Settings, **files: Source) -> None:
    from pcaflow.reports.page import report_page

    write_text(report, report_page(Run(files, settings), figures))


def index(index: Path, settings: Settings, **_: Source) -> None:
    from pcaflow.reports.page import index_page

    write_text(index, index_page(index.parent, settings))
