"""Draw a figure in our style and save it, to the same bytes every time."""

import io
import logging
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from PIL import Image

from pcaflow.figures import fonts
from pcaflow.figures.drawing.canvas import DPI, INK, SMALL, SOFT, TEXT
from pcaflow.figures.spec import Plan

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # $x_1$ is a user's name, not a formula
    "text.color": INK,
    "font.size": TEXT,
    "axes.edgecolor": SOFT,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": SMALL,
    "legend.title_fontsize": SMALL,
    "legend.borderaxespad": 0,
    "legend.handletextpad": 0.5,
    "legend.handlelength": 1.6,
    "svg.fonttype": "none",
    "svg.hashsalt": "pcaflow",
    "pdf.fonttype": 42,
    **{
        f"{axis}tick.{key}": value
        for axis in "xy"
        for key, value in (
            ("color", SOFT),
            ("labelcolor", INK),
            ("labelsize", SMALL),
            ("major.width", 0.6),
            ("major.size", 3),
        )
    },
}
_MISSING_LETTER = "Glyph .* missing from font"
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
# Matplotlib's settings and font cache belong to the process, and jobs run in its threads.
_one_at_a_time = threading.RLock()


@contextmanager
def _without_font_chatter(every_letter: bool) -> Iterator[None]:
    loggers = [logging.getLogger(name) for name in ("fontTools", "matplotlib.font_manager")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error" if every_letter else "ignore", _MISSING_LETTER)
            yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


@contextmanager
def styled(every_letter: bool = False) -> Iterator[None]:
    """With `every_letter`, one that no font has raises a `UserWarning`."""
    with _one_at_a_time, _without_font_chatter(every_letter), matplotlib.rc_context():
        # A user's matplotlibrc must not change the figures.
        if matplotlib.matplotlib_fname() != str(matplotlib.get_data_path()) + "/matplotlibrc":
            matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE | fonts.style())
        yield


def _encoded(figure: Figure, kind: str) -> bytes:
    content = io.BytesIO()
    if kind == "png":
        figure.canvas.draw()
        pixels = figure.canvas.buffer_rgba()  # type: ignore[attr-defined]
        image = Image.frombuffer("RGBA", pixels.shape[1::-1], pixels).convert("RGB")
        image.save(content, "png", dpi=(DPI, DPI), compress_level=1)
    else:
        figure.savefig(content, format=kind, metadata=_UNDATED[kind])
    return content.getvalue()


def paint(plan: Plan, kinds: Sequence[str]) -> dict[str, bytes]:
    """The figure's content in each of the formats."""

    def painted(every_letter: bool) -> dict[str, bytes]:
        with styled(every_letter):
            figure = plan.draw()
            return {kind: _encoded(figure, kind) for kind in kinds}

    try:
        return painted(every_letter=True)
    except UserWarning:  # only now, since a search for fonts can take seconds
        with _one_at_a_time:
            fonts.add_new()
        return painted(every_letter=False)
