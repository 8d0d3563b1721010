"""The counts in `ingest.json`, against the tables that they count."""

import numpy as np
import polars as pl

from pcaflow import files
from pcaflow.audit.checks import EPS, Audit, Check
from pcaflow.audit.stored import Stored
from pcaflow.ledger import KEPT
from pcaflow.store import tables
from pcaflow.store.disk import read_json
from pcaflow.store.seal import digest

_LEDGER = files.LEDGER.name
_BLOCK = 2**17
_DECIMALS_OF_EFFECTIVE = 6
_LISTED = 1000


def check_unchanged(stored: Stored, audit: Audit) -> None:
    """Some counts, such as that of blank lines, are in no table."""
    if recorded := stored.provenance.get("ledger_sha256"):
        check = audit.check(_LEDGER, "it is the ledger that the run recorded")
        now = digest(read_json(stored.parts(_LEDGER)[0]))
        check.require(now == recorded, "it has changed since it was stored")


def _same_count(check: Check, name: str, stated: float, counted: float, slack: float = 0) -> None:
    check.require(
        abs(stated - counted) <= slack, f"{stated} is stored, and {counted} was counted", name
    )


def _check_rows(stored: Stored, check: Check) -> None:
    counts, role = stored.ledger.rows, pl.col("role")
    gaps = pl.col("missing").list.len().filter(role.is_in(KEPT))
    for name, counter in {
        "read": pl.len(),
        "active": (role == "active").sum(),
        "supplementary": (role == "supplementary").sum(),
        "dropped": (role == "dropped").sum(),
        "excluded": (role == "excluded").sum(),
        "filled": (gaps > 0).sum(),
        "filled_cells": gaps.cast(pl.Int64).sum(),
    }.items():
        _same_count(check, name, getattr(counts, name), stored.one("rows", counter))
    parts = stored.parts("rows")
    _same_count(check, "inputs", len(stored.ledger.inputs), len(parts))
    for source, part in zip(stored.ledger.inputs, parts, strict=False):
        _same_count(check, f"rows of {source.file}", source.rows, tables.height(part))


def _check_weights(stored: Stored, check: Check) -> None:
    total = squares = float(stored.n)
    if stored.settings.weighted:
        total = stored.one("weights", pl.col("weight").sum())
        squares = stored.one("weights", pl.col("weight").pow(2).sum())
    rounding, effective = (stored.n + 8) * EPS, total / squares * total
    _same_count(check, "weight", stored.ledger.rows.weight, total, rounding * total)
    slack = 10.0**-_DECIMALS_OF_EFFECTIVE + 4 * rounding * effective
    _same_count(check, "effective", stored.ledger.rows.effective, effective, slack)


def _check_listed_rows(stored: Stored, check: Check) -> None:
    """The ledger lists the first incomplete rows, and the first supplementary ones."""
    ledger, parts = stored.ledger, stored.parts("rows")
    listed = sorted(ledger.dropped_rows + ledger.filled_rows)
    incomplete = pl.col("missing").is_not_null()
    found = tables.collect(
        parts, lambda table: table.with_row_index("row", 1).filter(incomplete).head(len(listed))
    )
    _same_count(check, "incomplete rows", len(listed), len(found))
    for entry, row in zip(listed, found.iter_rows(named=True), strict=False):
        for key, value in row.items():
            stated = getattr(entry, key)
            check.require(
                stated == value, f"{stated} is stored, and rows.parquet has {value}", entry.id, key
            )
    most = max(len(ledger.supplementary_rows), _LISTED)
    extra = tables.collect(parts, lambda t: t.filter(role="supplementary").select("id").head(most))
    check.require(
        ledger.supplementary_rows == extra["id"].to_list(),
        "they are not those of rows.parquet",
        "supplementary_rows",
    )


def _check_excluded_rows(stored: Stored, check: Check) -> None:
    ledger = stored.ledger
    _same_count(check, "excluded_by", sum(ledger.excluded_by.values()), ledger.rows.excluded)
    expected = sum(min(count, _LISTED) for count in ledger.excluded_by.values())
    _same_count(check, "excluded_rows", len(ledger.excluded_rows), expected)
    if listed := [(row.row, row.id, row.line, "excluded") for row in ledger.excluded_rows]:
        is_listed = pl.col("row").is_in([row for row, *_ in listed])
        found = tables.collect(
            stored.parts("rows"),
            lambda table: table.with_row_index("row", 1).filter(is_listed).drop("missing"),
        )
        check.require(found.rows() == listed, "they are not those of rows.parquet", "excluded_rows")


def _check_groups(stored: Stored, check: Check) -> None:
    groups = stored.ledger.groups
    counted: dict[str, dict[str, int]] = {name: {} for name in groups}
    for frame in stored.frames("labels", _BLOCK) if groups else ():
        for name, sizes in counted.items():
            for group, rows in tables.cells(frame, name).drop_nulls().value_counts().iter_rows():
                sizes[group] = sizes.get(group, 0) + rows
    for name, sizes in counted.items():
        for group in sorted({*sizes, *groups[name]}):
            _same_count(check, f"{name} = {group}", groups[name].get(group, 0), sizes.get(group, 0))


def check_counts(stored: Stored, audit: Audit) -> None:
    check = audit.check(_LEDGER, "its counts of rows, gaps, weights and groups")
    for part in (
        _check_rows,
        _check_weights,
        _check_listed_rows,
        _check_excluded_rows,
        _check_groups,
    ):
        part(stored, check)
    positions = [column.position for column in stored.ledger.columns]
    check.require((np.diff(positions) > 0).all(), "they are not in order", "columns", "position")
