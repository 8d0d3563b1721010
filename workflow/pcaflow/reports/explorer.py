"""The rows and variables that the page's interactive charts hold."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from markupsafe import Markup

from pcaflow import files
from pcaflow.arrays import Indices, Vector
from pcaflow.errors import one_line
from pcaflow.figures.colour import colour_of
from pcaflow.figures.drawing.data import NO_GROUP, PALETTE
from pcaflow.figures.view import View
from pcaflow.ledger import Role
from pcaflow.reports.rendering import TEMPLATES
from pcaflow.results import Results
from pcaflow.store import tables
from pcaflow.words import Words, catalogue

# These keep the page under 15 MB, of which Plotly's script is a third.
_COLOUR_CELLS, _MOST_COLOURS, _MOST_LABELS, _MOST_ARROWS, _LONGEST_ID = 250_000, 1000, 30, 1000, 200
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


def rounded(values: Vector, digits: int) -> list[float | None]:
    return [float(f"{value:.{digits}g}") if value == value else None for value in values.tolist()]


def _scores(results: Results, rows: Indices) -> tuple[list[str], dict[int, Vector]]:
    plane = results.take(files.PLANE_INDIVIDUALS, rows)
    found = {axis: plane.to_series(j).to_numpy() for j, axis in enumerate(results.settings.axes, 1)}
    if further := [axis for axis in results.axis_correlations if axis not in found]:
        found |= dict(
            zip(further, results.take(files.SCORES, rows, further).to_numpy().T, strict=True)
        )
    return [name[:_LONGEST_ID] for name in plane.to_series(0)], dict(sorted(found.items()))


def _label_colours(
    results: Results, rows: Indices, words: Words, first: str | None
) -> list[dict[str, Any]]:
    names = tables.column_names(results[files.LABELS])[1:]
    chosen = [] if first is None or first in results.variables else [first]
    found = []
    for name in dict.fromkeys(chosen + names[:_MOST_LABELS]):
        if (colour := colour_of(results, name, words)) is None:
            continue
        cells = tables.cells(results.take(colour.file, rows, [colour.column]), 0)
        values = colour.values(cells)
        entry: dict[str, Any] = {
            "name": name,
            "kind": "labels",
            "groups": colour.legend and [one_line(group, 80) for group in colour.legend],
        }
        entry["values"] = values.tolist() if colour.legend else rounded(values.astype(float), 12)
        # The legend lumps or shortens them, and hover should not.
        if colour.legend != colour.groups:
            entry["texts"] = cells.str.head(_LONGEST_ID // 4).to_list()
        found.append(entry)
    return found


def _variable_colours(view: View, first: str | None) -> list[dict[str, Any]]:
    results, rows = view.results, view.rows
    room = min(_MOST_COLOURS, _COLOUR_CELLS // len(rows))
    chosen = sorted(
        {
            *view.by_contribution[:room],
            *(j for j, name in enumerate(results.variables) if name == first),
        }
    )
    values = results.take(results.analysed, rows, [j + 1 for j in chosen]).to_numpy()
    return [
        {
            "name": results.variables[j],
            "kind": "variables",
            "groups": None,
            "values": rounded(column, 10),
        }
        for j, column in zip(chosen, values.T, strict=True)
    ]


def _arrows(view: View) -> dict[str, Any]:
    results = view.results
    names = results.variables + results.ledger.named(Role.SUPPLEMENTARY)
    on_plane, p = results.plane_correlations, len(results.variables)
    r = np.full((len(names), len(results.axis_correlations)), np.nan)
    r[:p] = np.column_stack(list(results.axis_correlations.values()))
    extra = results.table(files.VARIABLES).filter(pl.col("supplementary"))
    for column, axis in enumerate(results.axis_correlations):
        if axis in results.settings.axes:
            r[p:, column] = on_plane[p:, results.settings.axes.index(axis)]
        elif len(on_axis := extra.filter(component=f"PC{axis}")):
            r[p:, column] = on_axis["correlation"].to_numpy()
    # Each axis gets its share of the arrows, or the later ones would have none.
    ranks = np.argsort(np.argsort(-np.abs(np.nan_to_num(r)), axis=0, kind="stable"), axis=0).min(
        axis=1
    )
    shown = np.sort(
        np.argsort(np.where(np.arange(len(names)) >= p, -1, ranks), kind="stable")[:_MOST_ARROWS]
    )
    return {
        "names": [names[j][:_LONGEST_ID] for j in shown],
        "labels": [view.short_names[j] for j in shown],
        "supplementary": (shown >= p).tolist(),
        "correlations": [rounded(column, 12) for column in r[shown].T],
    }


def explorer_data(view: View) -> dict[str, Any]:
    results, rows, new_rows, words = view.results, view.rows, view.new_rows, view.words
    ids, scores = _scores(results, rows)
    if new_rows is not None:  # they follow the fitted rows, on the axes that they have
        ids += new_rows["id"].str.head(_LONGEST_ID).to_list()
        for axis, values in scores.items():
            new = new_rows[f"PC{axis}"] if f"PC{axis}" in new_rows else [np.nan] * len(new_rows)
            scores[axis] = np.concatenate([values, new])
    first = view.colour.name if view.colour else None
    colours = _label_colours(results, rows, words, first) + _variable_colours(view, first)
    return {
        "ids": ids,
        "fitted": len(rows),
        "sampled": len(rows) < results.rows,
        "supplementary": np.flatnonzero(np.isin(rows, results.supplementary_rows)).tolist(),
        "axes": [
            {
                "column": f"PC{axis}",
                "name": words.axis(axis),
                "title": view.axis_title(axis),
                "scores": rounded(values, 12),
            }
            for axis, values in scores.items()
        ],
        "plane": [list(scores).index(axis) for axis in results.settings.axes],
        "colours": colours,
        "colour": next((index for index, one in enumerate(colours) if one["name"] == first), None),
        "variables": _arrows(view),
        "palette": [*PALETTE, NO_GROUP],
    }


def _plotly_script() -> Markup:
    # Found without importing plotly, which takes longer than making this page.
    spec = find_spec("plotly")
    assert spec is not None and spec.origin is not None
    return Markup(
        (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    )


def template_values(view: View) -> dict[str, Any]:
    data = explorer_data(view)
    data["words"] = {key: catalogue(view.words.language)[key] for key in _SCRIPT_WORDS}
    return {
        "data": data,
        "scale_note": str(view.scale_note),
        "plotly": _plotly_script(),
        "script": Markup((TEMPLATES / "report.js").read_text(encoding="utf-8")),
    }
