"""What a figure's module declares, under the name `FIGURE`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from matplotlib.figure import Figure

from pcaflow.figures.numbers import Numbers
from pcaflow.figures.view import View

# A figure that is yet to be drawn: a `partial` of a module's function and its finished numbers.
Drawing: TypeAlias = Callable[[], Figure]


class Plan(NamedTuple):
    draw: Drawing
    numbers: Numbers  # those that it draws, for its CSV button


def _always(view: View) -> bool:
    return True


@dataclass(frozen=True)
class Spec:
    plan: Callable[[View], Plan]  # picks from the results what the figure shows
    # Its place in the page's section on interpretation, or None if the lesson shows it instead.
    place: int | None = None
    has_content: Callable[[View], bool] = _always  # if not, the page leaves it out
