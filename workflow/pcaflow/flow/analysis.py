"""One analysis: its settings, its files and its folder."""

import os
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from pcaflow.artifacts import ARTIFACTS, PRIVATE
from pcaflow.errors import InputError, quoted
from pcaflow.flow import inputs
from pcaflow.flow.files import Files
from pcaflow.flow.folder import Folder
from pcaflow.flow.receipts import Receipts
from pcaflow.flow.runner import Steps
from pcaflow.flow.versions import WORKFLOW
from pcaflow.settings import Settings, changed, resolve
from pcaflow.settings.declared import EXAMPLE

ALL_SETTINGS = tuple(setting.name for setting in fields(Settings) if setting.name != "analyses")
_RESERVED = {
    "figures",
    "interpretation",
    PRIVATE,
    *(artifact.file for artifact in ARTIFACTS.values()),
}


class Analysis:
    def __init__(self, config: Mapping[str, Any]) -> None:
        settings = resolve(config)
        if settings.input == (EXAMPLE,) and not os.path.exists(EXAMPLE):
            settings = changed(settings, input=(str(WORKFLOW / EXAMPLE),))
        output = Path(settings.output)
        self.settings = changed(settings, input=tuple(inputs.expand(settings.input, output)))
        self.files = Files(self.settings, list(self.settings.input))
        self.read = dict.fromkeys(self.settings.input, "input")
        for setting in ("sample_sheet", "new_rows"):
            if (file := getattr(settings, setting)) is not None:
                self.read.setdefault(file, setting)
        self.receipts = Receipts(
            output, self.read, lambda name: getattr(self.settings, name), settings.analyses or ()
        )
        self.folder = Folder(self.receipts)
        self.steps = Steps(self.receipts, self.folder)
        self.variants = {name: self._variant(config, name) for name in settings.analyses or {}}

    @property
    def rule_prefixes(self) -> dict[str, str]:
        """A rule's name must be an identifier, and a folder's need not be."""
        numbered = enumerate(self.variants, 1)
        return {
            name: f"{name}_" if name.isidentifier() else f"analysis_{i}_" for i, name in numbered
        }

    def _variant(self, config: Mapping[str, Any], name: str) -> dict[str, Any]:
        """The whole configuration of one of `analyses`."""
        every = self.settings.analyses or {}
        if name in _RESERVED or sum(other.lower() == name.lower() for other in every) > 1:
            raise InputError(f"The analysis {quoted(name)} would share its folder. Rename it.")
        for key in {"output", "analyses"} & set(every[name]):
            raise InputError(f"The analysis {quoted(name)} may not set `{key}`. Remove that line.")
        variant = {**config, **every[name], "output": self.files.path(name), "analyses": None}
        try:
            resolve(variant)
        except InputError as fault:
            raise InputError(f"In the analysis {quoted(name)}: {fault}") from None
        return variant

    def uses(self, *names: str) -> Callable[[object], dict[str, Any]]:
        """A rule's params: the only settings that its step can see, and that make it rerun."""
        # A function, or Snakemake would read braces in a column's name as wildcards.
        return lambda wildcards: {name: getattr(self.settings, name) for name in names}

    def check_files(self, is_made_by_a_rule: Callable[[str], bool]) -> None:
        """The inputs are there, and no one else's file is in the way."""
        for file, setting in () if self.variants else self.read.items():
            if inputs.is_artifact(file, self.folder.path):
                raise InputError(
                    f"A run would replace {file}, its own `{setting}`. "
                    "Set `output` to another folder."
                )
            if not is_made_by_a_rule(file):
                inputs.check_exists(setting, file)
        self.folder.refuse_foreign()

    def preflight(self) -> None:
        """Check the settings against what is stored already, or else against the input."""
        from pcaflow.steps import preflight

        files, is_current = self.files, self.receipts.is_current
        if is_current(files.ingest) and os.path.exists(files.ingest):
            preflight.check_against_ledger(Path(files.ingest), self.settings)
        elif all(map(os.path.exists, self.read)):
            preflight.check_input(files.tables, self.settings)
        if is_current(files.eigenpairs) and os.path.exists(files.eigenpairs):
            preflight.check_against_fit(Path(files.eigenpairs), self.settings)

    def finish(self) -> list[str]:
        """Leave nothing stale after any target, and the provenance true. Gives what was removed."""
        removed = self.folder.sweep()
        self.receipts.save_hashes()
        files = self.files
        if (
            not self.variants
            and os.path.exists(files.ingest)
            and not os.path.exists(files.provenance)
        ):
            self.steps.run(
                "provenance",
                {"ingest": files.ingest, "tables": list(self.read)},
                {"provenance": files.provenance},
                self.uses(*ALL_SETTINGS)(None),
            )
        return [
            name
            for name in removed
            if not os.path.exists(files.path(name)) or name in ("figures", "interpretation")
        ]
