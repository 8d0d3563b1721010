"""The ellipse around each group, on the plane."""

import numpy as np
import polars as pl

from pcaflow import files
from pcaflow.arrays import Matrix
from pcaflow.maths import interpretation
from pcaflow.results import Results
from pcaflow.steps.covariates import group_numbers, with_labels
from pcaflow.store import tables

# As many as the figures have colours for.
_MOST_GROUPS = 12
_FEWEST_IN_AN_ELLIPSE = 3
_SCHEMA = {
    "variable": pl.String,
    "category": pl.String,
    "rows": pl.Int64,
    **dict.fromkeys(("x", "y", "major", "minor", "angle"), pl.Float64),
}


def _sums(results: Results, labels: dict[str, list[str]]) -> dict[str, Matrix]:
    """For each label, a row per group of: rows, Σ w, and Σ w times x, y, x², xy and y²."""
    totals = {name: np.zeros((len(groups), 7)) for name, groups in labels.items()}
    if not labels:
        return totals
    for plane, weights, frame in with_labels(results, files.PLANE_INDIVIDUALS, list(labels)):
        x, y = plane.T
        values = np.array([*interpretation.counting_columns(weights), x, y, x * x, x * y, y * y]).T
        for name, groups in labels.items():
            members = group_numbers(tables.cells(frame, name), groups)
            totals[name] += interpretation.group_sums(members, len(groups), weights, values)
    return totals


def ellipses(results: Results) -> None:
    labels = {
        name: list(groups)
        for name, groups in results.ledger.groups.items()
        if len(groups) <= _MOST_GROUPS
    }
    found = []
    for name, totals in _sums(results, labels).items():
        for group, (count, weight, *sums) in zip(labels[name], totals, strict=True):
            rows = round(count)
            if not rows:
                continue
            x, y, xx, xy, yy = np.array(sums) / weight
            shape: tuple[float | None, ...] = (None, None, None)
            if rows >= _FEWEST_IN_AN_ELLIPSE:
                about_centre = np.array([[xx, xy], [xy, yy]]) - np.outer((x, y), (x, y))
                covariance = about_centre * rows / (rows - 1)
                shape = interpretation.ellipse(covariance, results.settings.confidence)
            found.append((name, group, rows, x, y, *shape))
    why = f"a group of fewer than {_FEWEST_IN_AN_ELLIPSE} rows has no ellipse"
    results.write(files.ELLIPSES, pl.DataFrame(found, _SCHEMA, orient="row"), {"undefined": why})
