"""The method on the user's own numbers: each step's formula, matrix and figure."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pcaflow import files
from pcaflow.arrays import Matrix
from pcaflow.figures.formulas import formula, step_title
from pcaflow.files import StoredFile
from pcaflow.results import Results
from pcaflow.store import matrices, tables
from pcaflow.words import Words
from pcaflow.words.columns import column_texts, statistic_text

_ALL_ROWS, _FIRST_ROWS, _COLUMNS = 16, 8, 5


class Excerpt(NamedTuple):
    """A table as text. `footer` holds the statistics that the step uses."""

    header: list[str]
    rows: list[list[str]]
    footer: list[list[str]]
    note: str


class Step(NamedTuple):
    file: StoredFile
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


def stored_excerpt(results: Results, words: Words, file: StoredFile, **footer: Matrix) -> Excerpt:
    names, height = matrices.names(results[file]), tables.height(results[file])
    shown = names[:_COLUMNS]
    ids, values = matrices.corner(
        results[file], height if height <= _ALL_ROWS else _FIRST_ROWS, range(len(shown))
    )
    return excerpt(words, ids.to_list(), shown, values, (height, len(names)), **footer)


def _eigenpairs(results: Results, words: Words) -> Excerpt:
    pairs, p = results.pairs(_COLUMNS), len(results.variables)
    vectors = pairs.vectors[: p if p <= _ALL_ROWS else _FIRST_ROWS]
    axes = [Words(words.language).axis(axis + 1) for axis in range(vectors.shape[1])]
    footer = {"p_lambda": pairs.values, "t_percent": np.asarray(results.percent)}
    return excerpt(
        words, results.variables[: len(vectors)], axes, vectors, (p, len(pairs.values)), **footer
    )


def _explanation(results: Results, file: StoredFile) -> str:
    if file == files.STANDARDIZED:
        return f"p_step_standardized_{results.settings.scale}"
    if file == files.CORRELATION and files.WEIGHTS in results:
        return "p_step_weighted"
    return f"p_step_{file.name}"


def steps(results: Results, words: Words) -> Iterator[Step]:
    def step(file: StoredFile, figure: str, table: Excerpt, title_key: str | None = None) -> Step:
        title = words(title_key) if title_key else step_title(results, words, file)
        written = "X" if file == results.analysed else formula(results, Words(words.language), file)
        return Step(file, title, written, words(_explanation(results, file)), table, figure)

    def start_of(file: StoredFile, **footer: Matrix) -> Excerpt:
        return stored_excerpt(results, words, file, **footer)

    means, deviations = results.by_variable(files.MEANS), results.by_variable(files.DEVIATIONS)
    yield step(results.analysed, "2_data", start_of(results.analysed, p_mean=means))
    yield step(files.CENTERED, "3_centered", start_of(files.CENTERED, p_deviation=deviations))
    yield step(files.STANDARDIZED, "4_standardized", start_of(files.STANDARDIZED))
    yield step(files.NORMALIZED, "5_normalized", start_of(files.NORMALIZED))
    yield step(files.CORRELATION, "6_correlation", start_of(files.CORRELATION), "p_correlation")
    yield step(files.EIGENPAIRS, "scree", _eigenpairs(results, words), "p_eigenpairs")
    yield step(files.SCORES, "1_projection", start_of(files.SCORES), "p_scores")
    yield step(files.LOADINGS, "7_correlation_circle", start_of(files.LOADINGS))
