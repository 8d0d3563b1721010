"""Sizes past which a job is refused at once, and checks that one fits this machine."""

import shutil
from pathlib import Path

from pcaflow.errors import InputError

MOST_COLUMNS = 1_000_000
LONGEST_LINE = 64 * 2**20
# A compressed file may grow to the larger of these two.
MOST_UNPACKED_BYTES = 2**28
MOST_UNPACKED_RATIO = 200


def size_text(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.1f} MB"


def check_columns(file: str, count: int) -> None:
    if count > MOST_COLUMNS:
        raise InputError(
            f"{file} has {count:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Check its line ends, or keep fewer variables."
        )


def most_unpacked(packed: int) -> int:
    return max(MOST_UNPACKED_BYTES, MOST_UNPACKED_RATIO * packed)


def check_unpacked(file: str, packed: int, unpacked: int) -> None:
    if unpacked > most_unpacked(packed):
        raise InputError(
            f"{file} unpacks to over {size_text(unpacked)}, past the limit of "
            f"{MOST_UNPACKED_RATIO} times its size. If it is a real table, save it as plain CSV."
        )


def check_memory(task: str, needed: float, remedy: str) -> None:
    import psutil

    free = psutil.virtual_memory().available
    group_limit = Path("/sys/fs/cgroup/memory.max")  # a container's share, which psutil ignores
    if group_limit.exists() and (share := group_limit.read_text().strip()).isdigit():
        free = min(free, int(share))
    if hasattr(psutil, "RLIMIT_AS"):  # the cap that `ulimit -v` sets
        own = psutil.Process()
        if (cap := own.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            free = min(free, cap - own.memory_info().rss)
    if needed > free:
        raise InputError(
            f"{task} needs about {size_text(needed)} of memory, and {size_text(free)} is free. "
            f"{remedy}"
        )


def check_disk(folder: Path, needed: float) -> None:
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    total, _, free = shutil.disk_usage(existing)
    if total and needed > free:  # some file systems report no size
        raise InputError(
            f"The stored steps need about {size_text(needed)} of disk space in {folder}, and "
            f"{size_text(free)} is free. Free some space, or set `output` to another disk."
        )
