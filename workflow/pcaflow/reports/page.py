"""`report.html`."""

from pathlib import Path
from typing import Any

from pcaflow import files
from pcaflow.figures.view import View
from pcaflow.ledger import Role
from pcaflow.reports import account, axes, evidence, explorer, lesson, stills
from pcaflow.reports.rendering import render
from pcaflow.reports.setting_words import setting_text
from pcaflow.results import Results
from pcaflow.settings.checks import RETENTION_RULES
from pcaflow.words import Escaped, Words

_NAMED_FIRST, _NAMED_IN_RECORD, _LISTED = 4, 50, 200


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
        steps=list(lesson.steps(results, words)),
        rotated=rotated,
        methods=_methods(results),
        record=_record(results, words),
        **explorer.template_values(view),
        **stills.template_values(view, figures),
    )
