"""The ellipse around each group, on the plane.

It claims a share of the group's rows, so each active row counts once, whatever its weight.
"""

import numpy as np
import polars as pl

from pcaflow import files
from pcaflow.arrays import Matrix
from pcaflow.maths import interpretation
from pcaflow.results import Results
from pcaflow.steps.covariates import with_labels
from pcaflow.store import tables

# As many as the figures have colours for.
_MOST_GROUPS = 12
# Fewer rows tell so little that a true ellipse would dwarf the figure.
_FEWEST_IN_AN_ELLIPSE = 6
_SCHEMA = {
    "variable": pl.String,
    "category": pl.String,
    "rows": pl.Int64,
    **dict.fromkeys(("x", "y", "major", "minor", "angle"), pl.Float64),
}


def _sums(results: Results, labels: dict[str, list[str]]) -> dict[str, Matrix]:
    """For each label, a row per group of: its active rows, and their Σ x, y, x², xy and y²."""
    totals = {name: np.zeros((len(groups), 6)) for name, groups in labels.items()}
    if not labels:
        return totals
    for plane, weights, frame in with_labels(results, files.PLANE_INDIVIDUALS, list(labels)):
        (x, y), active = plane.T, np.sign(weights)
        values = np.array([active, x, y, x * x, x * y, y * y]).T
        for name, groups in labels.items():
            members = tables.group_numbers(tables.cells(frame, name), groups)
            totals[name] += interpretation.group_sums(members, len(groups), active, values)
    return totals


def ellipses(results: Results) -> None:
    labels = {
        name: list(groups)
        for name, groups in results.ledger.groups.items()
        if len(groups) <= _MOST_GROUPS
    }
    found = []
    for name, totals in _sums(results, labels).items():
        for group, (count, *sums) in zip(labels[name], totals, strict=True):
            rows = round(count)
            if not rows:
                continue
            x, y, xx, xy, yy = np.array(sums) / rows
            shape: tuple[float | None, ...] = (None, None, None)
            if rows >= _FEWEST_IN_AN_ELLIPSE:
                about_centre = np.array([[xx, xy], [xy, yy]]) - np.outer((x, y), (x, y))
                covariance = about_centre * rows / (rows - 1)
                shape = interpretation.ellipse(covariance, rows, results.settings.confidence)
            found.append((name, group, rows, x, y, *shape))
    why = f"a group of fewer than {_FEWEST_IN_AN_ELLIPSE} rows has no ellipse"
    results.write(files.ELLIPSES, pl.DataFrame(found, _SCHEMA, orient="row"), {"undefined": why})
