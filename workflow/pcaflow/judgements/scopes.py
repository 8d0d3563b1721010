"""The sets of rows that a suspected summary may sum up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from pcaflow.arrays import Indices, Mask
from pcaflow.judgements.stretches import Statistics, Stretches
from pcaflow.reading.summary_names import words_of


class _Guess:
    """The table as it would be if these rows were summaries."""

    def __init__(self, table: Stretches, is_summary: Mask) -> None:
        self._table, self._is_summary = table, is_summary
        self.kept, self.summaries = np.flatnonzero(~is_summary), np.flatnonzero(is_summary)
        self.data = Statistics(table, self.kept) if len(self.kept) else None

    def without(self, row: int) -> Statistics | None:
        if self._is_summary[row]:
            return self.data
        return Statistics(self._table, self.kept[self.kept != row]) if self.kept[1:].size else None

    def beside(self, row: int) -> Iterator[Indices]:
        """The data just above a row and just below it, each as far as the next summary."""
        above, below = np.searchsorted(self.kept, [row, row + 1])
        if above:
            previous = np.searchsorted(self.summaries, self.kept[above - 1])
            start = self.summaries[previous - 1] + 1 if previous else 0
            yield np.arange(start, self.kept[above - 1] + 1)
        if below < len(self.kept):
            following = self.summaries[np.searchsorted(self.summaries, self.kept[below]) :]
            yield np.arange(self.kept[below], following[0] if len(following) else len(self._table))


class Scopes:
    """Until the suspects are judged, it is open which of them the others count as data.

    So several `guesses` at the summaries are tried, from the fewest to all the suspects.
    """

    def __init__(self, table: Stretches, guesses: Iterable[Mask]) -> None:
        self._table, self._guesses = table, [_Guess(table, guess) for guess in guesses]
        # The rows that are surely data. It takes two to show how they vary.
        self.data = next((g.data for g in reversed(self._guesses) if len(g.kept) > 1), None)

    def all_others(self, row: int) -> Iterator[Statistics]:
        return filter(None, (guess.without(row) for guess in self._guesses))

    def beside(self, row: int, between_summaries: bool) -> Iterator[Indices]:
        for guess in reversed(self._guesses):
            if guess.summaries.size or not between_summaries:
                yield from guess.beside(row)

    def groups(self, row: int, rest_of_name: str) -> Iterator[Indices]:
        """The rows that share a label with this one, or bear the `North` of its `Mean North`."""
        for cells, groups in zip(self._table.texts, self._rows_by_label, strict=True):
            for label in sorted({rest_of_name, " ".join(words_of(cells[row]))} - {""}):
                if label in groups:
                    yield np.intersect1d(groups[label], self._guesses[-1].kept)

    @cached_property
    def _rows_by_label(self) -> list[dict[str, list[int]]]:
        found: list[dict[str, list[int]]] = []
        for cells in self._table.texts:
            found.append(groups := defaultdict[str, list[int]](list))
            repeated = cells.to_frame("label").with_row_index().filter(cells.is_duplicated())
            for label, rows in repeated.group_by("label").agg("index").iter_rows():
                groups[" ".join(words_of(label))] += rows
        return found
