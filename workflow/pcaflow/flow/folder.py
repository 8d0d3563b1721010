"""Care of a results folder: touch only our own files, and leave none that is out of date."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pcaflow.artifacts import (
    ARTIFACTS,
    AUDIT_REPORT,
    FIGURES,
    INTERPRETATION_FIGURES,
    PRIVATE,
    is_our_audit,
    stored_parts,
)
from pcaflow.errors import InputError
from pcaflow.flow.receipts import Receipts
from pcaflow.store.files import draft_of


def _named_like_ours(folder: Path) -> Iterator[Path]:
    for name in ARTIFACTS:
        yield from stored_parts(folder, name)
    for stem in (*FIGURES, *(f"interpretation/{name}" for name in INTERPRETATION_FIGURES)):
        for kind in ("png", "svg", "pdf"):
            if (path := folder / "figures" / f"{stem}.{kind}").exists():
                yield path


def _is_signed(parquet: Path) -> bool:
    with parquet.open("rb") as file:
        file.seek(-8, os.SEEK_END)
        file.seek(-8 - int.from_bytes(file.read(4), "little"), os.SEEK_END)
        return b"format_version" in file.read()


def _is_copy_of_ours(folder: Path) -> bool:
    """`cp results/* elsewhere` leaves the receipts behind, but not the files' own marks."""
    try:
        program = json.loads((folder / "provenance.json").read_bytes())["program"]
        tables = [path for path in _named_like_ours(folder) if path.suffix == ".parquet"]
        return (
            program == "pcaflow"
            and bool(stored_parts(folder, "data"))
            and all(map(_is_signed, tables))
        )
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _not_ours(path: Path | str) -> InputError:
    return InputError(
        f"{path} was not written by pcaflow, or was edited since, and a run would replace it. "
        "Move it, or set `output` to another folder."
    )


class Folder:
    def __init__(self, receipts: Receipts) -> None:
        self.path, self._receipts = receipts.folder, receipts
        self._lock: object | None = None
        self._adopted = not self.is_marked and _is_copy_of_ours(self.path)

    @property
    def is_marked(self) -> bool:
        return (self.path / PRIVATE / "receipts").is_dir()

    def refuse_foreign(self, outputs: Iterable[str] = ()) -> None:
        """In a folder that is not ours, any of our names is refused; in ours, the `outputs`."""
        for path in (
            self.path,
            self.path / "figures",
            self.path / "interpretation",
            *self.path.parents,
        ):
            if path.exists() and not path.is_dir():
                raise InputError(
                    f"{path} is a file, where `output` needs a folder. Choose another."
                )
        if self._adopted:
            return
        for path in map(Path, outputs) if self.is_marked else _named_like_ours(self.path):
            if path.name == AUDIT_REPORT and is_our_audit(path):
                continue
            # A file may stand where a folder of parts is to be, and the reverse.
            found = list(path.iterdir()) if path.is_dir() else [path, path.parent]
            for file in found:
                in_the_way = (file.is_symlink() and file != path.parent) or file.is_file()
                if (
                    in_the_way
                    and not file.name.endswith(".partial")
                    and not self._receipts.is_ours(file)
                ):
                    raise _not_ours(file)

    def lock(self) -> None:
        """Held until the process ends, however it ends. Snakemake's own lock is per work folder."""
        from filelock import FileLock, Timeout

        if self._lock is not None:
            return
        (self.path / PRIVATE).mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / PRIVATE / "lock", thread_local=False)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"Another run is writing to {self.path}. Wait for it, "
                "or set `output` to another folder."
            ) from None
        self._lock = lock
        if self._adopted:
            for path in _named_like_ours(self.path):
                self._receipts.claim(path)

    def in_the_way(self, sharded: bool) -> list[Path]:
        """Plain files that are to become folders of parts, or the reverse."""
        return [
            part
            for name, artifact in ARTIFACTS.items()
            if artifact.by_row and (self.path / artifact.file).is_dir() != sharded
            for part in stored_parts(self.path, name)
        ]

    def drop_audit(self) -> None:
        if is_our_audit(path := self.path / AUDIT_REPORT):
            path.unlink(missing_ok=True)

    def sweep(self) -> list[str]:
        """Remove our files that the present input, settings and code would not give."""
        self._receipts.forget()
        return self.remove(
            [file for file in self._receipts.files() if not self._receipts.is_current(file)]
        )

    def edited(self) -> list[str]:
        """Stored steps that someone changed. They stay, because the next step is to use them."""
        stored = (part for name in ARTIFACTS for part in stored_parts(self.path, name)[:1])
        return [
            str(part)
            for part in stored
            if part.suffix == ".parquet" and self._receipts.was_edited(part)
        ]

    def remove(self, files: list[Path]) -> list[str]:
        """Gives the names of the results that went."""
        removed: list[str] = []
        for file in filter(self._receipts.is_ours, files):
            with suppress(FileNotFoundError, NotADirectoryError):
                draft_of(file).unlink()
            if file.is_file():
                file.unlink()
                self.drop_audit()
                removed += {Path(os.path.relpath(file, self.path)).parts[0]} - {PRIVATE}
            self._receipts.release(file)
            if file.parent != self.path:
                with suppress(OSError):
                    os.rmdir(file.parent)
        return sorted(set(removed))
