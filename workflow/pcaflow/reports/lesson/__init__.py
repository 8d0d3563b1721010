"""The method on the user's own numbers, in steps that a reader can redo with a calculator."""

from typing import NamedTuple

from pcaflow import files
from pcaflow.reports.lesson import method, preparation
from pcaflow.reports.lesson.digits import settle
from pcaflow.reports.lesson.layout import Sheet, Step, lines_of, part_shown
from pcaflow.reports.lesson.notebook import Notebook
from pcaflow.results import Results
from pcaflow.store import matrices
from pcaflow.words import Escaped, Words
from pcaflow.words.columns import column_texts
from pcaflow.words.shorten import shortened

_ROTATED_VARIABLES, _ROTATED_AXES = 30, 8


class Lesson(NamedTuple):
    introduction: list[Escaped]
    steps: list[Step]


def lesson(results: Results, words: Words) -> Lesson:
    book = Notebook(results, words)
    x = method.analysed_table(book)
    steps = [*preparation.steps(book, x), *method.steps(book, x)]
    settle(book.claims)
    introduction = [words("l_introduction")]
    if any(numbers.has_exponents for numbers in book.tables):
        introduction.append(words("l_exponents"))
    if not (book.window.has_all_rows and book.window.has_all_columns):
        introduction.append(words("l_cut"))
    return Lesson(introduction, steps)


def rotated_loadings(results: Results, words: Words) -> Sheet | None:
    if files.ROTATED_LOADINGS not in results:
        return None
    stored, p = results[files.ROTATED_LOADINGS], len(results.variables)
    k = len(matrices.names(stored))
    names, values = matrices.corner(stored, _ROTATED_VARIABLES, range(min(k, _ROTATED_AXES)))
    texts = [column_texts(column, words) for column in values.T]
    rows = lines_of(shortened(results.shown(names)), zip(*texts, strict=True))
    header = [words("l_rotated_axis", number=axis + 1) for axis in range(len(texts))]
    return Sheet("", header, rows, note=part_shown(words, (len(rows), len(header)), (p, k)))
