"""Draw several figures at once, with the help of a second process.

Matplotlib holds Python's lock while it lays out text, so threads would not help. The helper
starts before the first step, and has loaded Matplotlib by the time there is something to draw.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TYPE_CHECKING

from pcaflow import process
from pcaflow.figures import registry

if TYPE_CHECKING:
    from pcaflow.figures.view import View

_helper: ProcessPoolExecutor | None = None


def _end_with_parent() -> None:
    """A pool's worker would otherwise outlive a run that is killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _get_ready() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    threading.Thread(target=_end_with_parent, daemon=True).start()
    process.limit_cores(1)
    for figure in registry.ALL:
        figure.load()


def start_helper() -> None:
    """Call before polars is imported, since its threads do not survive a fork."""
    global _helper
    # A spawned process imports Snakemake again, which takes as long as the figures do.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    _helper = ProcessPoolExecutor(1, context, initializer=_get_ready)
    _helper.submit(os.getpid)  # a pool starts its worker for the first task


def paint_all(
    view: "View", figures: Sequence[registry.Entry], kinds: Sequence[str]
) -> dict[str, dict[str, bytes]]:
    """Each figure's content in each of the formats."""
    from pcaflow.figures.saving import paint  # not at the top, so that the helper starts first

    drawings = {figure.name: figure.load().plan(view) for figure in figures}
    if _helper is None:
        return {name: paint(drawing, kinds) for name, drawing in drawings.items()}
    # The helper works from the last figure, and we take from the first those it has not begun.
    sent = {name: _helper.submit(paint, drawings[name], kinds) for name in reversed(drawings)}
    painted = {name: paint(drawings[name], kinds) for name in drawings if sent[name].cancel()}
    return painted | {name: sent[name].result() for name in sent if name not in painted}
