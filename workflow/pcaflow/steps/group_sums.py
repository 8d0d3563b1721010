"""The sums behind `describe`: by group for each label, and moments for each covariate."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from pcaflow.arrays import Matrix
from pcaflow.maths import aids
from pcaflow.maths.aids import Covariation
from pcaflow.reading.names import header_number
from pcaflow.results import Results
from pcaflow.settings import Settings
from pcaflow.steps.covariates import add_covariations, group_numbers, with_labels
from pcaflow.steps.fitted import StoredFit
from pcaflow.store import tables
from pcaflow.store.files import read_json, write_json
from pcaflow.store.tables import Source

# Past this many, the columns that `columns` left out are more of the same, not covariates.
_MOST_UNCHOSEN = 50
_MOST_CLASSES = 12


def _is_measure(groups: list[str]) -> bool:
    """Numbers under `labels` with too many values to be classes, such as a concentration."""
    return (
        len(groups) > _MOST_CLASSES
        and not pl.Series(groups).cast(pl.Float64, strict=False).has_nulls()
    )


def _subjects(stored: Results) -> tuple[dict[str, list[str]], list[str]]:
    """The labels that group rows, and the numeric columns, that are set against the axes."""
    rows = stored.n + stored.ledger["rows"]["supplementary"]
    sizes = {label["name"]: label["groups"] for label in stored.ledger["labels"]}
    labels = {
        name: list(groups)
        for name, groups in sizes.items()
        if max((groups or {}).values(), default=0) > 1
    }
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
class GroupSums:
    """For each label, a row per group of: rows, Σ w, Σ w·F², Σ w·Y. It adds across shards."""

    groups: dict[str, Matrix] = field(default_factory=dict)
    covariations: dict[str, Covariation] = field(default_factory=dict)
    least_weight: float = 1.0

    def __add__(self, other: "GroupSums") -> "GroupSums":
        return GroupSums(
            {name: sums + other.groups[name] for name, sums in self.groups.items()},
            {name: own + other.covariations[name] for name, own in self.covariations.items()},
            min(self.least_weight, other.least_weight),
        )


def summed(fit: StoredFit) -> GroupSums:
    (labels, numeric), total = _subjects(fit), GroupSums()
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
    total = summed(StoredFit(files, settings))
    record = {
        "groups": {name: values.tolist() for name, values in total.groups.items()},
        "covariations": {
            name: [np.asarray(value).tolist() for value in vars(own).values()]
            for name, own in total.covariations.items()
        },
        "least_weight": total.least_weight,
    }
    write_json(sums, record)


def load(path: Path) -> GroupSums:
    record = read_json(path)
    return GroupSums(
        {name: np.array(values) for name, values in record["groups"].items()},
        {
            name: Covariation(rows, weight, np.array(means), np.array(products))
            for name, (rows, weight, means, products) in record["covariations"].items()
        },
        record["least_weight"],
    )
