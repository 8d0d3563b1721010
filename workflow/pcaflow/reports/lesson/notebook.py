"""What the steps of a lesson share: the rows shown, the sums over them, and all that is claimed."""

from collections.abc import Callable, Sequence
from decimal import Decimal, localcontext

import numpy as np
from numpy.typing import ArrayLike

from pcaflow import files
from pcaflow.reports.lesson.digits import CALCULATOR, Claim, Numbers
from pcaflow.reports.lesson.layout import Line, Sheet, Symbol, Worked, part_shown
from pcaflow.reports.lesson.terms import Cell, Count, Term, root, squared, total
from pcaflow.reports.lesson.window import Window
from pcaflow.results import Results
from pcaflow.words import Escaped, Words
from pcaflow.words.shorten import shortened

Beside = Sequence[tuple[str, Numbers]]


def exactly(term: Term) -> Decimal:
    """With every digit. The result is a Decimal, which no square overflows."""
    with localcontext(CALCULATOR):
        return term.value(lambda _: False)


class Notebook:
    def __init__(self, results: Results, words: Words) -> None:
        self.results, self.words, self.window = results, words, Window(results)
        self.claims: list[Claim] = []
        self.tables: list[Numbers] = []
        self.n, self.d = Count(results.n), Count(results.d)

        ids, centered = self.window.read(files.CENTERED)
        self.ids = [words.text(name) for name in shortened(ids.to_list())]
        self.variables = self.names([results.variables[j] for j in self.window.columns])
        # The row that is worked out. One that lies at the mean would teach nothing.
        raw = self.window.read_variables.index(results.variables[0])
        known = ~np.isnan(self.window.read(files.DATA, [raw]).values[:, 0])
        off_centre = np.abs(centered[:, 0]) > results.by_variable(files.DEVIATIONS)[0] / 100
        self.row = max(self.window.active, key=lambda i: (known[i], off_centre[i]))

        self.w: Numbers | None = None
        if results.settings.weights:
            self.w = self.numbers(self.window.weights[:, None] / results.ledger.rows.weight)

    def names(self, columns: Sequence[str]) -> list[Escaped]:
        return [self.words.text(name) for name in shortened(self.results.shown(columns))]

    def place(self, *names: str) -> Escaped:
        """Where a cell is, from names that are escaped already."""
        return Escaped(", ".join(names))

    def numbers(self, values: ArrayLike, sizes: ArrayLike | None = None, **kind: bool) -> Numbers:
        if self.results.settings.weights:  # a mean of nine digits would need as many in each w
            kind["is_data"] = False
        self.tables.append(Numbers(self.words, values, sizes, **kind))
        return self.tables[-1]

    def number(self, value: object, size: object = None, **kind: bool) -> Cell:
        sizes = None if size is None else np.array([size])
        return self.numbers(np.array([value]), sizes, **kind)[0, 0]

    # Claims.

    def claim(self, term: Term, result: Cell) -> None:
        if result.exact.is_finite():
            self.claims.append(Claim(term, result, is_worked=False))

    def claim_all(self, results: Numbers, term: Callable[[int, int], Term]) -> None:
        for i, j in np.ndindex(results.shape):
            self.claim(term(i, j), results[i, j])

    def work(
        self, place: str, name: str, term: Term, result: Cell, rest: Symbol | None = None
    ) -> Worked:
        self.claims.append(Claim(term, result, is_worked=True))
        return Worked(place, name, term, result, rest)

    # Sums that may run past what is shown.

    def summed(
        self, terms: Sequence[Term], whole: Term, key: str, hidden: int
    ) -> tuple[Term, Symbol | None]:
        """The terms, and one more for the `hidden` ones, which makes the sum `whole`."""
        if not hidden:
            return total(terms), None
        size = max(abs(exactly(term)) for term in (whole, *terms))
        rest = self.number(exactly(whole - total(terms)), size, is_data=True)
        return total(terms, rest), Symbol("", rest, self.words(key, count=hidden))

    def over_rows(self, term: Callable[[int], Term], whole: Term) -> tuple[Term, Symbol | None]:
        """Σ over the active rows, each times its w if there are weights."""
        active, w = self.window.active, self.w
        terms = [term(i) if w is None else w[i, 0] * term(i) for i in active]
        return self.summed(terms, whole, "l_rest_rows", self.results.n - len(active))

    def over_variables(
        self, term: Callable[[int], Term], whole: Term
    ) -> tuple[Term, Symbol | None]:
        shown = len(self.variables)
        hidden = len(self.results.variables) - shown
        return self.summed([term(j) for j in range(shown)], whole, "l_rest_variables", hidden)

    def mean(self, x: Callable[[int], Term], mean: Cell) -> tuple[Term, Symbol | None]:
        if self.w:
            return self.over_rows(x, mean)
        values, rest = self.over_rows(x, mean * self.n)
        return values / self.n, rest

    def deviation(self, centered: Callable[[int], Term], sigma: Cell) -> tuple[Term, Symbol | None]:
        def square(i: int) -> Term:
            return squared(centered(i))

        if self.w:
            squares, rest = self.over_rows(square, squared(sigma) * self.d / self.n)
            return root(self.n / self.d * squares), rest
        squares, rest = self.over_rows(square, squared(sigma) * self.d)
        return root(squares / self.d), rest

    # Tables.

    def by_row(
        self,
        name: str,
        header: Sequence[str],
        width: int,
        numbers: Numbers,
        beside: Beside = (),
        below: Beside = (),
    ) -> Sheet:
        """A table of the shown rows, which has `width` columns in all."""
        rows = [
            Line(row, [*numbers.row(i), *(more[i, 0] for _, more in beside)], not weight)
            for i, (row, weight) in enumerate(zip(self.ids, self.window.weights, strict=True))
        ]
        footer = [Line(title, [*more.row(), *[""] * len(beside)]) for title, more in below]
        note = part_shown(self.words, numbers.shape, (self.results.rows, width))
        return Sheet(
            name, [*header, *(title for title, _ in beside)], rows, footer, len(beside), note
        )

    @property
    def with_w(self) -> Beside:
        return [("w", self.w)] if self.w else []
