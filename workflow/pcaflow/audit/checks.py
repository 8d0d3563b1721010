"""One check: stored numbers against recomputed ones, within a tolerance."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from pcaflow.errors import quoted

EPS = float(np.finfo(float).eps)
Names = Sequence[Any] | pl.Series | NDArray[Any]


class Broken(Exception):
    """A file that cannot be compared at all."""

    def __init__(self, file: str, why: str) -> None:
        self.file, self.why = file, why


def summing(terms: int) -> float:
    """The relative rounding error of a sum of so many terms, added in blocks."""
    return (min(terms, 2**17) + 64) * EPS


@dataclass
class Check:
    file: str
    claim: str
    error: float = 0.0  # where it is largest beside its tolerance
    tolerance: float = 0.0
    wrong_cells: int = 0
    cell: str = ""  # the first wrong one
    detail: str = ""
    skipped: bool = False
    _worst: float = -1.0

    def compare(
        self,
        stored: ArrayLike,
        expected: ArrayLike,
        tolerance: ArrayLike,
        rows: Names,
        columns: Names,
    ) -> None:
        """Arrays of (rows, columns). Null must meet null. An infinite tolerance passes all."""
        if np.size(stored) != np.size(expected) or np.size(stored) != len(rows) * len(columns):
            raise Broken(self.file, "it has the wrong number of rows or columns")
        shape = len(rows), len(columns)
        got, want = np.reshape(stored, shape), np.reshape(expected, shape)
        if not got.size:
            return
        limit = np.broadcast_to(np.asarray(tolerance, dtype=float), shape)
        if np.array_equal(got, want):
            if self._worst < 0:
                self._worst, self.tolerance = 0.0, float(np.nan_to_num(limit[0].min()))
            return
        errors = np.abs(np.subtract(got, want, dtype=float))
        if np.isnan(errors.max()):
            errors[np.isnan(errors)] = np.where(np.isnan(got) == np.isnan(want), 0, np.inf)[
                np.isnan(errors)
            ]
        excess = errors / limit
        if np.isnan(excess.max()):
            excess = np.where(
                np.isnan(excess), np.where((errors == 0) | np.isinf(limit), 0, np.inf), excess
            )
        worst = np.unravel_index(excess.argmax(), shape)
        if excess[worst] > self._worst:
            self._worst, self.error = float(excess[worst]), float(errors[worst])
            self.tolerance = float(limit[worst])
        if excess[worst] > 1:
            row = int((excess > 1).any(axis=1).argmax())
            column = int(excess[row].argmax())
            detail = (
                f"{float(got[row, column])!r} is stored, "
                f"and {float(want[row, column])!r} was expected"
            )
            self.fail(
                detail.replace("nan", "null"), rows[row], columns[column], int((excess > 1).sum())
            )

    def same_text(
        self, stored: pl.Series, expected: pl.Series, column: str, rows: Names | None = None
    ) -> None:
        if len(stored) != len(expected):
            raise Broken(self.file, "it has the wrong number of rows")
        if (differs := stored.ne_missing(expected)).any():
            row = int(differs.arg_true()[0])
            detail = f"{quoted(stored[row])} is stored, and {quoted(expected[row])} was expected"
            self.fail(detail, (expected if rows is None else rows)[row], column)

    def same_keys(
        self, table: pl.DataFrame, axes: list[int], **things: Sequence[Any] | pl.Series
    ) -> None:
        """A long table's rows are these things in order, each with every axis."""
        count = len(next(iter(things.values())))
        if not count:
            return
        for column, names in things.items():
            expected = pl.Series(names).gather(np.repeat(np.arange(count), len(axes)))
            self.same_text(table[column], expected, column)
        cycle = pl.Series([f"PC{axis}" for axis in axes]).gather(
            np.tile(np.arange(len(axes)), count)
        )
        self.same_text(table["component"], cycle, "component", table[next(iter(things))])

    def fail(self, detail: str, row: Any = None, column: Any = None, cells: int = 1) -> None:
        if not self.wrong_cells:
            self.detail = detail
            self.cell = "".join(
                f", {kind} {quoted(name)}"
                for kind, name in (("row", row), ("column", column))
                if name is not None
            )
        self.wrong_cells += cells

    def require(self, holds: Any, detail: str, row: Any = None, column: Any = None) -> None:
        if not holds:
            self.fail(detail, row, column)


@dataclass
class Audit:
    checks: list[Check] = field(default_factory=list)

    def check(self, file: str, claim: str) -> Check:
        self.checks.append(Check(file, claim))
        return self.checks[-1]

    def skip(self, file: str, why: str) -> None:
        self.check(file, why).skipped = True

    def broken(self, file: str, why: str) -> None:
        self.check(file, "can be read, and fits the other files").fail(why)

    def _first_of(self, file: str) -> Check | None:
        return next(
            (check for check in self.checks if check.file == file and not check.skipped),
            None,
        )

    def first_fault(self) -> tuple[str, str] | None:
        """The first file at fault, and where."""
        failed = [check for check in self.checks if check.wrong_cells]
        if not failed:
            return None
        first, centered, following = (
            failed[0],
            self._first_of("centered"),
            self._first_of("standardized"),
        )
        # The first matrix has no step before it to show that it changed. It did if one cell of
        # the next matrix disagrees with it, while that cell agrees with the matrix after.
        if centered and following and not following.wrong_cells:
            if first.file == "prepared" and not centered.wrong_cells:
                return "data", f"{first.cell}: it does not give the stored prepared.parquet."
            if first.file in ("means", "centered") and centered.wrong_cells == 1:
                return "data", f"{centered.cell}: it does not give the stored centered.parquet."
        return first.file, f"{first.cell}: {first.detail} ({first.claim})."
