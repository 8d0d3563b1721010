"""The method on the user's own numbers: each step's formula, matrix and figure."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pcaflow.arrays import Matrix
from pcaflow.results import read_pairs, read_vector
from pcaflow.store import matrices, tables
from pcaflow.views.run import Run
from pcaflow.views.seven import formula, step_title
from pcaflow.words import Said, Words
from pcaflow.words.columns import column_texts, statistic_text

_ALL_ROWS, _FIRST_ROWS, _COLUMNS = 16, 8, 5


class Excerpt(NamedTuple):
    """A table as text. `footer` holds the statistics that the step uses."""

    header: list[str]
    rows: list[list[str]]
    footer: list[list[str]]
    note: str


class Step(NamedTuple):
    artifact: str
    title: str
    formula: str
    text: str
    excerpt: Excerpt
    figure: str


def excerpt(
    words: Words,
    names: Sequence[str],
    columns: Sequence[str],
    values: Matrix,
    whole: tuple[int, int],
    **footer: Matrix,
) -> Excerpt:
    texts = [column_texts(column, words) for column in values.T]
    rows = [[words.text(name, 30), *cells] for name, *cells in zip(names, *texts, strict=True)]
    below = [
        [
            words(key),
            *(
                statistic_text(value, column, words)
                for value, column in zip(line, values.T, strict=False)
            ),
        ]
        for key, line in footer.items()
    ]
    shape = {"rows": words.number(len(rows), 0), "columns": words.number(len(columns), 0)}
    note = (
        ""
        if values.shape == whole
        else words("p_corner", **shape, all_rows=whole[0], all_columns=whole[1])
    )
    return Excerpt(["", *(words.text(name, 30) for name in columns)], rows, below, note)


def stored_excerpt(run: Run, words: Words, artifact: str, **footer: Matrix) -> Excerpt:
    names, height = matrices.names(run[artifact]), tables.height(run[artifact])
    shown = names[:_COLUMNS]
    ids, values = matrices.corner(
        run[artifact], height if height <= _ALL_ROWS else _FIRST_ROWS, range(len(shown))
    )
    return excerpt(words, ids.to_list(), shown, values, (height, len(names)), **footer)


def _eigenpairs(run: Run, words: Words) -> Excerpt:
    pairs, p = read_pairs(run["eigenpairs"], _COLUMNS), len(run.variables)
    vectors = pairs.vectors[: p if p <= _ALL_ROWS else _FIRST_ROWS]
    axes = [Words(words.language).axis(axis + 1) for axis in range(vectors.shape[1])]
    footer = {"p_lambda": pairs.values, "t_percent": np.asarray(run.percent)}
    return excerpt(
        words, run.variables[: len(vectors)], axes, vectors, (p, len(pairs.values)), **footer
    )


def _explanation(run: Run, artifact: str) -> str:
    if artifact == "standardized":
        return f"p_step_standardized_{run.settings.scale}"
    return (
        "p_step_weighted"
        if artifact == "correlation" and "weights" in run
        else f"p_step_{artifact}"
    )


def steps(run: Run, words: Words) -> Iterator[Step]:
    means, deviations = (read_vector(run[name])[1] for name in ("means", "deviations"))
    for artifact, title, figure, footer in (
        (run.analysed, f"f_{run.analysed}", "2_data", {"p_mean": means}),
        ("centered", "f_centered", "3_centered", {"p_deviation": deviations}),
        ("standardized", "", "4_standardized", {}),
        ("normalized", "f_normalized", "5_normalized", {}),
        ("correlation", "p_correlation", "6_correlation", {}),
        ("eigenpairs", "p_eigenpairs", "scree", {}),
        ("scores", "p_scores", "1_projection", {}),
        ("loadings", "f_loadings", "7_correlation_circle", {}),
    ):
        first = artifact == run.analysed
        table = (
            _eigenpairs(run, words)
            if artifact == "eigenpairs"
            else stored_excerpt(run, words, artifact, **footer)
        )
        written = "X" if first else formula(run, Words(words.language), artifact)
        yield Step(
            artifact,
            words(title) if title else Said(step_title(run, words, artifact)),
            written,
            words(_explanation(run, artifact)),
            table,
            figure,
        )
