"""The second pass over one file: its kept rows and columns, and the account of the others."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from pcaflow.arrays import Mask, Matrix
from pcaflow.errors import InputError, quoted
from pcaflow.ingest.parse import Parsed, row_names
from pcaflow.ingest.roles import SIDE_NUMBERS
from pcaflow.ingest.sample_sheet import SampleSheet
from pcaflow.ingest.spread import usable_rows
from pcaflow.ingest.stored_cells import MOST_GROUPS
from pcaflow.ingest.survey import Survey
from pcaflow.ledger import IncompleteRow, Role
from pcaflow.reading.cells import as_labels, numbers_as_text
from pcaflow.reading.na_values import NaValues
from pcaflow.settings import Settings
from pcaflow.store.memory import Rows
from pcaflow.store.tables import unused_name

# The ledger lists this many rows of a kind. rows.parquet lists all.
LISTED = 1000
# Within these, the squares of weights and of their ratios can be summed.
_LEAST_WEIGHT, _MOST_WEIGHT = 1e-60, 1e60


def _wrong_weight(value: float) -> str:
    if value > 0:
        return (
            f"the weight is {value:g}, and it must be from {_LEAST_WEIGHT:g} to {_MOST_WEIGHT:g}. "
            "Only the ratios of weights count, so divide them all by the largest"
        )
    shown = "missing" if np.isnan(value) else f"{value:g}"
    return f"the weight is {shown}, and it must be above 0. Correct it"


class Selection(NamedTuple):
    data: Rows | None
    labels: pl.DataFrame
    rows: pl.DataFrame
    weights: pl.DataFrame


@dataclass
class Account:
    """What became of one file's rows."""

    incomplete: list[IncompleteRow] = field(default_factory=list)
    weight: float = 0.0
    weight_squares: float = 0.0
    filled_rows: int = 0
    filled_cells: int = 0
    groups: dict[str, dict[str, int] | None] = field(default_factory=dict)
    supplementary: list[str] = field(default_factory=list)
    not_in_sheet: list[str] = field(default_factory=list)
    not_in_sheet_count: int = 0
    in_sheet: list[str] = field(default_factory=list)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Account":
        incomplete = [IncompleteRow(*row) for row in record["incomplete"]]
        return cls(**{**record, "incomplete": incomplete})


def merged_groups(a: dict[str, int] | None, b: dict[str, int] | None) -> dict[str, int] | None:
    if a is None or b is None or len(a.keys() | b.keys()) > MOST_GROUPS:
        return None
    return dict(Counter(a) + Counter(b))


class Selector:
    def __init__(
        self,
        survey: Survey,
        index: int,
        parsed: Parsed,
        settings: Settings,
        sheet: SampleSheet | None,
    ) -> None:
        self.account = Account()
        self._survey, self._parsed, self._settings, self._sheet = survey, parsed, settings, sheet
        self._before = survey.rows_before[index]
        self._key = {column.name: str(j) for j, column in enumerate(parsed.columns)}
        at = {name: i for i, name in enumerate(parsed.active)}
        self.names = survey.named(Role.ACTIVE)
        self._active = [at[name] for name in self.names]
        self._checked = [at[name] for name in survey.checked]
        self._labels = set(survey.named(Role.LABEL))
        self._na_values = NaValues(settings.na_values, survey.named(Role.LABEL))
        self._beside = survey.named(Role.LABEL, *SIDE_NUMBERS)
        # With no gap and nothing to leave out, the parsed numbers are the data as they stand.
        self.keeps_all = (
            self._active == list(range(len(at)))
            and bool((parsed.spread.filled == parsed.rows).all())
            and parsed.id == survey.id
            and (survey.id is not None or not self._before)
        )

    def select(self, blocks: Iterable[tuple[Matrix | None, pl.DataFrame]]) -> Iterator[Selection]:
        """The numbers may be None when `keeps_all`."""
        for numbers, side in blocks:
            lines = side.get_column("line")
            id_cells = None if self._survey.id is None else self._text(side, self._survey.id)
            ids = row_names(id_cells, lines, self._before, self._parsed.source.place).alias("id")
            rows = pl.DataFrame([ids, lines]).with_columns(
                role=pl.when(pl.col("id").is_in(list(self._settings.supplementary_rows)))
                .then(pl.lit("supplementary"))
                .otherwise(pl.lit("active")),
                missing=pl.lit(None, pl.List(pl.String)),
            )
            data = None
            if numbers is not None:
                gaps = np.isnan(numbers)[:, self._checked]
                kept = usable_rows(gaps, self._settings.gaps == "fill")
                if gaps.any():
                    rows = self._with_gaps(rows, gaps, kept)
                    ids, side = ids.filter(kept), side.filter(kept)
                    numbers = numbers.T[:, kept].T
                data = Rows(ids, numbers.T[self._active].T)
            self._before += len(rows)
            yield Selection(data, self._label_table(ids, side), rows, self._weights(ids, side))

    def _text(self, side: pl.DataFrame, name: str) -> pl.Series:
        # A label that is empty in this file was parsed as a numeric column.
        if self._key[name] not in side:
            return pl.Series([None] * len(side), dtype=pl.String)
        cells = side.get_column(self._key[name])
        return cells if cells.dtype == pl.String else numbers_as_text(cells)

    def _label(self, side: pl.DataFrame, name: str) -> pl.Series:
        cells = as_labels(self._text(side, name), self._na_values.of_label(name))
        spellings = self._survey.spellings.get(name)
        return cells.replace(spellings) if spellings else cells

    def _with_gaps(self, rows: pl.DataFrame, gaps: Mask, kept: Mask) -> pl.DataFrame:
        row, column = np.nonzero(gaps)
        names = pl.Series("missing", self._survey.checked).gather(column)
        lists = (
            pl.DataFrame({"row": row, "missing": names})
            .group_by("row", maintain_order=True)
            .agg("missing")
        )
        incomplete = gaps.any(axis=1)
        slot = pl.Series(np.where(incomplete, incomplete.cumsum() - 1, np.nan), nan_to_null=True)
        rows = rows.with_columns(
            role=pl.when(pl.Series(kept)).then("role").otherwise(pl.lit("dropped")),
            missing=lists["missing"].gather(slot.cast(pl.Int64)),
        )
        parsed, account = self._parsed, self.account
        if self._settings.gaps == "error":
            raise InputError(
                f"{parsed.file}, {parsed.source.place} {rows['line'][int(row[0])]}, column "
                f"{quoted(names[0])}: the value is missing, and `missing` is `error`. Fill it in, "
                "or set `missing` to drop, mean or impute."
            )
        account.filled_rows += int((incomplete & kept).sum())
        account.filled_cells += int(kept[row].sum())
        for index in np.flatnonzero(incomplete)[: LISTED - len(account.incomplete)].tolist():
            entry = rows.row(index, named=True)
            account.incomplete.append(IncompleteRow(self._before + index + 1, parsed.file, **entry))
        return rows

    def _label_table(self, ids: pl.Series, side: pl.DataFrame) -> pl.DataFrame:
        columns = [
            self._label(side, name).alias(name)
            if name in self._labels
            else side.get_column(self._key[name]).alias(name)
            for name in self._beside
        ]
        if self._sheet is not None:
            joined, known = self._sheet.rows_for(ids)
            columns += joined
            self.account.in_sheet += ids.filter(known).to_list()
            self.account.not_in_sheet_count += int((~known).sum())
            room = LISTED - len(self.account.not_in_sheet)
            self.account.not_in_sheet += ids.filter(~known).head(room).to_list()
        for column in columns:
            so_far = self.account.groups.get(column.name, {})
            if column.dtype == pl.String and so_far is not None:
                counts = column.alias("group").drop_nulls().value_counts()
                here = dict(counts.iter_rows()) if len(counts) <= MOST_GROUPS else None
                self.account.groups[column.name] = merged_groups(so_far, here)
        first = unused_name("id", (column.name for column in columns))
        return pl.DataFrame([ids.alias(first), *columns])

    def _weights(self, ids: pl.Series, side: pl.DataFrame) -> pl.DataFrame:
        settings, parsed = self._settings, self._parsed
        supplementary = ids.is_in(list(settings.supplementary_rows)).to_numpy()
        self.account.supplementary += ids.filter(supplementary).to_list()
        weights = np.ones(len(ids))
        for name in self._survey.named(Role.WEIGHT):
            weights = side.get_column(self._key[name]).to_numpy()
            usable = (weights >= _LEAST_WEIGHT) & (weights <= _MOST_WEIGHT)
            if len(wrong := np.flatnonzero(~usable & ~supplementary)):
                raise InputError(
                    f"{parsed.file}, {parsed.source.place} {side['line'][int(wrong[0])]}, column "
                    f"{quoted(name)}: {_wrong_weight(weights[wrong[0]])}, or list the row under "
                    "`supplementary_rows`."
                )
        weights = np.where(supplementary, 0.0, weights)
        self.account.weight += float(weights.sum())
        self.account.weight_squares += float(weights @ weights)
        return pl.DataFrame({"id": ids, "weight": weights})
