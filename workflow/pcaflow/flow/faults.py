"""A full disk, a read-only folder or too little memory is no bug of ours, and gets a message."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pcaflow.errors import InputError, one_line

_LONGEST_PATH = 200
_REMEDIES = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "Free some disk space"),
    **dict.fromkeys((errno.EROFS, errno.EACCES, errno.EPERM), "Make the folder writable"),
}


@contextmanager
def machine_faults(folder: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except MemoryError:
        raise InputError("Memory ran out. Close other programs, or set `top_variables`.") from None
    except Exception as fault:
        for number, remedy in _REMEDIES.items():
            # polars passes the system's words on, but not its error number.
            if os.strerror(number) in str(fault):
                where = getattr(fault, "filename", None) or folder
                raise InputError(
                    f"Cannot write to {where}: {os.strerror(number).lower()}. {remedy}, "
                    "or set `output` to another folder."
                ) from None
        if isinstance(fault, OSError) and fault.filename:
            raise InputError(
                f"Cannot use {one_line(str(fault.filename), _LONGEST_PATH)}: "
                f"{str(fault.strerror).lower()}. Put that right, or set `output` to another folder."
            ) from None
        raise
