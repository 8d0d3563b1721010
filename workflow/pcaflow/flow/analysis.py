"""One analysis: its settings, its paths and its folder, and how a run of it ends."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pcaflow import files, steps
from pcaflow.errors import InputError, listed, quoted
from pcaflow.flow import inputs
from pcaflow.flow.folder import Folder
from pcaflow.flow.paths import Paths
from pcaflow.flow.receipts import Receipts
from pcaflow.settings import changed, resolve
from pcaflow.settings.declared import EXAMPLE, OF_ONE_ANALYSIS
from pcaflow.versions import WORKFLOW

_RESERVED = {"figures", "interpretation", files.PRIVATE, *(f.path for f in files.RESULTS.values())}


class Analysis:
    def __init__(self, config: Mapping[str, Any]) -> None:
        settings = resolve(config)
        if settings.input == (EXAMPLE,) and not os.path.exists(EXAMPLE):
            settings = changed(settings, input=((WORKFLOW / EXAMPLE).as_posix(),))
        output = Path(settings.output)
        self.settings = changed(settings, input=tuple(inputs.expand(settings.input, output)))
        self.paths = Paths(self.settings)
        # Each table that is read, with the setting that names it.
        self.tables = dict.fromkeys(self.settings.input, "input")
        for setting in ("sample_sheet", "new_rows"):
            if (file := getattr(settings, setting)) is not None:
                self.tables.setdefault(file, setting)
        self.receipts = Receipts(self.settings, self.tables)
        self.folder = Folder(self.receipts)
        # The whole configuration of each of `analyses`, by the prefix of its rules.
        self.variants = {
            f"{name}_" if name.isidentifier() else f"analysis_{i}_": self._variant(config, name)
            for i, name in enumerate(settings.analyses or {}, 1)
        }

    def _variant(self, config: Mapping[str, Any], name: str) -> dict[str, Any]:
        every = self.settings.analyses or {}
        if name in _RESERVED or sum(other.lower() == name.lower() for other in every) > 1:
            raise InputError(f"The analysis {quoted(name)} would share its folder. Rename it.")
        if forbidden := {"output", "analyses"} & set(every[name]):
            raise InputError(
                f"The analysis {quoted(name)} may not set `{min(forbidden)}`. Remove that line."
            )
        variant = {**config, **every[name], "output": self.paths.within(name), "analyses": None}
        try:
            resolve(variant)
        except InputError as fault:
            raise InputError(f"In the analysis {quoted(name)}: {fault}") from None
        return variant

    def values(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self.settings, name) for name in names}

    def uses(self, *names: str) -> Callable[[object], dict[str, Any]]:
        """A rule's params: the only settings that its step can see, and that make it rerun."""
        # A function, or Snakemake would read braces in a column's name as wildcards.
        return lambda wildcards: self.values(*names)

    def identities(self) -> list[dict[str, Any]]:
        return [self.receipts.identity(file) for file in self.tables]

    def check_files(self, is_made_by_a_rule: Callable[[str], bool]) -> None:
        """The inputs are there, and the folder can be ours."""
        if not self.variants:
            for file, setting in self.tables.items():
                if inputs.is_a_result(file, self.folder.path):
                    raise InputError(
                        f"A run would replace {file}, its own `{setting}`. "
                        "Set `output` to another folder."
                    )
                if not is_made_by_a_rule(file):
                    inputs.check_exists(setting, file)
        self.folder.check_usable()

    def preflight(self) -> None:
        """Check the settings against what is stored already, or else against the input."""
        from pcaflow.results import Results

        stored = {file: Path(self.paths.of(file)) for file in (files.LEDGER, files.EIGENPAIRS)}
        current = {
            file: path
            for file, path in stored.items()
            if path.exists() and self.receipts.is_current(path)
        }
        steps.preflight.check(Results(self.settings, current))

    def _write_provenance(self) -> None:
        from pcaflow.results import Results

        ledger, path = self.paths.of(files.LEDGER), self.paths.of(files.PROVENANCE)
        self.receipts.claim(path)
        results = Results(
            self.settings, {files.LEDGER: Path(ledger)}, {files.PROVENANCE: Path(path)}
        )
        steps.record.provenance(results, self.identities())
        self.receipts.record([path], [ledger, *self.tables], self.values(*OF_ONE_ANALYSIS))

    def sweep(self) -> None:
        self.receipts.forget()
        self.folder.sweep()

    def finish(self) -> list[str]:
        """Leave nothing stale after any target, and the provenance true. Gives lines to print."""
        removed = self.folder.sweep()
        self.receipts.save_hashes()
        has_ledger = os.path.exists(self.paths.of(files.LEDGER))
        if has_ledger and not self.variants and not os.path.exists(self.paths.of(files.PROVENANCE)):
            self._write_provenance()
        lines = []
        if gone := [name for name in removed if not os.path.isfile(self.paths.within(name))]:
            lines.append(f"Removed from {self.settings.output}, as out of date: {listed(gone, 4)}.")
        if edited := self.folder.edited():
            lines.append(
                f"Changed since pcaflow wrote it: {listed(edited)}. "
                "Delete it to have it made again."
            )
        return lines

    def summary(self) -> list[str]:
        if self.variants or not os.path.exists(self.paths.of(files.PROVENANCE)):
            return []
        from pcaflow.reports.closing import closing_lines

        return ["", closing_lines(self.folder.path)]
