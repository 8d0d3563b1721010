"""`report.html` and `index.html`."""

import base64
import io
import json
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup
from PIL import Image

from pcaflow.artifacts import ARTIFACTS, stored_parts
from pcaflow.figures.drawing import Drawing
from pcaflow.figures.painter import paint_all
from pcaflow.reports import account, axes, evidence, lesson
from pcaflow.reports.downloads import downloads
from pcaflow.results import Results
from pcaflow.settings import Settings
from pcaflow.settings.checks import RETENTION_RULES
from pcaflow.views.explorer import explorer_data
from pcaflow.views.interpretation import Interpretation
from pcaflow.views.run import Run
from pcaflow.views.seven import seven
from pcaflow.words import Said, Words, catalogue

_TEMPLATES = Path(__file__).parent / "templates"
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


def _render(template: str, words: Words, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Words has escaped these already.
        finalize=lambda value: Markup(value) if isinstance(value, Said) else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    style = Markup((_TEMPLATES / "page.css").read_text(encoding="utf-8"))
    return environment.get_template(template).render(words=words, style=style, **values)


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
        image.save(smaller := io.BytesIO(), kind := "jpeg", quality=70)
        png = smaller.getvalue()
    address = f"data:image/{kind};base64,{base64.b64encode(png).decode()}"
    return {"address": address, "width": round(image.width * _CSS_PIXELS_PER_DOT)}


def _images(figures: list[Path], drawings: Iterable[tuple[str, Drawing]]) -> dict[str, Any]:
    """Each figure for inlining: the stored PNG, or one drawn now if none was asked for."""
    found = {path.stem: path.read_bytes() for path in figures if path.suffix == ".png"}
    if not found:
        found = {name: png for name, (png,) in paint_all(drawings, ["png"]).items()}
    return {name: _inlined(png) for name, png in found.items()}


def _findings(run: Run, words: Words) -> dict[str, list[Said]]:
    return {
        "p_shows": [
            *([axes.plane(run, words)] if axes.has_structure(run) else []),
            *axes.meanings(run, words, 3),
            *evidence.groups(run, words),
            *evidence.new_rows(run, words),
        ],
        "p_trust": [
            *axes.cautions(run, words),
            *evidence.one_row_axes(run, words),
            *axes.distinctness(run, words),
            *evidence.stability(run, words),
            *evidence.unusual(run, words),
            *account.left_out(run, words, _NAMED_FIRST),
            *account.cautions(run, words, _NAMED_FIRST),
        ],
    }


def _methods(run: Run) -> str:
    words = Words(run.settings.language)
    counts = {
        "rows": words("rows", count=run.n),
        "variables": words("variables", count=len(run.variables)),
    }
    sentences = [
        words("p_methods_text", version=run.provenance["versions"]["pcaflow"], **counts),
        *account.treatment(run, words),
    ]
    settings, extra = (
        run.settings,
        run.columns_with_role("supplementary") + run.ledger["supplementary_rows"],
    )
    sentences += [words("method_extra", names=words.names(extra))] * bool(extra)
    sentences += [axes.plane(run, words), *axes.kept(run, words)]
    if settings.components in RETENTION_RULES:
        sentences.append(
            words(
                f"method_{settings.components}",
                seed=str(settings.seed),
                level=words.level(settings.confidence),
            )
        )
    sentences += [words("method_varimax")] * (settings.rotation == "varimax")
    sentences += [
        words("method_bootstrap", count=settings.bootstrap, seed=str(settings.seed))
    ] * bool(settings.bootstrap)
    return " ".join(sentences)


def _record(run: Run, words: Words) -> dict[str, Any]:
    provenance = run.provenance
    return {
        "sentences": [
            *account.left_out(run, words, _NAMED_IN_RECORD),
            *account.roles(run, words, _NAMED_IN_RECORD),
            *account.cautions(run, words, _NAMED_IN_RECORD),
            *evidence.untested(run, words),
            *account.conventions(run, words),
        ],
        "columns": run.ledger["columns"][:_LISTED],
        "more_columns": max(0, len(run.ledger["columns"]) - _LISTED),
        # A page is mailed, and the folders of its author's machine are not the reader's concern.
        "inputs": [
            (Path(one["file"]).name, one["sha256"]) for one in provenance["inputs"][:_LISTED]
        ],
        "settings": {
            key: _setting_text(key, value) for key, value in provenance["settings"].items()
        },
        "versions": provenance["versions"],
    }


def _setting_text(key: str, value: Any) -> str:
    if value and key in ("input", "output", "sample_sheet", "new_rows"):
        value = [Path(one).name for one in value] if isinstance(value, list) else Path(value).name
    return json.dumps(value, ensure_ascii=False)[:300]


def report_page(run: Run, figures: list[Path]) -> str:
    words, aids = Words(run.settings.language, "html"), Interpretation(run)
    data = explorer_data(run, aids.rows, aids.new_rows)
    tables, table_of = downloads(run, aids.rows)
    data["tables"] = {name: table._asdict() for name, table in tables.items()}
    data["words"] = {key: catalogue(words.language)[key] for key in _SCRIPT_WORDS}
    shown = {
        "contributions": True,
        "loadings": True,
        "biplot": True,
        "groups": aids.grouping,
        "outliers": True,
    }
    shown["associations"] = bool(tables["associations"].columns[0])
    inputs = run.ledger["inputs"]
    return _render(
        "report.html",
        words,
        name=Path(inputs[0]["file"]).name + " …" * (len(inputs) > 1),
        run=run,
        plane_percent=words.percent(run.percent_of(1) + run.percent_of(2)),
        outliers=evidence.outlier_counts(run)[0],
        findings=_findings(run, words),
        data=data,
        images=_images(
            figures, (pair for source in (seven(run), aids.drawings()) for pair in source)
        ),
        aids=[name for name, there in shown.items() if there],
        tables=tables,
        table_of=table_of,
        steps=list(lesson.steps(run, words)),
        rotated=lesson.stored_excerpt(run, words, "rotated_loadings")
        if "rotated_loadings" in run
        else None,
        methods=_methods(run),
        record=_record(run, words),
        scale_note=words(f"f_scale_{run.settings.scores_from}"),
        plotly=_plotly_script(),
        script=Markup((_TEMPLATES / "report.js").read_text(encoding="utf-8")),
    )


def index_page(folder: Path, settings: Settings) -> str:
    words, analyses = Words(settings.language, "html"), []
    for name, own in (settings.analyses or {}).items():
        stored = Results({key: stored_parts(folder / name, key) for key in ARTIFACTS})
        analyses.append(
            {
                "name": name,
                "link": f"{quote(name)}/report.html",
                "changes": {
                    key: _setting_text(key, value).strip('"') for key, value in own.items()
                },
                "rows": stored.n,
                "variables": len(stored.variables),
                "percent": stored.eigenvalues["percent"].head(10).to_list(),
            }
        )
    return _render("index.html", words, analyses=analyses)
