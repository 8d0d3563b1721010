"""Rows that lie deep inside another group than their own, as a swapped sample does."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import polars as pl

from pcaflow.arrays import Mask, Matrix, Vector
from pcaflow.findings.finding import Caution, Finding, group_name
from pcaflow.findings.group_scores import GroupScores
from pcaflow.maths.interpretation import SIGNIFICANT
from pcaflow.results import Results
from pcaflow.words import Escaped, Words

_MOST_GROUPS, _FEWEST_ROWS, _NAMED = 12, 3, 5
# A group of so many rows shows its own spread. Smaller ones share theirs.
_ROWS_FOR_A_SPREAD = 10
# In deviations: between two groups, and more for few rows; from its own group; inside the other.
_BETWEEN, _BETWEEN_FEW, _FROM_OWN, _INSIDE = 4, 20, 4, 2.5
_INSIDE_ELSEWHERE = 3
# More strays than this are a subgroup, and no slip.
_MOST_STRAYS, _LARGEST_SHARE = 2, 0.05
# Where another label explains this much of an axis, and more, the split is that label's.
_EXPLAINED_OTHERWISE = 0.5


@dataclass(frozen=True)
class Misplaced(Caution):
    label: str
    rows: list[tuple[str, str, str, int]]  # an id, its group, the group that it lies in, the axis
    count: int

    def sentence(self, words: Words) -> Escaped:
        rows = [
            words(
                "misplaced_row",
                id=words.text(name),
                own=group_name(words, own),
                other=group_name(words, other),
                axis=words.axis(axis),
            )
            for name, own, other, axis in self.rows
        ]
        listed = words.names(rows, _NAMED, self.count)
        return words("misplaced", count=self.count, name=words.column(self.label), rows=listed)


class _Room(NamedTuple):
    """Where a row of one group would be deep inside another."""

    own: str
    other: str
    axis: int
    low: Vector  # on each axis
    high: Vector

    def holds(self, scores: Matrix) -> Mask:
        return np.asarray(((self.low <= scores) & (scores <= self.high)).all(axis=1))


def _room(own: Matrix, other: Matrix, j: int, from_own: float) -> tuple[Vector, Vector] | None:
    """None unless the two groups, less their strays, are far apart on axis j."""
    start, end = np.median(own[:, j]), np.median(other[:, j])
    at_home = [
        rows[np.abs(rows[:, j] - near) < np.abs(rows[:, j] - far)]
        for rows, near, far in ((own, start, end), (other, end, start))
    ]
    if any(3 * len(kept) < 2 * len(rows) for kept, rows in zip(at_home, (own, other), strict=True)):
        return None
    sizes, variances = np.array(list(map(len, at_home))), [x.var(axis=0, ddof=1) for x in at_home]
    freedom = sizes.sum() - 2
    if sizes.min() < _ROWS_FOR_A_SPREAD:
        variances = [(sizes - 1) @ np.array(variances) / freedom] * 2
    own_spread, other_spread = np.sqrt(variances)
    distance = abs(end - start)
    if 2 * distance < (_BETWEEN + _BETWEEN_FEW / freedom) * (own_spread[j] + other_spread[j]):
        return None
    reach = min(max(_INSIDE * other_spread[j], distance / 5), distance - from_own * own_spread[j])
    # It must lie with the other group on every axis, or it is merely far from both. The spread of
    # a few rows is too unsure for that, beyond the first plane.
    reaches = _INSIDE_ELSEWHERE * other_spread
    if sizes.min() < _ROWS_FOR_A_SPREAD:
        reaches[:2], reaches[2:] = np.maximum(reaches[:2], distance / 4), np.inf
    reaches[j] = min(reach, distance / 3)
    centre = np.median(at_home[1], axis=0)
    centre[j] = end
    return (centre - reaches, centre + reaches) if reach > 0 else None


def _rooms(results: Results, scores: GroupScores, label: str) -> Iterator[_Room]:
    groups = {name: rows for name, rows in scores.of(label).items() if len(rows) >= _FEWEST_ROWS}
    # Among many rows, some lie far from their group by chance.
    from_own = max(_FROM_OWN, -NormalDist().inv_cdf(0.01 / results.n))
    for j in range(scores.axes):
        tests = results.associations.filter(component=f"PC{j + 1}").drop_nulls("explained")
        explained = dict(tests.select("variable", "explained").iter_rows())
        most = max(explained.values(), default=0)
        if most >= _EXPLAINED_OTHERWISE and most > explained.get(label, 0) + 1e-9:
            continue
        # A swap can hide a label's link, so the first plane is searched without one.
        if j < 2 or len(tests.filter(pl.col("p_adjusted") < SIGNIFICANT, variable=label)):
            for own, other in permutations(groups, 2):
                if found := _room(groups[own], groups[other], j, from_own):
                    yield _Room(own, other, j + 1, *found)


def _strays(
    scores: GroupScores, label: str, names: list[str], rooms: list[_Room]
) -> Iterator[pl.DataFrame]:
    """For each row in a room: its `id`, and the `room` whose centre is nearest."""
    for ids, values, (groups,) in scores.blocks([label]):
        chosen, nearest = np.full(len(ids), -1), np.full(len(ids), np.inf)
        members = {own: np.flatnonzero(groups == names.index(own)) for own, *_ in rooms}
        for number, room in enumerate(rooms):
            rows, j = members[room.own], room.axis - 1
            rows = rows[(room.low[j] <= values[rows, j]) & (values[rows, j] <= room.high[j])]
            rows = rows[room.holds(values[rows])]
            off = np.linalg.norm(values[rows, :2] - (room.low[:2] + room.high[:2]) / 2, axis=1)
            rows, off = rows[off < nearest[rows]], off[off < nearest[rows]]
            chosen[rows], nearest[rows] = number, off
        yield pl.DataFrame({"id": ids, "room": chosen}).filter(chosen >= 0)


def find(results: Results, scores: GroupScores) -> Iterator[Finding]:
    for label in scores.labels:
        sizes = results.ledger.groups[label]
        if len(sizes) > _MOST_GROUPS or not (rooms := list(_rooms(results, scores, label))):
            continue
        counts, first = Counter[str](), []
        for strays in _strays(scores, label, list(sizes), rooms):
            for name, number in strays.iter_rows():
                own, other, axis, *_ = rooms[number]
                counts[own] += 1
                if counts[own] <= _NAMED:
                    first.append((name, own, other, axis))
        slips = {
            g: n for g, n in counts.items() if n <= max(_MOST_STRAYS, _LARGEST_SHARE * sizes[g])
        }
        if rows := [row for row in first if row[1] in slips]:
            yield Misplaced(label, rows[:_NAMED], sum(slips.values()))
