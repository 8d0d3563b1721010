"""Groups, unusual rows and stability, in sentences made from the interpretation artifacts."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from pcaflow.store import tables
from pcaflow.views.run import Run
from pcaflow.words import Said, Words

_SIGNIFICANT = 0.05
# Shares of an axis's variance. Below the first a link is real at best, but not worth a sentence.
_NOTICEABLE, _SEPARATING = 0.05, 0.25
_MOST_LINKS, _MOST_OUTLIERS = 4, 5


def _p(words: Words, p: float) -> Said:
    return (
        words("p_below", p=words.number(0.001, 3))
        if p < 0.001
        else words("p_is", p=words.number(p, 3))
    )


def _link(run: Run, words: Words, link: dict[str, Any]) -> Said:
    common = {
        "name": words.text(link["variable"]),
        "axis": words.axis(int(link["component"][2:])),
        "strength": words.number(link["strength"]),
        "p": _p(words, link["p_adjusted"]),
    }
    if link["kind"] == "correlation":
        return words("follows", **common)
    if link["strength"] < _SEPARATING:
        return words("differs", **common)
    groups = run.table("categories").filter(variable=link["variable"], component=link["component"])
    ordered = groups.sort("coordinate")["category"]
    return words("separates", low=words.text(ordered[0]), high=words.text(ordered[-1]), **common)


def groups(run: Run, words: Words) -> Iterator[Said]:
    """Each label's or covariate's clearest link: the one that explains most of the variance."""
    table = run.table("associations").with_columns(
        share=pl.col("strength").pow(pl.when(pl.col("kind") == "eta2").then(1).otherwise(2))
    )
    links = (
        table.join(run.eigenvalues, "component", maintain_order="left")
        .filter(pl.col("p_adjusted") < _SIGNIFICANT, pl.col("share") >= _NOTICEABLE)
        .sort(pl.col("share") * pl.col("percent"), descending=True, maintain_order=True)
        .unique("variable", keep="first", maintain_order=True)
    )
    for link in links.head(_MOST_LINKS).iter_rows(named=True):
        yield _link(run, words, link)
    linked = set(links["variable"])
    if rest := [
        name for name in table["variable"].unique(maintain_order=True) if name not in linked
    ]:
        yield words("no_association", names=words.names(rest))


def untested(run: Run, words: Words) -> Iterator[Said]:
    if names := tables.fact(run["associations"], "untested"):
        yield words("untested", names=words.names(names))


def outlier_counts(run: Run) -> tuple[int, int]:
    counts = tables.collect(
        run["outliers"], lambda table: table.select(pl.sum("outlier", "extreme"))
    )
    return counts.row(0)


def unusual(run: Run, words: Words) -> Iterator[Said]:
    limits = run.table("limits").row(0, named=True)
    tests = sum(limits[name] is not None for name in ("t2_limit", "q_limit"))
    (outliers, extremes), confidence = outlier_counts(run), run.settings.confidence
    if not tests:
        yield words("unjudged")
    elif not outliers:
        expected = round(run.rows * (1 - confidence**tests))
        yield words("no_outlier", count=extremes, level=words.level(confidence), expected=expected)
    else:
        t2, q = pl.col("t2") / pl.col("t2_limit"), pl.col("q") / pl.col("q_limit")
        worst = tables.collect(
            run["outliers"],
            lambda table: (
                table.filter("outlier")
                .select(
                    "id", excess=pl.max_horizontal(t2, q), by_q=q.fill_null(0) > t2.fill_null(0)
                )
                .sort("excess", descending=True, maintain_order=True)
                .head(_MOST_OUTLIERS)
            ),
        )
        causes = tables.collect(
            run["outlier_causes"],
            lambda table: table.filter(pl.col("id").is_in(worst["id"].to_list())),
        )
        rows = []
        for name, _, by_q in worst.iter_rows():
            own = causes.filter(id=name)
            main = own.filter(statistic="q" if by_q else "t2")
            names = (own if main.is_empty() else main)["variable"].head(2).to_list()
            rows.append(words("outlier_row", id=words.text(name), names=words.names(names)))
        yield words("outliers", count=outliers, rows=words.names(rows, _MOST_OUTLIERS, outliers))


def stability(run: Run, words: Words) -> Iterator[Said]:
    if "stability" not in run:
        return
    percents = run.table("stability").filter(quantity="percent")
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
        level = words.level(run.settings.confidence)
        yield words(
            "intervals", count=run.settings.bootstrap, level=level, intervals=words.names(intervals)
        )
    if unstable := tables.fact(run["stability"], "unstable_axes"):
        yield words("unstable", names=words.names([words.axis(axis) for axis in unstable]))


def new_rows(run: Run, words: Words) -> Iterator[Said]:
    if "new_rows" not in run:
        return
    counts = pl.col("t2").count(), pl.col("extreme").sum(), pl.col("id").len()
    projected, flagged, total = tables.collect(
        run["new_rows"], lambda table: table.select(counts)
    ).row(0)
    yield words(
        "new_rows", count=projected, flagged=flagged, level=words.level(run.settings.confidence)
    )
    if projected < total:
        ids = tables.collect(
            run["new_rows"], lambda table: table.filter(pl.col("t2").is_null()).head(10)
        )["id"]
        yield words("new_rows_with_gaps", names=words.names(ids.to_list(), 10, total - projected))
