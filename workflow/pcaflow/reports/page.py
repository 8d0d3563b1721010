"""`report.html`."""

import base64
import io
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from markupsafe import Markup
from PIL import Image

from pcaflow import files
from pcaflow.figures import registry
from pcaflow.figures.painter import paint_all
from pcaflow.figures.view import View
from pcaflow.ledger import Role
from pcaflow.reports import account, axes, evidence, lesson
from pcaflow.reports.downloads import download
from pcaflow.reports.explorer import explorer_data
from pcaflow.reports.rendering import TEMPLATES, render
from pcaflow.reports.setting_words import setting_text
from pcaflow.results import Results
from pcaflow.settings.checks import RETENTION_RULES
from pcaflow.words import Escaped, Words, catalogue

_LARGEST_PNG, _CSS_PIXELS_PER_DOT = 400_000, 0.58
_NAMED_FIRST, _NAMED_IN_RECORD, _LISTED = 4, 50, 200
_SCRIPT_WORDS = (
    "missing",
    "decimal",
    "thousands",
    "f_supplementary",
    "p_found",
    "p_not_found",
    "p_not_in_sample",
    "f_new_rows",
    "colon",
    "p_shown",
    "p_no_3d",
)


def _plotly_script() -> Markup:
    # Found without importing plotly, which takes longer than making this page.
    spec = find_spec("plotly")
    assert spec is not None and spec.origin is not None
    return Markup(
        (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    )


def _inlined(png: bytes) -> dict[str, Any]:
    image, kind = Image.open(io.BytesIO(png)), "png"
    if len(png) > _LARGEST_PNG:  # a noisy heat map
        kind, smaller = "jpeg", io.BytesIO()
        image.save(smaller, kind, quality=70)
        png = smaller.getvalue()
    address = f"data:image/{kind};base64,{base64.b64encode(png).decode()}"
    return {"address": address, "width": round(image.width * _CSS_PIXELS_PER_DOT)}


def _images(figures: list[Path], view: View) -> dict[str, Any]:
    """Each figure for inlining: the stored PNG, or one drawn now if none was asked for."""
    found = {path.stem: path.read_bytes() for path in figures if path.suffix == ".png"}
    if not found:
        found = {name: one["png"] for name, one in paint_all(view, registry.ALL, ["png"]).items()}
    return {name: _inlined(png) for name, png in found.items()}


def _findings(results: Results, words: Words) -> dict[str, list[Escaped]]:
    return {
        "p_shows": [
            *([axes.plane(results, words)] if axes.has_structure(results) else []),
            *axes.meanings(results, words, 3),
            *evidence.groups(results, words),
            *evidence.new_rows(results, words),
        ],
        "p_trust": [
            *axes.cautions(results, words),
            *evidence.one_row_axes(results, words),
            *axes.distinctness(results, words),
            *evidence.stability(results, words),
            *evidence.unusual(results, words),
            *account.left_out(results, words, _NAMED_FIRST),
            *account.cautions(results, words, _NAMED_FIRST),
        ],
    }


def _methods(results: Results) -> str:
    words = Words(results.settings.language)
    counts = {
        "rows": words("rows", count=results.n),
        "variables": words("variables", count=len(results.variables)),
    }
    sentences = [
        words(
            "p_methods_text",
            version=results.record(files.PROVENANCE)["versions"]["pcaflow"],
            **counts,
        ),
        *account.treatment(results, words),
    ]
    settings, ledger = results.settings, results.ledger
    if extra := ledger.named(Role.SUPPLEMENTARY) + ledger.supplementary_rows:
        sentences.append(words("method_extra", names=words.names(extra)))
    sentences += [axes.plane(results, words), *axes.kept(results, words)]
    if settings.components in RETENTION_RULES:
        sentences.append(
            words(
                f"method_{settings.components}",
                seed=str(settings.seed),
                level=words.level(settings.confidence),
            )
        )
    if settings.rotation == "varimax":
        sentences.append(words("method_varimax"))
    if settings.bootstrap:
        seed = str(settings.seed)
        sentences.append(words("method_bootstrap", count=settings.bootstrap, seed=seed))
    return " ".join(sentences)


def _record(results: Results, words: Words) -> dict[str, Any]:
    provenance = results.record(files.PROVENANCE)
    return {
        "sentences": [
            *account.left_out(results, words, _NAMED_IN_RECORD),
            *account.roles(results, words, _NAMED_IN_RECORD),
            *account.cautions(results, words, _NAMED_IN_RECORD),
            *evidence.untested(results, words),
            *account.conventions(results, words),
        ],
        "columns": results.ledger.columns[:_LISTED],
        "more_columns": max(0, len(results.ledger.columns) - _LISTED),
        # A page is mailed, and the folders of its author's machine are not the reader's concern.
        "inputs": [
            (Path(one["file"]).name, one["sha256"]) for one in provenance["inputs"][:_LISTED]
        ],
        "settings": {
            key: setting_text(key, value) for key, value in provenance["settings"].items()
        },
        "versions": provenance["versions"],
    }


def report_page(results: Results, figures: list[Path]) -> str:
    words, view = Words(results.settings.language, "html"), View(results)
    specs = {figure.name: figure.load() for figure in registry.ALL}
    table_of = {
        name: results.analysed if spec.table == files.DATA else spec.table
        for name, spec in specs.items()
    }
    tables = {file.name: download(view, file) for file in dict.fromkeys(table_of.values())}
    placed = [(spec.place, name) for name, spec in specs.items() if spec.place is not None]
    data = explorer_data(view)
    data["tables"] = {name: table._asdict() for name, table in tables.items()}
    data["words"] = {key: catalogue(words.language)[key] for key in _SCRIPT_WORDS}
    name = Path(results.ledger.inputs[0].file).name
    rotated = None
    if files.ROTATED_LOADINGS in results:
        rotated = lesson.stored_excerpt(results, words, files.ROTATED_LOADINGS)
    return render(
        "report.html",
        words,
        name=f"{name} …" if len(results.ledger.inputs) > 1 else name,
        results=results,
        plane_percent=words.percent(results.percent_of(1) + results.percent_of(2)),
        outliers=evidence.outlier_counts(results)[0],
        findings=_findings(results, words),
        data=data,
        images=_images(figures, view),
        interpretation=[name for _, name in sorted(placed) if specs[name].has_content(view)],
        tables=tables,
        table_of={name: file.name for name, file in table_of.items()},
        steps=list(lesson.steps(results, words)),
        rotated=rotated,
        methods=_methods(results),
        record=_record(results, words),
        scale_note=words(f"f_scale_{results.settings.scores_from}"),
        plotly=_plotly_script(),
        script=Markup((TEMPLATES / "report.js").read_text(encoding="utf-8")),
    )
