"""The rows that are outliers, or that make an axis alone."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from pcaflow import files
from pcaflow.findings.finding import Caution, Finding, first_axes, joined, much_filled, variables
from pcaflow.results import Results
from pcaflow.words import Escaped, Words

# In a very small table every row weighs much, and that is no news.
_ROWS_TO_OUTWEIGH = 10
NAMED_ROWS, _CAUSES = 5, 3


@dataclass(frozen=True)
class OneRowAxis(Caution):
    id: str
    axis: int
    percent: float

    def sentence(self, words: Words) -> Escaped:
        percent, axis = words.percent(self.percent, 0), words.axis(self.axis)
        return words("one_row", id=words.text(self.id), percent=percent, axis=axis)


@dataclass(frozen=True)
class Unjudged(Caution):
    def sentence(self, words: Words) -> Escaped:
        return words("unjudged")


@dataclass(frozen=True)
class OutlierTest(Caution):
    axes: int  # of the model
    statistics: list[str]  # those that have a limit

    def _by(self, words: Words) -> Escaped:
        return words("judged_by_" + "_".join(self.statistics), axes=first_axes(words, self.axes))


@dataclass(frozen=True)
class NoOutlier(OutlierTest):
    extreme: int
    expected: int
    confidence: float

    def sentence(self, words: Words) -> Escaped:
        level = words.level(self.confidence)
        extremes = words("extremes", count=self.extreme, level=level, expected=self.expected)
        return joined(words("no_outlier", by=self._by(words)), extremes)


@dataclass(frozen=True)
class Outliers(OutlierTest):
    count: int
    # The furthest first: an id, whether it is supplementary, and its main causes.
    rows: list[tuple[str, bool, list[str]]]
    filled: dict[str, float]

    def sentence(self, words: Words) -> Escaped:
        rows = [
            words(
                "outlier_extra" if is_extra else "outlier_row",
                id=words.text(name),
                names=variables(words, causes, self.filled),
            )
            for name, is_extra, causes in self.rows
        ]
        listed = words.names(rows, NAMED_ROWS, self.count)
        return words("outliers", count=self.count, rows=listed, by=self._by(words))


def one_row_axes(results: Results) -> Iterator[Finding]:
    if results.n < _ROWS_TO_OUTWEIGH:
        return
    axes = results.settings.axes
    totals, largest, ids = np.zeros(len(axes)), np.zeros(len(axes)), [""] * len(axes)
    for (names, scores), weights in results.weighted_blocks(files.PLANE_INDIVIDUALS):
        squares = np.square(scores) * (1 if weights is None else weights[:, None])
        totals += squares.sum(axis=0)
        for j, row in enumerate(squares.argmax(axis=0).tolist()):
            if squares[row, j] > largest[j]:
                largest[j], ids[j] = squares[row, j], names[row]
    for axis, name, part, total in zip(axes, ids, largest, totals, strict=True):
        if results.percent_of(axis) and part > total / 2:
            yield OneRowAxis(name, axis, float(100 * part / total))


def _worst(results: Results) -> pl.DataFrame:
    """The furthest outliers, with the `statistic` that says so and their `turn` in its causes."""
    t2, q = pl.col("t2") / pl.col("t2_limit"), pl.col("q") / pl.col("q_limit")
    by_q, furthest = q.fill_null(0) > t2.fill_null(0), pl.max_horizontal(t2, q)

    def first(table: pl.LazyFrame) -> pl.LazyFrame:
        far = table.filter("outlier")
        return far.sort(furthest, descending=True, maintain_order=True).head(NAMED_ROWS)

    same_ids = pl.col("id").is_in(results.query(files.OUTLIERS, first)["id"].to_list())
    # Ids may repeat, and the causes of each flagged row come in the order of the rows.
    turn = pl.when(by_q).then((q > 1).cum_sum().over("id")).otherwise((t2 > 1).cum_sum().over("id"))
    statistic = pl.when(by_q).then(pl.lit("q")).otherwise(pl.lit("t2"))
    flagged = pl.col("extreme") | pl.col("outlier")
    return results.query(
        files.OUTLIERS,
        lambda table: first(
            table.filter(flagged, same_ids).with_columns(statistic=statistic, turn=turn)
        ),
    )


def _with_causes(results: Results) -> Iterator[tuple[str, bool, list[str]]]:
    worst, stored = _worst(results), min(_CAUSES, len(results.variables))
    wanted = pl.col("id").is_in(worst["id"].to_list())
    causes = results.query(files.OUTLIER_CAUSES, lambda table: table.filter(wanted))
    supplementary = set[str]()
    if results.ledger.rows.supplementary:  # the ledger names only the first
        supplementary = set(
            results.query(files.WEIGHTS, lambda t: t.filter(wanted, weight=0))["id"]
        )
    for name, statistic, turn in worst.select("id", "statistic", "turn").iter_rows():
        own = causes.filter(id=name, statistic=statistic).slice(max(turn - 1, 0) * stored, stored)
        main = own.filter(pl.col("share") >= pl.col("share").max() / 2)["variable"].to_list()
        yield name, name in supplementary, main


def outliers(results: Results) -> Iterator[Finding]:
    sums = pl.sum("outlier", "extreme"), pl.col("outlier").count().alias("judged")
    count, extreme, judged = results.query(files.OUTLIERS, lambda t: t.select(sums)).row(0)
    limits = results.table(files.LIMITS)
    statistics = [name for name in ("t2", "q") if limits[f"{name}_limit"].count()]
    test, confidence = (limits["axes"][0], statistics), results.settings.confidence
    if not judged:
        yield Unjudged()
    elif not count:
        expected = round(judged * (1 - confidence ** len(statistics)))
        yield NoOutlier(*test, extreme, expected, confidence)
    else:
        rows = list(_with_causes(results))
        filled = much_filled(results, (name for *_, causes in rows for name in causes))
        yield Outliers(*test, count, rows, filled)
