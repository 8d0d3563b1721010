"""About the variables, and the groups and covariates that go with each axis."""

from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from pcaflow.maths import aids, method
from pcaflow.settings import Settings
from pcaflow.steps.fitted import StoredFit, cycled, each_repeated, numbers
from pcaflow.steps.group_sums import GroupSums, load, summed
from pcaflow.store import tables
from pcaflow.store.tables import Source


def _long(fit: StoredFit, keys: dict[str, list[str]], **values: Any) -> pl.DataFrame:
    """A row for each thing and axis. Each value is (things, axes)."""
    k, things = len(fit.components), len(next(iter(keys.values())))
    columns = {key: each_repeated(names, k) for key, names in keys.items()}
    columns["component"] = cycled(fit.components, things)
    return pl.DataFrame(columns | {name: numbers(value) for name, value in values.items()})


def _variables(fit: StoredFit, total: GroupSums) -> pl.DataFrame:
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


def _of_labels(fit: StoredFit, total: GroupSums) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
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
        p_values = aids.p_value(eta2, len(groups), fit.independent(round(rows.sum())))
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
    total = reduce(GroupSums.__add__, map(load, tables.parts(sums))) if sums else summed(fit)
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
        p_value=[
            aids.p_value(each**2, 2, fit.independent(own.rows))
            for each, own in zip(r, moments, strict=True)
        ],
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
