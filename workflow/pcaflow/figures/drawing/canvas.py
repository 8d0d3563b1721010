"""A figure laid out in inches from the sizes of its texts.

Matplotlib's own layout engines draw everything twice, which is most of a small run's time.
"""

import textwrap
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import FuncFormatter, MaxNLocator

from pcaflow.arrays import Matrix
from pcaflow.figures.drawing.data import Heading
from pcaflow.words import Words

DPI = 200
INK, SOFT, FAINT = "#1A1A1A", "#595959", "#CFCFCF"
TEXT, SMALL, TITLE = 9.0, 8.0, 12.0
MARGIN, COLOUR_BAR_ROOM = 0.15, 1.1  # inches
# More points than this would make an SVG or a PDF slow to open.
_MOST_VECTOR_POINTS = 3000
_NOTE_LINE = 0.16


@lru_cache(maxsize=1)
def _ruler() -> RendererAgg:
    return RendererAgg(1, 1, DPI)


def width_of(text: str, size: float = SMALL, weight: str = "normal") -> float:
    font = FontProperties(size=size, weight=weight)
    lines = text.split("\n")
    widths = (_ruler().get_text_width_height_descent(line, font, False)[0] for line in lines)
    return float(max(widths) / DPI)


def widest(texts: Iterable[str], size: float = SMALL) -> float:
    texts = set(texts)
    likely = sorted(
        texts, key=lambda text: (-len(text.encode()) - sum(map(str.isupper, text)), text)
    )
    return max((width_of(text, size) for text in likely[:4]), default=0.0) * 1.05


class Canvas:
    """A heading, a plotting area of the given size, and room on each side of it."""

    def __init__(
        self,
        heading: Heading,
        words: Words,
        area: tuple[float, float],
        left: float = 0.7,
        right: float = 0.1,
        below: float = 0.5,
        above: float = 0.0,
    ) -> None:
        self.words, self.area, self.left = words, area, left + MARGIN
        least = max(width_of(heading.title, TITLE, "bold"), min(len(heading.note) * 0.065, 4.6))
        self.width = max(left + area[0] + right, least) + 2 * MARGIN
        note = textwrap.wrap(heading.note, int((self.width - 2 * MARGIN) / 0.063))
        self.bottom = below + MARGIN
        self.height = self.bottom + area[1] + above + 0.48 + _NOTE_LINE * len(note)
        self.figure = Figure(figsize=(self.width, self.height), dpi=DPI)
        FigureCanvasAgg(self.figure)
        self.text(MARGIN, self.height - 0.14, heading.title, size=TITLE, weight="bold", va="top")
        self.note = self.text(MARGIN, self.height - 0.38, "\n".join(note), color=SOFT, va="top")

    def text(self, x: float, y: float, text: str, size: float = SMALL, **style: Any) -> Any:
        return self.figure.text(x / self.width, y / self.height, text, size=size, **style)

    def axes(self, x: float = 0, y: float = 0, size: tuple[float, float] | None = None) -> Axes:
        """Axes at an offset from the corner of the plotting area, by default filling it."""
        width, height = size or self.area
        box = (self.left + x, self.bottom + y, width, height)
        return self.figure.add_axes(
            (box[0] / self.width, box[1] / self.height, box[2] / self.width, box[3] / self.height)
        )

    def numeric_ticks(self, axis: Any, count: int = 6) -> None:
        axis.set_major_locator(MaxNLocator(count, steps=[1, 2, 2.5, 5, 10], min_n_ticks=4))
        axis.set_major_formatter(FuncFormatter(lambda value, _: self.tick(value)))

    def tick(self, value: float) -> str:
        return self.words.localised(
            f"{value:z.10g}" if 1e-4 <= abs(value) < 1e7 else f"{value:z.3g}"
        )

    def plot(self, x_title: str, y_title: str, axes: Axes | None = None) -> Axes:
        axes = axes or self.axes()
        for axis, title, inches in (
            (axes.xaxis, x_title, self.area[0]),
            (axes.yaxis, y_title, self.area[1]),
        ):
            self.numeric_ticks(axis, max(3, min(7, int(inches * 1.4))))
            axis.set_label_text(title)
        axes.set_title("", y=1)  # a fixed place spares Matplotlib a search for one
        return axes

    def legend(
        self, handles: Sequence[Artist], title: str | None = None, drop: float = 0.0
    ) -> None:
        """To the right of the plotting area, `drop` inches below its top."""
        corner = (
            (self.left + self.area[0] + 0.08) / self.width,
            (self.bottom + self.area[1] - drop) / self.height,
        )
        # Passed by name, or Matplotlib would hide a group whose name starts with _.
        legend = self.figure.legend(
            handles, ["x"] * len(handles), title=title, loc="upper left", bbox_to_anchor=corner
        )
        for text, handle in zip(legend.get_texts(), handles, strict=True):
            text.set_text(str(handle.get_label()))
        legend.set_alignment("left")

    def colour_bar(self, mappable: ScalarMappable, title: str, **options: Any) -> Any:
        height = min(max(self.area[1], 1.2), 2.0)
        axes = self.axes(self.area[0] + 0.15, self.area[1] - height, (0.12, height))
        bar = self.figure.colorbar(mappable, cax=axes, **options)
        if "ticks" not in options:
            self.numeric_ticks(axes.yaxis, 4)
        else:
            axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: self.tick(value)))
        bar.set_label(title, size=SMALL)
        bar.outline.set_visible(False)
        axes.minorticks_off()
        return bar


def scatter(axes: Axes, xy: Matrix, size: float, colour: Any, **style: Any) -> None:
    axes.scatter(
        xy[:, 0], xy[:, 1], size, colour, rasterized=len(xy) > _MOST_VECTOR_POINTS, **style
    )


def legend_room(labels: Iterable[str]) -> float:
    return widest(labels) + 0.6 if labels else 0.1


def room_for(handles: Sequence[Artist], title: str = "") -> float:
    """The width that a legend of these takes."""
    return legend_room([*(str(handle.get_label()) for handle in handles), title] if handles else [])


def message(heading: Heading, words: Words) -> Figure:
    """For a figure that this table gives nothing to draw: its note says why."""
    return Canvas(heading, words, (4.5, 0.05), 0, 0, 0).figure
