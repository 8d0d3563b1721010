"""About the variables, and the groups and covariates that go with each axis."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from pcaflow.arrays import Matrix
from pcaflow.maths import aids, method
from pcaflow.maths.aids import Covariation
from pcaflow.reading.names import header_number
from pcaflow.results import Results
from pcaflow.settings import Settings
from pcaflow.steps.covariates import add_covariations, group_numbers, with_labels
from pcaflow.steps.fitted import StoredFit, cycled, each_repeated, numbers
from pcaflow.store import tables
from pcaflow.store.files import read_json, write_json
from pcaflow.store.tables import Source

# Past this many, the columns that `columns` left out are more of the same, not covariates.
_MOST_UNCHOSEN = 50
MOST_COLOURS = 12
_FEWEST_IN_AN_ELLIPSE = 3


def _is_measure(groups: list[str]) -> bool:
    """Numbers under `labels` with too many values to be classes, such as a concentration."""
    return (
        len(groups) > MOST_COLOURS
        and not pl.Series(groups).cast(pl.Float64, strict=False).has_nulls()
    )


def _subjects(stored: Results) -> tuple[dict[str, list[str]], list[str]]:
    """The labels that group rows, and the numeric columns, that are set against the axes."""
    rows = stored.n + stored.ledger["rows"]["supplementary"]
    labels = {name: groups for name, groups in stored.groups.items() if len(groups) < rows}
    given = {c["name"] for c in stored.ledger["columns"] if c["reason"] == "among `labels`"}
    many = [
        label["name"]
        for label in stored.ledger["labels"]
        if label["name"] in given and label["name"] not in labels
    ]
    measures = many + [
        name for name, groups in labels.items() if _is_measure(groups) and 3 * len(groups) > rows
    ]
    unchosen = [
        name for name in stored.columns_with_role("covariate") if header_number(name) is None
    ]
    numeric = [
        *stored.columns_with_role("supplementary"),
        *(unchosen if len(unchosen) <= _MOST_UNCHOSEN else []),
        *(stored.ledger["sample_sheet"] or {}).get("covariates", []),
        *measures,
    ]
    return {name: groups for name, groups in labels.items() if name not in measures}, numeric


@dataclass
class _Sums:
    """For each label, a row per group of: rows, Σ w, Σ w·F², Σ w·Y. It adds across shards."""

    groups: dict[str, Matrix] = field(default_factory=dict)
    covariations: dict[str, Covariation] = field(default_factory=dict)
    least_weight: float = 1.0

    def __add__(self, other: "_Sums") -> "_Sums":
        return _Sums(
            {name: sums + other.groups[name] for name, sums in self.groups.items()},
            {name: own + other.covariations[name] for name, own in self.covariations.items()},
            min(self.least_weight, other.least_weight),
        )


def _sum(fit: StoredFit) -> _Sums:
    (labels, numeric), total = _subjects(fit), _Sums()
    if not labels and not numeric:
        return total
    for y, weights, frame in with_labels(fit, "standardized", [*labels, *numeric]):
        scores = fit.interpreted.scores(y)
        add_covariations(total.covariations, numeric, scores, weights, frame)
        total.least_weight = weights.min(initial=total.least_weight, where=weights > 0)
        if labels:
            values = np.column_stack(
                [np.nan_to_num(aids.ratio(1, weights)), np.ones(len(y)), scores**2, y]
            )
        for name, groups in labels.items():
            sums = aids.group_sums(
                group_numbers(tables.cells(frame, name), groups), len(groups), weights, values
            )
            total.groups[name] = total.groups.get(name, 0) + sums
    return total


def sum_groups(sums: Path, settings: Settings, **files: Source) -> None:
    total = _sum(StoredFit(files, settings))
    record = {
        "groups": {name: values.tolist() for name, values in total.groups.items()},
        "covariations": {
            name: [np.asarray(value).tolist() for value in vars(own).values()]
            for name, own in total.covariations.items()
        },
        "least_weight": total.least_weight,
    }
    write_json(sums, record)


def _load(path: Path) -> _Sums:
    record = read_json(path)
    return _Sums(
        {name: np.array(values) for name, values in record["groups"].items()},
        {
            name: Covariation(rows, weight, np.array(means), np.array(products))
            for name, (rows, weight, means, products) in record["covariations"].items()
        },
        record["least_weight"],
    )


def _long(fit: StoredFit, keys: dict[str, list[str]], **values: Any) -> pl.DataFrame:
    """A row for each thing and axis. Each value is (things, axes)."""
    k, things = len(fit.components), len(next(iter(keys.values())))
    columns = {key: each_repeated(names, k) for key, names in keys.items()}
    columns["component"] = cycled(fit.components, things)
    return pl.DataFrame(columns | {name: numbers(value) for name, value in values.items()})


def _variables(fit: StoredFit, total: _Sums) -> pl.DataFrame:
    pairs, scale = fit.interpreted, fit.settings.scale
    extra = fit.columns_with_role("supplementary")
    coordinates, r = [pairs.loadings()], [pairs.correlations(fit.spreads(scale))]
    for name in extra:
        moments = total.covariations[name]
        deviation = moments.deviation(fit.settings.ddof)
        r.append(moments.correlations()[None])
        coordinates.append(r[-1] * aids.ratio(deviation, method.divisors(deviation, scale)))
    empty = np.where(pairs.values > 0, 1, np.nan)
    correlations = np.vstack(r) * empty
    contributions = np.vstack([100 * pairs.vectors**2, np.full((len(extra), len(empty)), np.nan)])
    return _long(
        fit,
        {"variable": fit.variables + extra},
        coordinate=np.vstack(coordinates),
        correlation=correlations,
        cos2=correlations**2,
        contribution=contributions * empty,
    ).with_columns(supplementary=pl.int_range(pl.len()) >= len(fit.variables) * len(empty))


def _of_labels(fit: StoredFit, total: _Sums) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Each label's categories, and its association with the axes."""
    pairs, k = fit.interpreted, len(fit.components)
    for name, sums in total.groups.items():
        present = sums[:, 1] > 0
        rows, weights, squares, y = (
            sums[present, 0],
            sums[present, 1],
            sums[present, 2 : 2 + k],
            sums[present, 2 + k :],
        )
        if not present.any():
            continue
        centres = y / weights[:, None]
        scores = pairs.scores(centres)
        v_tests = aids.v_tests(
            scores, weights, fit.ledger["rows"]["weight"], pairs.values * fit.d / fit.n
        )
        groups = [group for group, there in zip(fit.groups[name], present, strict=True) if there]
        categories = _long(
            fit,
            {"variable": [name] * len(groups), "category": groups},
            coordinate=scores * fit.score_unit,
            cos2=aids.cos2(scores, np.square(centres).sum(axis=1), pairs.values),
            v_test=v_tests * (1 if total.least_weight >= 1 else np.nan),
        )
        eta2 = aids.eta2(weights, scores * weights[:, None], squares) * (
            1 if len(groups) > 1 else np.nan
        )
        p_values = aids.p_value(eta2, len(groups), round(rows.sum()))
        yield (
            categories,
            _long(fit, {"variable": [name], "kind": ["eta2"]}, strength=eta2, p_value=p_values),
        )


def describe(
    variables: Path,
    categories: Path,
    associations: Path,
    settings: Settings,
    sums: Source = (),
    **files: Source,
) -> None:
    fit = StoredFit(files, settings)
    total = reduce(_Sums.__add__, map(_load, tables.parts(sums))) if sums else _sum(fit)
    why = "null on an empty axis; contribution is null for a supplementary column"
    tables.write(variables, _variables(fit, total), {"undefined": why})

    by_label = list(_of_labels(fit, total))
    no_category = _long(fit, {"variable": [], "category": []}, coordinate=[], cos2=[], v_test=[])
    why = "v_test is null for a label with one group, on an empty axis, and if a weight is below 1"
    tables.write(
        categories, pl.concat([no_category, *(own for own, _ in by_label)]), {"undefined": why}
    )

    moments = list(total.covariations.values())
    r = [own.correlations() for own in moments]
    of_numbers = _long(
        fit,
        {"variable": list(total.covariations), "kind": ["correlation"] * len(r)},
        strength=r,
        p_value=[aids.p_value(each**2, 2, own.rows) for each, own in zip(r, moments, strict=True)],
    )
    tests = pl.concat([*(own for _, own in by_label), of_numbers])
    adjusted = numbers(aids.benjamini_hochberg(tests["p_value"].to_numpy()))
    tested = {*total.groups, *(name for name, own in total.covariations.items() if own.rows)}
    facts = {
        "undefined": "null on an empty axis, for a constant column, and with too few rows",
        "untested": [
            label["name"] for label in fit.ledger["labels"] if label["name"] not in tested
        ],
    }
    order = "variable", "component", "kind", "strength", "p_value"
    tables.write(associations, tests.select(*order, p_adjusted=adjusted), facts)


def ellipses(ellipses: Path, settings: Settings, **files: Source) -> None:
    stored = Results(files)
    labels = {name: groups for name, groups in stored.groups.items() if len(groups) <= MOST_COLOURS}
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
