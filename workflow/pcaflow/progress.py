"""A progress bar for any step that outlasts a couple of seconds, on a terminal only."""

import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pcaflow import interruption

T = TypeVar("T")
_QUIET_SECONDS = 2
_MEASURED = "{l_bar}{bar}| {elapsed}<{remaining}"
_UNMEASURED = "{desc}: working, {elapsed}"
_current = threading.local()


@contextmanager
def shown(step: str) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from tqdm import tqdm

    done = threading.Event()
    with tqdm(
        desc=step, delay=_QUIET_SECONDS, leave=False, miniters=0, bar_format=_UNMEASURED
    ) as bar:

        def tick() -> None:  # one long library call reports nothing, so the clock moves alone
            while not done.wait(0.25):
                bar.update(0)

        ticker = threading.Thread(target=tick, daemon=True)
        _current.bar = bar
        ticker.start()
        try:
            yield
        finally:
            _current.bar = None
            done.set()
            ticker.join()


def reach(done: float, total: float) -> None:
    """Move the running step's bar, if it has one. This is also where a step heeds Ctrl-C."""
    interruption.heed()
    if (bar := getattr(_current, "bar", None)) is not None:
        bar.bar_format = _MEASURED if done < total else _UNMEASURED
        bar.total, bar.n = total, min(done, total)


def tracked(items: Iterable[T], total: int) -> Iterator[T]:
    for done, item in enumerate(items, 1):
        reach(done, total)
        yield item
