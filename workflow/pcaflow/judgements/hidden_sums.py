"""Find rows that may hold the sums of others, whatever they are called."""

from collections.abc import Iterator

import numpy as np

from pcaflow.arrays import Indices, Mask, Matrix
from pcaflow.judgements.coincidence import ROUNDED_TERMS, chance_by_digits
from pcaflow.judgements.stretches import Stretches

_SEARCHED_COLUMNS = 3
# A row of totals may have a rate or a year among its sums.
_SUMMED_SHARE = 1 / 3
# Small numbers add up by accident all the time, and are not worth a closer look.
_WORTH_A_LOOK = 1e-3


def _are_sums(values: Matrix, sums: Matrix) -> Indices:
    agree = (np.abs(values - sums) <= ROUNDED_TERMS * np.abs(values)) & (values != 0)
    filled = (values != 0).sum(axis=1)
    rows = np.flatnonzero(agree.sum(axis=1) >= np.maximum(2, _SUMMED_SHARE * filled))
    if not len(rows):
        return rows
    chances = np.where(agree[rows], chance_by_digits(values[rows]), 1).prod(axis=1)
    return np.compress(chances <= _WORTH_A_LOOK, rows)


def _sums_of_rows_above(x: Matrix, is_row: Mask) -> Iterator[tuple[int, int]]:
    """Pairs of a row and the first of its terms, which run from there up to it."""
    before = np.cumsum(x, axis=0) - x
    # In a column with no negative value, the running sum shows where the terms must start.
    searchable = np.flatnonzero((x >= 0).all(axis=0) & (2 * (x > 0).sum(axis=0) > len(x)))
    every = np.arange(len(x))
    for j in searchable[:: max(1, len(searchable) // _SEARCHED_COLUMNS)][:_SEARCHED_COLUMNS]:
        start = before[:, j] - x[:, j]
        middles = (before[:-1, j] + before[1:, j]) / 2
        first = np.searchsorted(middles, start)
        is_close = np.abs(before[first, j] - start) <= ROUNDED_TERMS * x[:, j]
        has_two_terms = first + is_row[first] < every
        rows = np.flatnonzero(is_close & is_row & has_two_terms)
        if len(rows):
            rows = rows[_are_sums(x[rows], before[rows] - before[first[rows]])]
            yield from zip(rows.tolist(), first[rows].tolist(), strict=True)


def possible_sums(table: Stretches, among: Indices) -> dict[int, list[Indices]]:
    """Rows, each with the choices of `among` that it may sum: all, or some just above or below."""
    x, found = table.moments.sums[among], dict[int, list[Indices]]()
    for row in _are_sums(x, x.sum(axis=0) - x).tolist()[:2]:
        found[int(among[row])] = []  # all the others, which is always tried
    for step in (1, -1):
        order = among[::step]
        for row, first in dict.fromkeys(_sums_of_rows_above(x[::step], table.is_row[order])):
            found.setdefault(int(order[row]), []).append(order[first:row][::step])
    return {row: terms for row, terms in sorted(found.items()) if table.is_row[row]}
