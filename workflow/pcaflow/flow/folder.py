"""Care of a results folder: touch only our own files, and leave none that is out of date."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pcaflow import files
from pcaflow.errors import InputError
from pcaflow.figures import registry
from pcaflow.flow.receipts import Receipts
from pcaflow.settings.checks import FIGURE_FORMATS
from pcaflow.store.disk import draft_of


def _named_like_ours(folder: Path) -> Iterator[Path]:
    for file in files.RESULTS.values():
        yield from file.parts_in(folder)
    for figure in registry.ALL:
        for kind in FIGURE_FORMATS:
            if (path := folder / figure.folder / f"{figure.name}.{kind}").exists():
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
            and bool(files.DATA.parts_in(folder))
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
        return (self.path / files.PRIVATE / "receipts").is_dir()

    def check_usable(self) -> None:
        """In a folder that is not yet ours, a file with any of our names is refused."""
        subfolders = self.path / "figures", self.path / "interpretation"
        for path in (self.path, *subfolders, *self.path.parents):
            if path.exists() and not path.is_dir():
                raise InputError(
                    f"{path} is a file, where `output` needs a folder. Choose another."
                )
        if not self.is_marked and (fault := self.objection_to(_named_like_ours(self.path))):
            raise fault

    def objection_to(self, outputs: Iterable[str | Path]) -> InputError | None:
        """Why a job may not write these. Snakemake deletes a job's outputs, whoever wrote them."""
        if self._adopted:
            return None
        for path in map(Path, outputs):
            if path.name == files.AUDIT.path and files.is_our_audit(path):
                continue
            # A file may stand where a folder of parts is to be, and the reverse.
            for file in list(path.iterdir()) if path.is_dir() else [path, path.parent]:
                in_the_way = (file.is_symlink() and file != path.parent) or file.is_file()
                is_a_draft = file.name.endswith(".partial")
                if in_the_way and not is_a_draft and not self._receipts.is_ours(file):
                    return _not_ours(file)
        return None

    def lock(self) -> None:
        """Held until the process ends, however it ends. Snakemake's own lock is per work folder."""
        from filelock import FileLock, Timeout

        if self._lock is not None:
            return
        (self.path / files.PRIVATE).mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / files.PRIVATE / "lock", thread_local=False, is_singleton=True)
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
            for file in files.RESULTS.values()
            if file.by_row and (self.path / file.path).is_dir() != sharded
            for part in file.parts_in(self.path)
        ]

    def make_way(self, sharded: bool) -> None:
        self.remove(self.in_the_way(sharded))

    def drop_audit(self) -> None:
        if files.is_our_audit(path := self.path / files.AUDIT.path):
            path.unlink(missing_ok=True)

    def sweep(self) -> list[str]:
        """Remove our files that the present input, settings and code would not give."""
        return self.remove(
            [file for file in self._receipts.files() if not self._receipts.is_current(file)]
        )

    def edited(self) -> list[str]:
        """Stored steps that someone changed. They stay, because the next step is to use them."""
        stored = (part for file in files.RESULTS.values() for part in file.parts_in(self.path)[:1])
        return [
            part.as_posix()
            for part in stored
            if part.suffix == ".parquet" and self._receipts.was_edited(part)
        ]

    def remove(self, paths: list[Path]) -> list[str]:
        """Gives the names of the results that went."""
        removed: list[str] = []
        for file in filter(self._receipts.is_ours, paths):
            with suppress(FileNotFoundError, NotADirectoryError):
                draft_of(file).unlink()
            if file.is_file():
                file.unlink()
                self.drop_audit()
                removed.append(file.relative_to(self.path).parts[0])
            self._receipts.release(file)
            if file.parent != self.path:
                with suppress(OSError):
                    os.rmdir(file.parent)
        return sorted(set(removed) - {files.PRIVATE})
