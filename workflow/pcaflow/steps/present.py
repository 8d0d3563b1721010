"""The steps that draw and write for people."""

from collections.abc import Sequence
from pathlib import Path

from pcaflow.figures import painter, registry
from pcaflow.figures.view import View
from pcaflow.integrity import checksums
from pcaflow.reports.variance import variance_report
from pcaflow.results import Results
from pcaflow.store.disk import atomic, write_bytes, write_text


def _draw(results: Results, figures: Sequence[registry.Entry], paths: Sequence[str]) -> None:
    kinds = results.settings.figure_formats
    painted = painter.paint_all(View(results), figures, kinds)
    for path in map(Path, paths):
        with atomic(path) as draft:
            draft.write_bytes(painted[path.stem][path.suffix.removeprefix(".")])


def render(results: Results, figures: Sequence[str], report: str) -> None:
    _draw(results, registry.METHOD, figures)
    write_text(Path(report), variance_report(results))


def render_interpretation(results: Results, figures: Sequence[str]) -> None:
    _draw(results, registry.INTERPRETATION, figures)


def report(results: Results, figures: Sequence[str], page: str) -> None:
    from pcaflow.reports.page import report_page  # `render` alone should not pay for Jinja

    write_text(Path(page), report_page(results, list(map(Path, figures))))


def index(results: Results, page: str) -> None:
    from pcaflow.reports.index import index_page

    # No provenance lies beside it, so a copy of it is known by its own checksum.
    write_bytes(Path(page), checksums.sealed_page(index_page(Path(page).parent, results.settings)))
