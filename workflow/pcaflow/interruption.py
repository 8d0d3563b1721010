"""Let Ctrl-C stop a step. Steps run in threads, and Snakemake waits for them to end."""

import signal
import socket
import threading

from pcaflow.errors import InputError

_interrupted = threading.Event()


def watch() -> None:
    """Call from the main thread of a process that is ours, once polars is imported."""
    # Importing polars puts a handler of its own in front of Python's. This takes it away.
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))
    # Python runs a handler only when the main thread next wakes, and that may be when the step
    # ends. But it writes the signal's number to this socket at once, from any thread.
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())

    def wait() -> None:
        while reader.recv(1)[0] != signal.SIGINT:
            continue
        _interrupted.set()

    threading.Thread(target=wait, daemon=True).start()


def heed() -> None:
    if _interrupted.is_set():
        raise InputError("Interrupted. Run the command again to go on.")
