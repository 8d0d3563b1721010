"""Draw several figures at once, with the help of a second process.

Matplotlib holds Python's lock while it lays out text, so threads would not help. The helper
starts before the first step, and has loaded Matplotlib by the time there is something to draw.
It is a plain subprocess because `multiprocessing` would import Snakemake again, or fork threads.
"""

import atexit
import gc
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from pcaflow import process

if TYPE_CHECKING:
    from pcaflow.figures.drawing import Drawing

_helper: subprocess.Popen[bytes] | None = None
_helper_is_busy = threading.Lock()


def start_helper() -> None:
    global _helper
    if _helper is None and process.cores() > 1:
        package_folder = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
        start = (
            "import sys; sys.path.insert(0, sys.argv[1]); import pcaflow.figures.painter as p; "
            "p.serve()"
        )
        _helper = subprocess.Popen(
            [sys.executable, "-P", "-c", start, package_folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        atexit.register(_helper.kill)


def serve() -> None:
    """The helper's life: it ends when its parent closes the pipe, or dies."""
    gc.disable()
    from pcaflow.figures import cells, charts, saving  # noqa: F401

    gc.freeze()
    gc.enable()
    while True:
        pickle.dump(saving.paint(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.buffer.flush()


def paint_all(
    drawings: Iterable[tuple[str, "Drawing"]], kinds: Sequence[str]
) -> dict[str, list[bytes]]:
    """Each figure's content in each of the formats."""
    waiting, painted = deque(drawings), dict[str, list[bytes]]()

    def through_helper() -> None:
        assert _helper and _helper.stdin and _helper.stdout
        with suppress(IndexError), _helper_is_busy:
            while True:
                name, drawing = waiting.pop()
                try:
                    pickle.dump((drawing, kinds), _helper.stdin)
                    _helper.stdin.flush()
                    painted[name] = pickle.load(_helper.stdout)
                except (OSError, EOFError, pickle.UnpicklingError):
                    waiting.append((name, drawing))  # drawn here, a bug shows its traceback
                    return

    def here() -> None:
        from pcaflow.figures.saving import paint

        while True:
            try:
                name, drawing = waiting.popleft()
            except IndexError:
                return
            painted[name] = paint(drawing, kinds)

    if _helper is not None:
        (feeder := threading.Thread(target=through_helper, daemon=True)).start()
        here()
        feeder.join()
    here()
    return painted
