"""The input files: which they are, and whether their content changed."""

import glob
import hashlib
import os
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from pcaflow import files
from pcaflow.errors import InputError, quoted, suggestion

_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".parquet", ".xlsx", ".xls", ".ods"}
_FILES_LOOKED_AT = 1000


def _in_natural_order(name: str) -> list[str | int]:
    return [
        int(part) if index % 2 else part for index, part in enumerate(re.split("([0-9]+)", name))
    ]


def _parts_in(folder: str) -> list[str]:
    """The files of one Parquet table that Spark, Arrow or DuckDB saved as a folder."""
    top = Path(folder)
    if top.suffix != ".parquet" and not any(top.glob("*=*/")) and not any(top.glob("part-*")):
        return []
    # Files and folders that start with _ or . are the writer's own.
    parts = top.rglob("*.parquet")
    return [str(p) for p in parts if not any(n[0] in "._" for n in p.relative_to(top).parts)]


def expand(patterns: tuple[str, ...], output: Path) -> list[str]:
    """The tables in order. A name that exists is never read as a pattern."""
    found: list[str] = []
    for pattern in patterns:
        if os.path.isdir(pattern):
            matches = _parts_in(pattern)
        else:
            matches = [] if os.path.exists(pattern) else glob.glob(pattern, recursive=True)
        tables = (
            Path(name).as_posix()
            for name in matches
            if os.path.isfile(name) and not is_a_result(name, output)
        )
        found += sorted(tables, key=_in_natural_order) or [pattern]
    seen: set[str] = set()
    for file in found:
        if (real := os.path.realpath(file)) in seen:
            raise InputError(f"The setting `input` names {file} twice. List each table once.")
        seen.add(real)
    return found


def check_not_matched(
    setting: str, file: str, named: tuple[str, ...], tables: Iterable[str]
) -> None:
    """A pattern may catch the new rows or the sample sheet, which would then be fitted too."""
    real = os.path.realpath(file)
    if any(table not in named and os.path.realpath(table) == real for table in tables):
        raise InputError(
            f"{file} is `{setting}`, but the pattern in `input` matches it too, so its rows would "
            "be fitted. Move it to another folder, or narrow the pattern."
        )


def is_a_result(file: str, output: Path) -> bool:
    """Whether a run into `output` writes this file, or the folder of parts that holds it."""
    path = Path(os.path.realpath(file))
    whole = path.parent if path.name.startswith("part-") else path
    result = files.RESULTS.get(whole.stem)
    return result is not None and Path(os.path.realpath(output / result.path)) == whole


def _advice_on_folder(setting: str, folder: Path) -> str:
    found = (file for file in islice(folder.rglob("*"), _FILES_LOOKED_AT) if file.is_file())
    tables = sorted(file for file in found if _TABLE_SUFFIXES & {*file.suffixes})
    if not tables:
        return "Name a table."
    first = min(tables, key=lambda file: len(file.parts))
    if setting != "input":
        return f"Name one table, such as {quoted(first)}."
    below = first.relative_to(folder).parts[:-1]
    pattern = folder.joinpath(*["*"] * len(below), f"*{first.suffix}")
    advice = f"Name a table in it, or use a pattern such as {quoted(pattern)}."
    if any("=" in name for name in below):
        advice += " Only Parquet files take columns from their folders' names."
    return advice


def check_exists(setting: str, file: str) -> None:
    path = Path(file)
    if os.path.isdir(path):
        raise InputError(
            f"The setting `{setting}` is the folder {quoted(file)}. "
            + _advice_on_folder(setting, path)
        )
    if not os.path.exists(path):
        others = path.parent.glob("*") if os.path.isdir(path.parent) else ()
        beside = [str(other) for other in others if os.path.isfile(other)]
        hint = suggestion(file, beside) or "Check the path."
        raise InputError(
            f"The setting `{setting}` names {quoted(file)}, but there is no such file from "
            f"{Path.cwd()}. {hint}"
        )
    if not path.is_file():
        raise InputError(
            f"{file} is a pipe or a device, and it must be read twice. Save it as a file."
        )
    if not os.access(path, os.R_OK):
        raise InputError(f"{file} may not be read by this user. Change its permissions.")


def key_of(file: str) -> str:
    """A short name for a path, fit for a file name."""
    return hashlib.sha256(os.fsencode(file)).hexdigest()[:16]
