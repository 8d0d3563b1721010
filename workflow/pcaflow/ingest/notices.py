"""Things that were read as they stand, but that the user should take a second look at."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from pcaflow.ingest.roles import Column
from pcaflow.ingest.spread import Spread
from pcaflow.ledger import Notice
from pcaflow.reading.names import header_number, is_total, positions_along_axis
from pcaflow.settings import Settings

_CODE_NAME = re.compile(
    r"(?i)(?<![a-z])(year|ann[ée]e|yr|month|code|class|classe|group|groupe|type|label|target|batch|"
    r"category|cluster|zip|index|replicate|rep|plate|sex|gender|no\.?|nr)$"
)
_MANY_GENES, _FEW_NUMBERED = 100, 12


def _codes(columns: list[Column], spread: Spread, rows: int) -> list[str]:
    whole = np.array([column.style.whole for column in columns], dtype=bool)
    low, high = spread.low, spread.high
    from_start = (low == 0) | (low == 1)
    by_values = (
        whole
        & (rows >= 10)
        & (
            ((low >= 1900) & (high <= 2100))
            | (from_start & (high <= 5))
            | (from_start & (high - low + 1 == rows))
        )
    )
    # Where many columns are small whole numbers, they are ratings or counts.
    by_values &= by_values.sum() <= min(max(1, len(columns) / 3), 5)
    return [
        column.name
        for column, is_whole, suspect in zip(
            columns, whole.tolist(), by_values.tolist(), strict=True
        )
        if suspect or (is_whole and _CODE_NAME.search(column.name))
    ]


def _recipe(columns: list[Column], spread: Spread, rows: int, settings: Settings) -> str | None:
    if settings.transformed or not columns:
        return None
    if positions := positions_along_axis([column.name for column in columns]):
        years = min(positions) >= 1800 and max(positions) <= 2100
        return "spectra" if len(positions) >= 30 and not years else None
    skewed = spread.low.min() == 0 and spread.high.max() >= 500
    if skewed and max(rows, len(columns)) >= _MANY_GENES and all(c.style.whole for c in columns):
        if len(columns) > rows or settings.variables_in == "rows":
            return "counts"
        return "counts_in_rows" if np.median(spread.low) == 0 and rows > 2 * _MANY_GENES else None
    return None


def about_columns(
    columns: list[Column], spread: Spread, rows: int, settings: Settings
) -> list[Notice]:
    notices: list[Notice] = []
    if recipe := _recipe(columns, spread, rows, settings):
        notices.append(Notice(recipe))
    if recipe != "counts" and (codes := _codes(columns, spread, rows)):
        notices.append(Notice("code", names=codes))
    if len(columns) <= 1000 and (
        totals := [column.name for column in columns if is_total(column.name)]
    ):
        notices.append(Notice("total_column", names=totals))
    names = [column.name for column in columns[:_FEW_NUMBERED]]
    if len(columns) < _FEW_NUMBERED and all(header_number(name) is not None for name in names):
        notices.append(Notice("numeric_header", names=names))
    return notices


def about_label(name: str, groups: Iterable[str]) -> list[Notice]:
    """Groups that differ only in letter case, width or a final stop are likely one, mistyped."""
    alike: dict[str, list[str]] = {}
    for group in groups:
        alike.setdefault(unicodedata.normalize("NFKC", group).casefold().rstrip("."), []).append(
            group
        )
    twins = [group for found in alike.values() if len(found) > 1 for group in found]
    return [Notice("spelling", name, twins)] if twins else []
