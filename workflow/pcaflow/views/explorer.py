"""The rows and variables that the page's interactive charts hold."""

from typing import Any

import numpy as np
import polars as pl

from pcaflow.arrays import Indices, Vector
from pcaflow.errors import one_line
from pcaflow.figures.data import NO_GROUP, PALETTE
from pcaflow.store import tables
from pcaflow.views.colour import chosen_colour, colour_of
from pcaflow.views.run import Run
from pcaflow.views.seven import by_contribution
from pcaflow.words import Words

# These keep the page under 15 MB, of which Plotly's script is a third.
_COLOUR_CELLS, _MOST_COLOURS, _MOST_LABELS, _MOST_ARROWS, _LONGEST_ID = 250_000, 1000, 30, 1000, 200


def rounded(values: Vector, digits: int) -> list[float | None]:
    return [float(f"{value:.{digits}g}") if value == value else None for value in values.tolist()]


def _scores(run: Run, rows: Indices) -> tuple[list[str], dict[int, Vector]]:
    plane = run.take("plane_individuals", rows)
    found = {axis: plane.to_series(j).to_numpy() for j, axis in enumerate(run.settings.axes, 1)}
    if further := [axis for axis in run.axis_correlations if axis not in found]:
        found |= dict(zip(further, run.take("scores", rows, further).to_numpy().T, strict=True))
    return [name[:_LONGEST_ID] for name in plane.to_series(0)], dict(sorted(found.items()))


def _label_colours(
    run: Run, rows: Indices, words: Words, first: str | None
) -> list[dict[str, Any]]:
    names = tables.column_names(run["labels"])[1:]
    chosen = [name for name in (first,) if name is not None and name not in run.variables]
    found = []
    for name in dict.fromkeys(chosen + names[:_MOST_LABELS]):
        if (colour := colour_of(run, name, words)) is None:
            continue
        cells = tables.cells(run.take(colour.artifact, rows, [colour.column]), 0)
        values = colour.values(cells)
        entry: dict[str, Any] = {
            "name": name,
            "kind": "labels",
            "groups": colour.legend and [one_line(group, 80) for group in colour.legend],
        }
        entry["values"] = values.tolist() if colour.legend else rounded(values.astype(float), 12)
        if (
            colour.legend != colour.groups
        ):  # the legend lumps or shortens them, and hover should not
            entry["texts"] = cells.str.head(_LONGEST_ID // 4).to_list()
        found.append(entry)
    return found


def _variable_colours(run: Run, rows: Indices, first: str | None) -> list[dict[str, Any]]:
    room = min(_MOST_COLOURS, _COLOUR_CELLS // len(rows))
    chosen = sorted(
        {
            *by_contribution(run)[:room],
            *(j for j, name in enumerate(run.variables) if name == first),
        }
    )
    values = run.take(run.analysed, rows, [j + 1 for j in chosen]).to_numpy()
    return [
        {
            "name": run.variables[j],
            "kind": "variables",
            "groups": None,
            "values": rounded(column, 10),
        }
        for j, column in zip(chosen, values.T, strict=True)
    ]


def _arrows(run: Run) -> dict[str, Any]:
    (names, on_plane), p = run.plane_variables, len(run.variables)
    r = np.full((len(names), len(run.axis_correlations)), np.nan)
    r[:p] = np.column_stack(list(run.axis_correlations.values()))
    extra = run.table("variables").filter(pl.col("supplementary"))
    for column, axis in enumerate(run.axis_correlations):
        if axis in run.settings.axes:
            r[p:, column] = on_plane[p:, run.settings.axes.index(axis)]
        elif len(own := extra.filter(component=f"PC{axis}")):
            r[p:, column] = own["correlation"].to_numpy()
    # Each axis gets its share of the arrows, or the later ones would have none.
    ranks = np.argsort(np.argsort(-np.abs(np.nan_to_num(r)), axis=0, kind="stable"), axis=0).min(
        axis=1
    )
    shown = np.sort(
        np.argsort(np.where(np.arange(len(names)) >= p, -1, ranks), kind="stable")[:_MOST_ARROWS]
    )
    return {
        "names": [names[j][:_LONGEST_ID] for j in shown],
        "labels": [run.short_names[j] for j in shown],
        "supplementary": (shown >= p).tolist(),
        "correlations": [rounded(column, 12) for column in r[shown].T],
    }


def explorer_data(run: Run, rows: Indices, new_rows: pl.DataFrame | None) -> dict[str, Any]:
    words = Words(run.settings.language)
    ids, scores = _scores(run, rows)
    if new_rows is not None:  # they follow the fitted rows, on the axes that they have
        ids += new_rows["id"].str.head(_LONGEST_ID).to_list()
        for axis, values in scores.items():
            new = new_rows[f"PC{axis}"] if f"PC{axis}" in new_rows else [np.nan] * len(new_rows)
            scores[axis] = np.concatenate([values, new])
    first = colour.name if (colour := chosen_colour(run, words)) else None
    colours = _label_colours(run, rows, words, first) + _variable_colours(run, rows, first)
    return {
        "ids": ids,
        "fitted": len(rows),
        "sampled": len(rows) < run.rows,
        "supplementary": np.flatnonzero(np.isin(rows, run.supplementary_rows)).tolist(),
        "axes": [
            {
                "column": f"PC{axis}",
                "name": words.axis(axis),
                "title": run.axis_title(axis, words),
                "scores": rounded(values, 12),
            }
            for axis, values in scores.items()
        ],
        "plane": [list(scores).index(axis) for axis in run.settings.axes],
        "colours": colours,
        "colour": next((index for index, own in enumerate(colours) if own["name"] == first), None),
        "variables": _arrows(run),
        "palette": [*PALETTE, NO_GROUP],
    }
