"""A variable that has a word in most of its rows stops the run, or it would pass for a label.

The evidence is a text column in which a fifth of the cells are numbers that look measured, and the
rest are a few words, such as `absent` or `trace`.
"""

from collections.abc import Mapping

import polars as pl

from pcaflow.errors import listed, quoted
from pcaflow.judgements.advice import setting
from pcaflow.reading.cells import Kind, classify
from pcaflow.settings import Settings

_MOST_WORDS, _MANY_NUMBERS = 3, 20
# Fewer different numbers are groups, such as the doses 2.5 and 5 beside `control`.
_FEWEST_NUMBERS, _FEWEST_WHOLE_NUMBERS = 3, 6


def _words(cells: pl.Series) -> tuple[list[str], str] | None:
    """The column's few words, and one of its numbers."""
    kinds = classify(cells)
    words = cells.filter((kinds == Kind.TEXT) | (kinds == Kind.BROKEN)).unique().sort().to_list()
    numbers = cells.filter(kinds >= Kind.WHOLE)
    fewest = _FEWEST_NUMBERS if (kinds > Kind.WHOLE).any() else _FEWEST_WHOLE_NUMBERS
    look_measured = numbers.n_unique() >= max(fewest, min(len(numbers) / 2, _MANY_NUMBERS))
    return (words, numbers[0]) if 0 < len(words) <= _MOST_WORDS and look_measured else None


def found(columns: Mapping[str, pl.Series], file: str, settings: Settings) -> str | None:
    """`columns` holds the first cells of text columns that have many numbers."""
    suspects = {name: seen for name, cells in columns.items() if (seen := _words(cells))}
    if not suspects:
        return None
    words = sorted({word for each, _ in suspects.values() for word in each})
    given, (_, number) = settings.na_values or (), next(iter(suspects.values()))
    as_missing = (
        [*given, *words]
        if isinstance(given, tuple)
        else {**given, **dict.fromkeys(suspects, words)}
    )
    return (
        f"{file}: beside numbers such as {quoted(number)}, most cells of {listed(suspects)} are "
        f"{listed(words)}. If that means missing, set {setting('na_values', as_missing)}. If they "
        f"are no variables, set {setting('labels', [*settings.labels, *suspects])}."
    )
