"""Groups, unusual rows and stability, in sentences made from the interpretation artifacts."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from pcaflow import files
from pcaflow.maths.interpretation import SIGNIFICANT
from pcaflow.reports import filled
from pcaflow.results import Results
from pcaflow.store import tables
from pcaflow.words import Escaped, Words

# Shares of an axis's variance. Below the first a link is real at best, but not worth a sentence.
_NOTICEABLE, _SEPARATING = 0.05, 0.25
# A v-test this large; two groups of two cannot pass 1.73.
_STANDS_OUT = 1.5
_ROWS_TO_OUTWEIGH = 10
_MOST_LINKS, _MOST_OUTLIERS = 4, 5


def _p(words: Words, p: float) -> Escaped:
    return (
        words("p_below", p=words.number(0.001, 3))
        if p < 0.001
        else words("p_is", p=words.number(p, 3))
    )


def _apart(results: Results, name: str, component: str) -> tuple[str, str] | None:
    """The groups that stand out most on each side. A group of one is a row, not a group."""
    sizes = results.ledger.groups[name]
    real = [group for group, size in sizes.items() if size > 1]
    groups = results.table(files.CATEGORIES).filter(
        pl.col("category").is_in(real), variable=name, component=component
    )
    ordered = groups.sort("v_test", "coordinate")
    clear = ordered["v_test"].has_nulls() or (ordered["v_test"].abs() >= _STANDS_OUT).any()
    if len(ordered) < 2 or 2 * len(sizes) > sum(sizes.values()) or not clear:
        return None
    return ordered["category"][0], ordered["category"][-1]


def _link(results: Results, words: Words, link: dict[str, Any]) -> Escaped:
    common = {
        "name": words.text(link["variable"]),
        "axis": words.axis(int(link["component"][2:])),
        "strength": words.number(link["strength"]),
        "p": _p(words, link["p_adjusted"]),
    }
    if link["kind"] == "correlation":
        return words("follows", **common)
    if (ends := _apart(results, link["variable"], link["component"])) is None:
        return words("small_groups", **common)
    if link["strength"] < _SEPARATING:
        return words("differs", **common)
    return words("separates", low=words.text(ends[0]), high=words.text(ends[1]), **common)


def groups(results: Results, words: Words) -> Iterator[Escaped]:
    """Each label's or covariate's clearest link: the one that explains most of the variance."""
    table = results.associations.drop_nulls("p_adjusted")
    links = (
        table.join(results.eigenvalues, "component", maintain_order="left")
        .filter(pl.col("p_adjusted") < SIGNIFICANT, pl.col("explained") >= _NOTICEABLE)
        .sort(pl.col("explained") * pl.col("percent"), descending=True, maintain_order=True)
        .unique("variable", keep="first", maintain_order=True)
    )
    for link in links.head(_MOST_LINKS).iter_rows(named=True):
        yield _link(results, words, link)
    linked = set(links["variable"])
    tested = table["variable"].unique(maintain_order=True)
    if rest := [name for name in tested if name not in linked]:
        yield words("no_association", names=words.names(rest))


def untested(results: Results, words: Words) -> Iterator[Escaped]:
    if names := results.fact(files.ASSOCIATIONS, "untested"):
        yield words("untested", names=words.names(names))


def outlier_counts(results: Results) -> tuple[int | None, int]:
    """The outliers, None if no row could be judged, and the extreme rows."""
    sums = pl.sum("outlier", "extreme"), pl.col("outlier").count().alias("judged")
    outliers, extremes, judged = results.query(files.OUTLIERS, lambda t: t.select(sums)).row(0)
    return outliers if judged else None, extremes


def _worst_outliers(results: Results) -> pl.DataFrame:
    t2, q = pl.col("t2") / pl.col("t2_limit"), pl.col("q") / pl.col("q_limit")
    by_q = q.fill_null(0) > t2.fill_null(0)
    # Ids may repeat, and the causes of each flagged row come in the order of the rows.
    turn = pl.when(by_q).then((q > 1).cum_sum().over("id")).otherwise((t2 > 1).cum_sum().over("id"))
    columns = {"statistic": pl.when(by_q).then(pl.lit("q")).otherwise(pl.lit("t2")), "turn": turn}
    flagged = pl.col("extreme") | pl.col("outlier")
    worst = results.query(
        files.OUTLIERS,
        lambda table: (
            table.filter("outlier")
            .sort(pl.max_horizontal(t2, q), descending=True, maintain_order=True)
            .head(_MOST_OUTLIERS)
        ),
    )
    same_ids = pl.col("id").is_in(worst["id"].to_list())
    twins = results.query(files.OUTLIERS, lambda table: table.filter(flagged, same_ids))
    ranked = twins.with_columns(**columns).filter("outlier")
    return ranked.sort(pl.max_horizontal(t2, q), descending=True, maintain_order=True).head(
        _MOST_OUTLIERS
    )


def unusual(results: Results, words: Words) -> Iterator[Escaped]:
    (outliers, extremes), confidence = outlier_counts(results), results.settings.confidence
    if outliers is None:
        yield words("unjudged")
    elif not outliers:
        tests = sum(
            limit is not None
            for limit in results.table(files.LIMITS).select("t2_limit", "q_limit").row(0)
        )
        expected = round(results.rows * (1 - confidence**tests))
        yield words("no_outlier", count=extremes, level=words.level(confidence), expected=expected)
    else:
        worst, listed, rows = _worst_outliers(results), min(3, len(results.variables)), []
        wanted = pl.col("id").is_in(worst["id"].to_list())
        causes = results.query(files.OUTLIER_CAUSES, lambda table: table.filter(wanted))
        for name, statistic, turn in worst.select("id", "statistic", "turn").iter_rows():
            of_row = causes.filter(id=name, statistic=statistic).slice(
                max(turn - 1, 0) * listed, listed
            )
            main = of_row.filter(pl.col("share") >= pl.col("share").max() / 2)["variable"].to_list()
            key = "outlier_extra" if name in results.ledger.supplementary_rows else "outlier_row"
            names = words.names([filled.marked(results, words, variable) for variable in main])
            rows.append(words(key, id=words.text(name), names=names))
        yield words("outliers", count=outliers, rows=words.names(rows, _MOST_OUTLIERS, outliers))


def one_row_axes(results: Results, words: Words) -> Iterator[Escaped]:
    """In a very small table every row weighs much, and that is no news."""
    if results.n >= _ROWS_TO_OUTWEIGH:
        heavy = pl.col("contribution") > 50
        parts = results.query(
            files.INDIVIDUALS, lambda t: t.select("contribution").with_row_index().filter(heavy)
        )
        for index, share in parts.iter_rows():
            row = tables.scan(results[files.INDIVIDUALS]).slice(index, 1).collect()
            if (axis := int(row["component"][0][2:])) in (1, 2, *results.settings.axes):
                yield words(
                    "one_row",
                    id=row["id"][0],
                    percent=words.percent(share, 0),
                    axis=words.axis(axis),
                )


def stability(results: Results, words: Words) -> Iterator[Escaped]:
    if files.STABILITY not in results:
        return
    percents = results.table(files.STABILITY).filter(quantity="percent")
    intervals = [
        words(
            "interval",
            axis=words.axis(axis),
            lower=words.percent(lower),
            upper=words.percent(upper),
        )
        for axis, (lower, upper) in enumerate(percents.select("lower", "upper").head(3).rows(), 1)
        if lower is not None
    ]
    if intervals:
        level = words.level(results.settings.confidence)
        yield words(
            "intervals",
            count=results.settings.bootstrap,
            level=level,
            intervals=words.names(intervals),
        )
    if unstable := results.fact(files.STABILITY, "unstable_axes"):
        yield words("unstable", names=words.names([words.axis(axis) for axis in unstable]))


def new_rows(results: Results, words: Words) -> Iterator[Escaped]:
    if files.NEW_ROWS not in results:
        return
    counts = pl.col("t2").count(), pl.col("extreme").sum(), pl.col("id").len()
    projected, flagged, total = results.query(
        files.NEW_ROWS, lambda table: table.select(counts)
    ).row(0)
    yield words(
        "new_rows", count=projected, flagged=flagged, level=words.level(results.settings.confidence)
    )
    if left_out := tables.fact(results[files.NEW_ROWS], "left_out"):
        lines = [
            words("skipped_line", place=words("line", number=str(line)), text=words.text(text, 40))
            for line, _, text in left_out
        ]
        yield words("new_rows_left_out", names=words.names(lines))
    far = results.query(files.NEW_ROWS, lambda table: table.filter("outlier").select("id"))["id"]
    if len(far):
        yield words(
            "new_outliers", names=words.names(far.head(_MOST_OUTLIERS).to_list(), total=len(far))
        )
    if projected < total:
        ids = results.query(
            files.NEW_ROWS, lambda table: table.filter(pl.col("t2").is_null()).head(10)
        )["id"]
        yield words("new_rows_with_gaps", names=words.names(ids.to_list(), 10, total - projected))
