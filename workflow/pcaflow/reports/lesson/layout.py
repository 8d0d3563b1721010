"""What a step of the lesson holds. A cell becomes text only once its digits are settled."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pcaflow.reports.lesson.terms import Cell, Term
from pcaflow.words import Words

_HALF_A_PAGE = 68  # characters


class Line(NamedTuple):
    name: str
    cells: Sequence[Cell | str]
    is_supplementary: bool = False


class Sheet(NamedTuple):
    """A table. Its last `beside` columns and its `footer` hold numbers that the formulas use."""

    name: str
    header: Sequence[str]
    rows: Sequence[Line]
    footer: Sequence[Line] = ()
    beside: int = 0
    note: str = ""

    @property
    def characters(self) -> int:
        """Its width if no word or number is broken, by which print chooses the size of type."""
        lines = [(self.name, *self.header), *((one.name, *one.cells) for one in self.lines)]
        return sum(
            2 + max(len(word) for cell in column for word in str(cell).split(" "))
            for column in zip(*lines, strict=True)
        )

    @property
    def lines(self) -> list[Line]:
        return [*self.rows, *self.footer]


class Symbol(NamedTuple):
    name: str
    value: Term | str
    meaning: str


class Worked(NamedTuple):
    """One cell, written out: `name = term = result`."""

    place: str
    name: str
    term: Term
    result: Cell
    rest: Symbol | None = None  # the last term of a sum that runs past the table shown


class Step(NamedTuple):
    key: str
    title: str
    formulas: Sequence[str]
    text: Sequence[str]
    symbols: Sequence[Symbol]
    worked: Sequence[Worked]
    sheets: Sequence[Sheet]
    file: str = ""
    figure: str = ""

    @property
    def is_wide(self) -> bool:
        return any(sheet.characters > _HALF_A_PAGE for sheet in self.sheets)

    @property
    def results(self) -> list[Cell]:
        return [line.result for line in self.worked]


def lines_of(names: Iterable[str], rows: Iterable[Sequence[Cell | str]]) -> list[Line]:
    return [Line(name, cells) for name, cells in zip(names, rows, strict=True)]


def part_shown(words: Words, shown: tuple[int, int], whole: tuple[int, int]) -> str:
    """The note under a table that is cut."""
    sides = zip(("l_some_rows", "l_some_columns"), shown, whole, strict=True)
    cut = [words(key, count=count, total=total) for key, count, total in sides if count < total]
    return words("l_shown", parts=words.names(cut)) if cut else ""
