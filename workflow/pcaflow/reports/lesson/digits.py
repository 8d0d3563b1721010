"""How many digits each table shows: the fewest with which a calculator gives the next one.

No fixed count will do, since a small difference of large numbers needs many. So the arithmetic
is redone on the rounded numbers, and the table whose rounding spoils it gains a digit.
"""

from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pcaflow.reports.lesson.terms import Cell, Term
from pcaflow.words import Words

# Rounding may turn a tiny number into 0. Its logarithm is then a miss, and no exception.
CALCULATOR = Context(prec=50, traps=[])

_FIRST_DIGITS, _MOST_ADDED_DIGITS, _DIGITS_OF_A_FLOAT = 4, 14, 17
# A column's cells share their decimals if they differ by no more than so many.
_SHARED_DECIMALS = 2
# A cell of the input keeps all its decimals if they are at most so many more than are needed.
_MORE_IF_TYPED, _MOST_TYPED_DIGITS = 4, 14
# Numbers take an exponent outside this range. Those in the data's own units stay whole for as long
# as a calculator holds them, and typed cells for as long as a float does.
_SMALLEST_PLAIN, _LARGEST_PLAIN = Decimal("1e-4"), 10**6
_LARGEST_PLAIN_DATA, _LARGEST_PLAIN_TYPED = 10**9, 10**15
# Misses, in units of the result's last digit: a worked line must round to its result.
_ONE_OFF, _ROUNDS_TO_IT, _NEARLY_A_TIE = Decimal(1), Decimal("0.499"), Decimal("0.49")


def _decimals(values: ArrayLike) -> list[list[Decimal]]:
    rows = np.atleast_2d(np.asarray(values, dtype=object))
    return [[Decimal(str(value)) for value in row] for row in rows]


def _first_decimals(sizes: Sequence[Decimal]) -> list[int]:
    """For the cells of one column."""
    wanted = [_FIRST_DIGITS - 1 - size.adjusted() if size.is_normal() else None for size in sizes]
    known = [count for count in wanted if count is not None] or [0]
    if max(known) - min(known) <= _SHARED_DECIMALS:
        return [max(known)] * len(sizes)
    return [min(known) if count is None else count for count in wanted]


def _typed_decimals(column: Sequence[Decimal]) -> int | None:
    """The decimals that show a column exactly, unless it was computed."""
    known = [value.normalize().as_tuple() for value in column if value.is_normal()]
    if any(len(value.digits) > _MOST_TYPED_DIGITS for value in known):
        return None
    return -min((int(value.exponent) for value in known), default=0)


class Numbers:
    """A table as the page shows it. A gap is NaN.

    `sizes` says how large a difference matters in each cell: by default, the cell's own size.
    `is_data` is for numbers in the data's units, and `is_typed` for those that may be exact.
    """

    def __init__(
        self,
        words: Words,
        values: ArrayLike,
        sizes: ArrayLike | None = None,
        *,
        is_data: bool = False,
        is_typed: bool = False,
    ) -> None:
        self._words, self.exact, self.added = words, _decimals(values), 0
        self.shape = len(self.exact), len(self.exact[0])
        sizes = np.broadcast_to(np.asarray(values if sizes is None else sizes), self.shape)
        self._first = [_first_decimals(column) for column in _decimals(sizes.T)]
        columns = list(zip(*self.exact, strict=True))
        self._typed = [_typed_decimals(column) if is_typed else None for column in columns]
        self._largest_plain = _LARGEST_PLAIN_DATA if is_data else _LARGEST_PLAIN
        self._rounded: dict[tuple[int, int, int], Decimal] = {}
        # Columns that are another table's too, and so must show the same digits.
        self.borrowed: dict[int, tuple[Numbers, int]] = {}

    def __getitem__(self, at: tuple[int, int]) -> Cell:
        owner, column = self.borrowed.get(at[1], (self, at[1]))
        return Cell(owner, at[0], column)

    def row(self, row: int = 0) -> list[Cell]:
        return [self[row, column] for column in range(self.shape[1])]

    def column(self, column: int = 0) -> list[Cell]:
        return [self[row, column] for row in range(self.shape[0])]

    def _size(self, row: int, column: int) -> Decimal:
        least = Decimal(1).scaleb(_FIRST_DIGITS - 1 - self._first[column][row])
        return max(abs(self.exact[row][column]), least)

    def shown(self, row: int, column: int) -> Decimal:
        if (key := (row, column, self.added)) not in self._rounded:
            self._rounded[key] = self._round(row, column)
        return self._rounded[key]

    def _round(self, row: int, column: int) -> Decimal:
        if not (value := self.exact[row][column]).is_finite():
            return value
        size, decimals = self._size(row, column), self._first[column][row] + self.added
        typed = self._typed[column]
        fewest = -size.adjusted()
        if size < (self._largest_plain if typed is None else _LARGEST_PLAIN_TYPED):
            fewest = 0
        decimals = max(decimals, fewest)
        if typed is not None and typed <= decimals + _MORE_IF_TYPED:
            decimals = max(typed, fewest)
        decimals = min(decimals, _DIGITS_OF_A_FLOAT - 1 - size.adjusted())
        rounded = value.quantize(Decimal(1).scaleb(-decimals), context=CALCULATOR)
        return rounded if rounded else rounded.copy_abs()

    def text(self, row: int, column: int) -> str:
        if not (shown := self.shown(row, column)).is_finite():
            return "–"
        is_plain = int(shown.as_tuple().exponent) <= 0
        if is_plain and self._size(row, column) >= _SMALLEST_PLAIN:
            return str(self._words.localised(f"{shown:f}"))
        return str(self._words.localised(f"{shown:e}".replace("+", ""))) if shown else "0"

    @property
    def has_exponents(self) -> bool:
        return any("e" in str(cell) for row in range(self.shape[0]) for cell in self.row(row))


class Claim(NamedTuple):
    """That `term`, worked out from the numbers shown, gives `result` as it is shown."""

    term: Term
    result: Cell
    is_worked: bool  # written out on the page

    def miss(self, value: Decimal) -> Decimal:
        shown = self.result.shown
        if not value.is_finite():
            return Decimal("Infinity")
        return abs(value - shown).scaleb(-int(shown.as_tuple().exponent))


def _short_of_digits(claim: Claim) -> Numbers | None:
    """The table that must gain a digit for the claim to hold, if there is one."""
    allowed = _ROUNDS_TO_IT if claim.is_worked else _ONE_OFF
    if claim.miss(claim.term.value(lambda _: True)) < allowed:
        return None
    unrounded = claim.term.value(lambda _: False)
    if claim.miss(unrounded) >= _ONE_OFF:  # a float holds no more digits
        return None
    if claim.is_worked and claim.miss(unrounded) > _NEARLY_A_TIE:
        return claim.result.numbers if claim.miss(unrounded) < 1 - _NEARLY_A_TIE else None

    def harm(table: Numbers) -> Decimal:
        value = claim.term.value(lambda other: other is table)
        return abs(value - unrounded) if value.is_finite() else Decimal("Infinity")

    return max(dict.fromkeys(claim.term.tables()), key=harm)


def settle(claims: Sequence[Claim]) -> None:
    """A digit gained by one table asks more of those before it, so this goes backwards."""
    with localcontext(CALCULATOR):
        is_settled = False
        while not is_settled:
            is_settled = True
            for claim in reversed(claims):
                while (table := _short_of_digits(claim)) and table.added < _MOST_ADDED_DIGITS:
                    table.added += 1
                    is_settled = False
