"""The ellipse around each group, on the plane."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from pcaflow.maths import aids
from pcaflow.results import Results
from pcaflow.settings import Settings
from pcaflow.steps.covariates import group_numbers, with_labels
from pcaflow.store import tables
from pcaflow.store.tables import Source

# As many as the figures have colours for.
_MOST_GROUPS = 12
_FEWEST_IN_AN_ELLIPSE = 3


def ellipses(ellipses: Path, settings: Settings, **files: Source) -> None:
    stored = Results(files)
    labels = {name: groups for name, groups in stored.groups.items() if len(groups) <= _MOST_GROUPS}
    totals: dict[str, Any] = dict.fromkeys(labels, 0)
    for plane, weights, frame in (
        with_labels(stored, "plane_individuals", list(labels)) if labels else ()
    ):
        x, y = plane.T
        values = np.array(
            [np.nan_to_num(aids.ratio(1, weights)), np.ones(len(x)), x, y, x * x, x * y, y * y]
        ).T
        for name, groups in labels.items():
            totals[name] += aids.group_sums(
                group_numbers(tables.cells(frame, name), groups), len(groups), weights, values
            )
    found = []
    for name, groups in labels.items():
        for group, (count, weight, *sums) in zip(groups, totals[name], strict=True):
            if not (rows := round(count)):
                continue
            x, y, xx, xy, yy = np.array(sums) / weight
            shape: tuple[float | None, ...] = (None, None, None)
            if rows >= _FEWEST_IN_AN_ELLIPSE:
                covariance = (
                    (np.array([[xx, xy], [xy, yy]]) - np.outer((x, y), (x, y))) * rows / (rows - 1)
                )
                shape = aids.ellipse(covariance, settings.confidence)
            found.append((name, group, rows, x, y, *shape))
    schema = {"variable": pl.String, "category": pl.String, "rows": pl.Int64}
    shapes = dict.fromkeys(("x", "y", "major", "minor", "angle"), pl.Float64)
    why = f"a group of fewer than {_FEWEST_IN_AN_ELLIPSE} rows has no ellipse"
    tables.write(
        ellipses, pl.DataFrame(found, schema={**schema, **shapes}, orient="row"), {"undefined": why}
    )
