"""What a figure's module declares, under the name `FIGURE`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from matplotlib.figure import Figure

from pcaflow.figures.view import View
from pcaflow.files import StoredFile

# A figure that is yet to be drawn: a `partial` of a module's function and its finished numbers.
Drawing: TypeAlias = Callable[[], Figure]


def _always(view: View) -> bool:
    return True


@dataclass(frozen=True)
class Spec:
    plan: Callable[[View], Drawing]  # picks from the results what the figure shows
    table: StoredFile  # behind its CSV button; `files.DATA` stands for the table as analysed
    # Its place in the page's section on interpretation, or None if the lesson shows it instead.
    place: int | None = None
    has_content: Callable[[View], bool] = _always  # if not, the page leaves it out
