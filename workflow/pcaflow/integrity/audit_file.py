"""`audit.md` carries its own checksum, since an audit may leave nothing else in a folder."""

import os
import re
from pathlib import Path

from pcaflow.integrity import checksums
from pcaflow.store.disk import write_bytes

_HEADING = "# pcaflow audit\n\n"
# Format 1 had no checksum. There, only a failed check has any free text.
_OF_FORMAT_1 = re.compile(
    _HEADING + r"Checks passed: \d+\. Failed: \d+\. Skipped: \d+\.\n\n"
    r"\| result \| file \| check \| error \| tolerance \| fault \|\n(\| --- ){6}\|\n"
    r"(\| (ok|skip) \| \S+ \| .+ \| \S* \| \S* \|  \|\n|\| FAIL \| .+ \|\n)*"
)


def is_ours(path: Path) -> bool:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    content = path.read_bytes()
    return checksums.is_sealed(content) or bool(
        _OF_FORMAT_1.fullmatch(content.decode(errors="replace"))
    )


def write(path: Path, text: str) -> None:
    write_bytes(path, checksums.sealed_page(_HEADING + text))
