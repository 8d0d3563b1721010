"""The variables that the page holds: their arrows, and for as many as fit, their values."""

from typing import Any

import numpy as np
import polars as pl

from pcaflow import files
from pcaflow.arrays import Indices, Matrix
from pcaflow.figures.view import View
from pcaflow.reports.packing import floats, packed
from pcaflow.store import matrices

# So many correlations and so many cells keep the page small enough to mail.
_MOST_CORRELATIONS = 300_000
_MOST_CELLS, _MOST_CELLS_OF_A_SAMPLE, _MOST_COLUMNS = 250_000, 150_000, 2000


def _correlations(view: View) -> Matrix:
    """Of the active variables, then the supplementary ones, with each offered axis."""
    results, plane, p = view.results, view.settings.axes, len(view.results.variables)
    r = np.full((len(view.names), len(results.axis_correlations)), np.nan)
    r[:p] = np.column_stack(list(results.axis_correlations.values()))
    extra = results.query(files.VARIABLES, lambda table: table.filter(pl.col("supplementary")))
    for column, axis in enumerate(results.axis_correlations):
        if axis in plane:
            r[p:, column] = results.plane_correlations[p:, plane.index(axis)]
        elif len(on_axis := extra.filter(component=f"PC{axis}")):
            r[p:, column] = on_axis["correlation"].to_numpy()
    return r


def _by_importance(view: View, r: Matrix) -> Indices:
    """The active variables: that of `color_by`, then the largest loading of each axis in turn."""
    results = view.results
    loadings = np.abs(np.nan_to_num(r[: len(results.variables)])) * results.spreads[:, None]
    in_turn = np.argsort(-loadings, axis=0, kind="stable").ravel()
    if view.colour and view.colour.name in results.variables:
        in_turn = np.insert(in_turn, 0, results.variables.index(view.colour.name))
    return np.argsort(np.unique(in_turn, return_index=True)[1])


def _values(view: View, rows: Indices, chosen: Indices) -> Matrix:
    results = view.results
    if view.sample.is_whole:  # a wide table may still be in memory
        return matrices.corner(results[results.analysed], len(rows), chosen.tolist()).values
    return results.take(results.analysed, rows, (chosen + 1).tolist()).to_numpy()


def data(view: View, rows: Indices) -> dict[str, Any]:
    results, r, p = view.results, _correlations(view), len(view.results.variables)
    best = _by_importance(view, r)
    active = np.sort(best[: _MOST_CORRELATIONS // r.shape[1]])
    shown = np.concatenate([active, np.arange(p, len(r))])
    cells = _MOST_CELLS if view.sample.is_whole else _MOST_CELLS_OF_A_SAMPLE
    valued = np.sort(best[: min(_MOST_COLUMNS, cells // len(rows))])
    # A score is the sum over the variables of (value − mean) · slope.
    axes = list(results.axis_correlations)
    pairs = results.pairs(max(axes)).take(np.array(axes) - 1)
    vectors = pairs.vectors * (pairs.values > 0)  # every score is 0 on an empty axis
    slopes = (vectors * results.score_unit / results.divisors[:, None])[valued]
    return {
        "names": packed([view.names[j] for j in shown]),
        "shortNames": {
            place: view.short_names[j]
            for place, j in enumerate(shown.tolist())
            if view.short_names[j] != view.names[j]
        },
        "active": len(active),
        "total": p,
        "spreads": packed(results.spreads[active]),
        "correlations": [floats(column) for column in r[shown].T],
        "valued": np.searchsorted(active, valued).tolist(),
        "values": floats(_values(view, rows, valued).T.ravel()),
        "means": floats(results.by_variable(files.MEANS)[valued]),
        "slopes": [floats(column) for column in slopes.T],
        "arePrepared": bool(results.preparation),
    }
