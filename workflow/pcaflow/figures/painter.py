"""Draw several figures at once, with the help of a second process.

Matplotlib holds Python's lock while it lays out text, so threads would not help. The helper
starts before the first step, and has loaded Matplotlib by the time there is something to draw.
"""

import importlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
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
    importlib.import_module("pcaflow.figures.saving")
    for figure in registry.ALL:
        figure.load()


def start_helper() -> None:
    """Call before polars is imported, since its threads do not survive a fork."""
    global _helper
    # A spawned process imports Snakemake again, which takes as long as the figures do.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    _helper = ProcessPoolExecutor(1, context, initializer=_get_ready)
    _helper.submit(os.getpid)  # a pool starts its worker for the first task


def _paint(view: "View", figure: registry.Entry, kinds: Sequence[str]) -> dict[str, bytes]:
    from pcaflow.figures.saving import paint  # not at the top, so that the helper starts first

    return paint(figure.load().plan(view), kinds)


@lru_cache(maxsize=1)
def _unpacked(view: bytes) -> "View":
    """One view serves all the helper's figures of a step, so what they share is read once."""
    unpacked: View = pickle.loads(view)
    return unpacked


def _paint_in_helper(view: bytes, figure: registry.Entry, kinds: Sequence[str]) -> dict[str, bytes]:
    return _paint(_unpacked(view), figure, kinds)


def paint_all(
    view: "View", figures: Sequence[registry.Entry], kinds: Sequence[str]
) -> dict[str, dict[str, bytes]]:
    """Each figure's content in each of the formats."""
    if _helper is None:
        return {figure.name: _paint(view, figure, kinds) for figure in figures}
    # The helper works from the last figure, and we take from the first those it has not begun.
    packed = pickle.dumps(view)
    sent = {one: _helper.submit(_paint_in_helper, packed, one, kinds) for one in reversed(figures)}
    painted = {one.name: _paint(view, one, kinds) for one in figures if sent[one].cancel()}
    return painted | {one.name: sent[one].result() for one in sent if one.name not in painted}
