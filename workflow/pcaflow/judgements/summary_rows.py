"""`summary_rows`: totals, means and the like are not individuals.

A row is suspected for its name (`Total`, `Mean`, `SD`, `Max`, `Summe`…), or because it holds sums.
It is set against all the other rows, those just above or below it, and those of its group.

- It is left out if its cells are that statistic, as rounded for show, and a row of data would
  hardly have matched by chance. The more often a name is data, the closer the match must be.
  A row beside it that is named as another statistic, such as `Skewness`, goes with it.
- The run stops if it is roughly that statistic, as after an edit, and also unlike a row of data.
- Any other row is data: the firm Total, a person named Max, the grade Average.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import chain
from math import prod
from typing import NamedTuple

import numpy as np
import polars as pl

from pcaflow.arrays import Indices, Mask, Vector
from pcaflow.judgements.coincidence import (
    PLACES,
    ROUNDED_TERMS,
    Row,
    in_most_columns,
    last_digit,
    own_parts,
)
from pcaflow.judgements.hidden_sums import possible_sums
from pcaflow.judgements.scopes import Scopes
from pcaflow.judgements.stretches import Statistics, Stretches
from pcaflow.reading.summary_names import Statistic, SummaryName, Use, summary_names

DOUBT = "is named like a total or another summary, or adds up like one, but may be data"

# The chances of a coincidence below which a row is left out, or at least doubted.
_PROVEN, _DOUBTFUL = 1e-4, 1e-3
# What a name does to that chance, and a second statistic or a blank line beside the row.
_BY_USE = {Use.SUMMARY_ONLY: 1e-4, Use.SOMETIMES_DATA: 0.1, Use.EVERYDAY: 1.0}
_IN_COMPANY = 0.01
# Chance has many more tries among the stretches inside a table than at its ends.
_INSIDE = 10
# Subtotals, their totals, and the totals of those are found in turn.
_ROUNDS = 4
# A name that has been data so many times more than a summary is a label, and is tried no further.
_LABEL_AFTER = 5
# Past so many, namesakes inside a table are set against their neighbours only.
_MANY = 20
# Fewer rows than this often match another by chance, so only a name can vouch for it.
_FEWEST_TERMS = 4
# Subtotals and their terms make up this share of a table.
_MOST_ROWS = 0.75
# Portions of one thing differ from being in proportion by no more than their rounding.
_IN_PROPORTION = 0.03
# Two statistics that are both roughly right count, if they have so many cells between them.
_CELLS_OF_A_ROUGH_MATCH = 6
# So many adjacent suspects are one another's company.
_MOST_IN_A_RUN = 30
# So many times the range of the data away from them, a row is hardly one of them.
_FAR_IN_RANGES = 10
_UNNAMED = SummaryName("unnamed", Statistic.SUM, Use.EVERYDAY)
_BLANK = SummaryName("blank", Statistic.SUM, Use.EVERYDAY)


class Verdict(NamedTuple):
    left_out: list[int]  # lines
    doubtful: list[int]


class _Match(NamedTuple):
    """The best that can be said for a row's being a summary."""

    chance: float = 1.0
    is_complete: bool = False
    terms: Indices = np.empty(0, dtype=np.intp)
    near_all: bool = False  # roughly the statistic of all the rows
    near_some: bool = False


def named_rows(table: Stretches) -> dict[int, SummaryName]:
    """The rows that are named as summaries, or that alone have no name."""
    found: dict[int, SummaryName] = {}
    for cells in table.texts:
        names = summary_names(cells.unique().to_list())
        for row in np.flatnonzero(cells.is_in(list(names)).to_numpy() & table.is_row).tolist():
            name, other = names[cells[row]], found.get(row)
            if other is None or (name.use.value, name.rest) < (other.use.value, other.rest):
                found[row] = name
    if table.texts:
        blank = np.flatnonzero((table.texts[0] == "").to_numpy() & table.is_row)
        if 2 * len(blank) < len(table):
            found = dict.fromkeys(blank.tolist(), _BLANK) | found
    return dict(sorted(found.items()))


class Trial:
    """One table's suspects. `labels` are names that this table is known to use for its data."""

    def __init__(self, table: Stretches, labels: Collection[str] = ()) -> None:
        self._table, self.labels = table, set(labels)
        self.names = {r: name for r, name in named_rows(table).items() if name.word not in labels}
        self._matches: dict[int, _Match] = {}
        self._proven: set[int] = set()
        self._sums: dict[int, list[Indices]] = {}
        self._has_subtotals = False

    def verdict(self) -> Verdict:
        for _ in range(_ROUNDS):
            self._sums = possible_sums(self._table, np.flatnonzero(~self._mask(self._proven)))
            self.names = dict(sorted((dict.fromkeys(self._sums, _UNNAMED) | self.names).items()))
            if not self.names:
                break
            self._has_subtotals |= self._sums_cover_the_table()
            before = self._matching(), len(self._proven)
            self._match_all()
            self._proven |= {r for r, chance in self._chances().items() if chance <= _PROVEN}
            if (self._matching(), len(self._proven)) == before:
                break
        left_out, doubtful = set(self._proven), set[int]()
        if self.names:
            left_out |= set(self._companions())
            doubtful = set(self._doubts()) - left_out
        return Verdict(*(self._table.lines[sorted(rows)].tolist() for rows in (left_out, doubtful)))

    def _mask(self, rows: Collection[int]) -> Mask:
        mask = np.zeros(len(self._table), dtype=bool)
        mask[list(rows)] = True
        return mask

    def _sums_cover_the_table(self) -> bool:
        """Whether it is laid out in groups of rows, each with its own sum."""
        terms = [rows for choices in self._sums.values() for rows in choices]
        covered = {*self._sums, *chain.from_iterable(terms)}
        return len(self._sums) > 1 and len(covered) >= _MOST_ROWS * len(self._table)

    def _matching(self) -> set[int]:
        return self._proven | {r for r, match in self._matches.items() if match.chance < _DOUBTFUL}

    def _match_all(self) -> None:
        matching = self._matching()
        likely = {row for row, name in self.names.items() if name.use != Use.EVERYDAY}
        choices = dict.fromkeys(map(frozenset, (matching, matching | likely, self.names)))
        scopes = Scopes(self._table, map(self._mask, choices))
        self._runs = _runs(self.names)
        self._namesakes = Counter(name.word for name in self.names.values())
        self._data = scopes.data
        if self._data is None:
            return
        self._own_parts = own_parts(self._data)
        lead, last = Counter[str](), len(self._table) - 1
        for row, name in self.names.items():
            is_label = lead[name.word] >= _LABEL_AFTER and self._runs[row][-1] < last
            if row not in self._proven and not is_label:
                match = self._matches[row] = self._best_match(row, scopes)
                fits = min(match.chance, self._match(self._runs[row][0]).chance) < _DOUBTFUL
                lead[name.word] += -1 if fits or match.near_some else 1
        self.labels |= {word for word, count in lead.items() if count >= _LABEL_AFTER}

    def _row(self, row: int) -> Row:
        assert self._data is not None
        return Row(self._table.values(row), self._data, self._own_parts)

    def _is_at_an_end(self, row: int) -> bool:
        run = self._runs[row]
        return run[0] == 0 or run[-1] == len(self._table) - 1

    def _is_routine(self, row: int) -> bool:
        """Whether it is one of many namesakes inside the table, which cannot each sum up all."""
        return self._namesakes[self.names[row].word] > _MANY and not self._is_at_an_end(row)

    def _tried(self, row: int, scopes: Scopes) -> Iterator[tuple[Statistics, bool]]:
        """The sets of rows that this one may sum up, and whether each is all of them."""
        name, is_routine, seen = self.names[row], self._is_routine(row), set[bytes]()
        for others in () if is_routine else scopes.all_others(row):
            seen.add(others.members.tobytes())
            yield others, True
        for terms in chain(
            self._sums.get(row, ()),
            () if name is _UNNAMED else scopes.beside(row, is_routine),
            () if name is _UNNAMED or is_routine else scopes.groups(row, name.rest),
        ):
            if len(terms) and terms.tobytes() not in seen:
                seen.add(terms.tobytes())
                yield Statistics(self._table, terms), False

    def _best_match(self, row: int, scopes: Scopes) -> _Match:
        name, cells, best = self.names[row], self._row(row), _Match()
        for of, is_all in self._tried(row, scopes):
            if of.filled.max() < 2:
                continue
            is_inside = not (is_all and self._is_at_an_end(row))
            if name is _UNNAMED:
                chance, is_complete = self._as_unnamed_sum(cells, of, is_inside)
            else:
                chance, is_complete = _as_named(name, cells, of, is_all and is_inside)
                if name is not _BLANK and cells.is_roughly(name.statistic, of, not is_inside):
                    best = best._replace(near_some=True, near_all=best.near_all or is_all)
            if (chance := chance * (_INSIDE if is_inside else 1)) < best.chance:
                best = best._replace(chance=chance, is_complete=is_complete, terms=of.members)
            if best.is_complete and best.chance <= _DOUBTFUL and self._is_routine(row):
                break
        return best

    def _as_unnamed_sum(self, cells: Row, of: Statistics, is_inside: bool) -> tuple[float, bool]:
        found = cells.agreement((Statistic.SUM,), of)
        # A row that repeats another is the sum of that one and any small rest.
        exceeds = np.abs(cells.values) > np.fmax(np.abs(of.low), np.abs(of.high))
        assert self._data is not None
        if (found.cells & exceeds).sum() < 2 or self._data.filled.max() < _FEWEST_TERMS:
            return 1.0, False
        # Ten nuggets are four and six, and the third standard is the first two.
        is_local = len(of.members) < _MOST_ROWS * len(self._table)
        if is_local and not self._has_subtotals and _is_a_multiple(cells.values, of.low):
            return 1.0, False
        if np.allclose(cells.values, 2 * of.high, rtol=ROUNDED_TERMS):  # a series that doubles
            return 1.0, False
        is_closing = not is_inside and of.filled.max() >= _FEWEST_TERMS
        tries = 1 if is_closing else _INSIDE * len(self._table)
        return found.chance * tries, found.is_complete and is_closing

    def _by_word(self) -> list[list[int]]:
        rows = defaultdict(list)
        for row, name in self.names.items():
            rows[name.word].append(row)
        return list(rows.values())

    def _match(self, row: int) -> _Match:
        return self._matches.get(row, _Match())

    def _chances(self) -> dict[int, float]:
        """Each suspect's chance of being data, given its name, its namesakes and its neighbours."""
        chances = {}
        for rows in self._by_word():
            complete = {row for row in rows if self._match(row).is_complete}
            # A name that is right most times is so by design; one that seldom is, by chance.
            is_design = 2 * len(complete) > len(rows)
            together = prod(self._match(row).chance for row in complete)
            for row in rows:
                name, chance = self.names[row], self._match(row).chance
                if chance < 1 and name is not _UNNAMED:
                    chance = together if is_design and row in complete else chance * len(rows) ** 2
                    chance *= _BY_USE[name.use] * self._backing(row)
                chances[row] = chance
        return chances

    def _backing(self, row: int) -> float:
        """What its place does to the chance of a row that agrees throughout."""
        if not self._match(row).is_complete:
            return 1.0
        if self._table.moments.filled[self._match(row).terms].sum(axis=0).max() < _FEWEST_TERMS:
            return _IN_COMPANY if self._is_set_apart(row) else 1.0
        beside = [
            self._match(other).chance
            for other in self._runs[row][:_MOST_IN_A_RUN]
            if self._match(other).is_complete
            and self.names[other].statistic != self.names[row].statistic
            and np.isin(self._match(other).terms, self._match(row).terms).mean() > 0.5
        ]
        return _IN_COMPANY * min(beside, default=1) if beside or self._is_set_apart(row) else 1.0

    def _is_set_apart(self, row: int) -> bool:
        """By labels that it lacks, by decimals that the data lack, or by a blank line above."""
        table, run = self._table, self._runs[row]
        lacks_label = self.names[row] is not _BLANK and any(
            not cells[row] for cells in self._labels_always_given
        )
        has_fractions = last_digit(table.values(row)) < 1
        follows_gap = (
            run[-1] == len(table) - 1
            and run[0] > 1
            and bool((np.diff(table.lines[run[0] - 2 : run[0] + 1]) > 1).tolist() == [False, True])
        )
        return lacks_label or follows_gap or (has_fractions & self._whole_columns).sum() > 1

    @cached_property
    def _labels_always_given(self) -> list[pl.Series]:
        is_data = ~self._mask(self.names)
        return [cells for cells in self._table.texts if (cells.filter(is_data) != "").all()]

    @cached_property
    def _whole_columns(self) -> Mask:
        assert self._data is not None
        rows = self._data.rows
        return np.asarray(~(rows % 1 > 0).any(axis=0) & (len(rows) >= _FEWEST_TERMS))

    @cached_property
    def _summed(self) -> Mask:
        """The rows that a proven total counts among its terms. These are data."""
        summed = self._mask(())
        for row in self._proven:
            if self.names[row].statistic == Statistic.SUM:
                summed[self._matches[row].terms] = True
        return summed

    def _is_unlike_data(self, row: int) -> bool:
        cells = self._row(row)
        return self._is_set_apart(row) or in_most_columns(cells.outside(0.5), cells.values)

    def _unproven(self) -> Iterator[int]:
        for row in self._matches:
            if row not in self._proven and not self._summed[row]:
                yield row

    def _companions(self) -> Iterator[int]:
        """Rows that cannot be proven, such as Skewness, beside those that are."""
        for row in self._unproven():
            name, run = self.names[row], self._runs[row][:_MOST_IN_A_RUN]
            proven = [other for other in run if other in self._proven]
            if not proven or name in (_UNNAMED, _BLANK) or name.rest:
                continue
            if (
                proven[0] < row < proven[-1]
                or name.use == Use.SUMMARY_ONLY
                or self._is_unlike_data(row)
            ):
                yield row
            elif self._is_at_an_end(row):
                is_plain = name.use != Use.EVERYDAY and not self._counted_in(row, proven)
                if is_plain or self._match(row).near_some:
                    yield row

    def _counted_in(self, row: int, summaries: list[int]) -> bool:
        return any(row in self._matches[other].terms for other in summaries)

    def _doubts(self) -> Iterator[int]:
        chances, unproven = self._chances(), set(self._unproven())
        for rows in self._by_word():
            is_mostly_proven = 2 * len(self._proven.intersection(rows)) > len(rows)
            are_all_near = len(rows) > 1 and all(self._match(row).near_some for row in rows)
            for row in unproven.intersection(rows):
                name, match = self.names[row], self._match(row)
                if match.is_complete and chances[row] <= _DOUBTFUL:
                    yield row
                elif name in (_UNNAMED, _BLANK):
                    continue
                elif are_all_near or (match.near_all and len(rows) == 1):
                    if self._is_telling(row):
                        yield row
                elif (is_mostly_proven and match.near_some) or self._is_far_off(row):
                    yield row

    def _is_far_off(self, row: int) -> bool:
        """As a total is of many more rows than the table lists."""
        cells, is_long = self._row(row), len(self._table) > _FEWEST_TERMS + 1
        is_far = 2 * cells.outside(_FAR_IN_RANGES).sum() >= (~np.isnan(cells.values)).sum()
        return is_long and is_far and self.names[row].use != Use.EVERYDAY

    def _is_telling(self, row: int) -> bool:
        """Whether more than a rough match speaks against a row's being data."""
        name, run = self.names[row], self._runs[row][:_MOST_IN_A_RUN]
        near = {self.names[other].statistic for other in run if self._match(other).near_some}
        cells = len(near) * int((~np.isnan(self._table.values(row))).sum())
        if len(self._table) <= _FEWEST_TERMS or name.statistic in PLACES:
            stands_out = False
        elif name.statistic == Statistic.SUM:
            has_namesake = self._namesakes[name.word] > 1
            stands_out = has_namesake or (self._is_at_an_end(row) and not name.rest)
        else:
            stands_out = self._is_unlike_data(row)
        return (
            name.use == Use.SUMMARY_ONLY
            or stands_out
            or self._is_set_apart(row)
            or (len(near) > 1 and cells >= _CELLS_OF_A_ROUGH_MATCH)
        )


def _as_named(name: SummaryName, cells: Row, of: Statistics, is_amid: bool) -> tuple[float, bool]:
    # In a table that runs from Poor to Good, Average is at the mean by nature.
    if is_amid and name.statistic in PLACES and name.use != Use.SUMMARY_ONLY:
        return 1.0, False
    found = cells.agreement((name.statistic,), of)
    best = found.chance, found.is_complete
    if name.statistic == Statistic.SUM and not found.is_complete:
        # Totals often hold means, but that is no more than an everyday name would say.
        mixed = cells.agreement((Statistic.SUM, Statistic.MEAN), of)
        weight = 1 if found.cells.any() else _BY_USE[name.use]
        best = min(best, (mixed.chance / weight, mixed.is_complete))
    return best


def _is_a_multiple(values: Vector, of: Vector) -> bool:
    ratios = np.compress(np.isfinite(values / of) & (values != 0), values / of)
    return bool(len(ratios) and np.median(np.abs(ratios / np.median(ratios) - 1)) < _IN_PROPORTION)


def _runs(rows: Collection[int]) -> dict[int, range]:
    """For each of these rows, all that are next to it with no other between."""
    ordered = np.array(sorted(rows))
    runs = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1)
    return {int(row): range(run[0], run[-1] + 1) for run in runs for row in run}
