"""The analyses of one Snakemake command, from planning to the closing lines."""

import os
from collections.abc import Iterable
from pathlib import Path

from pcaflow.errors import InputError, listed
from pcaflow.flow.analysis import Analysis
from pcaflow.flow.runner import machine_faults
from pcaflow.terminal import say

_MOST_SUMMARIES = 10


class Plan:
    def __init__(self) -> None:
        self.analyses: dict[str, Analysis] = {}  # by their folders
        self.writes = False  # not in a dry run, a cluster job or `--dag`
        self._has_work: dict[Analysis, bool] = {}  # for each analysis that a target reaches

    def add(self, analysis: Analysis) -> Analysis:
        """`use rule` loads a module again for each statement, and all get the first analysis."""
        known = self.analyses.setdefault(os.path.abspath(analysis.settings.output), analysis)
        if known.settings != analysis.settings:
            raise InputError(
                f"Two analyses write to {analysis.settings.output}. Give each its own `output`."
            )
        return known

    def worded(self, analysis: Analysis, fault: InputError) -> str:
        return f"For {analysis.settings.output}: {fault}" if len(self.analyses) > 1 else str(fault)

    def reach(self, analysis: Analysis) -> None:
        """Call before reading an analysis's receipts, which another run may be changing."""
        if analysis not in self._has_work and self.writes and analysis.folder.is_marked:
            with machine_faults(analysis.folder.path):
                analysis.folder.lock()
        self._has_work.setdefault(analysis, False)

    def start(self, busy: Iterable[Analysis]) -> None:
        """Check every analysis that has work, then take its folder."""
        busy = set(busy)
        new = [one for one, started in self._has_work.items() if one in busy and not started]
        self._has_work |= dict.fromkeys(new, True)
        for analysis in new:
            try:
                if not analysis.variants:
                    analysis.preflight()
            except InputError as fault:
                raise InputError(self.worded(analysis, fault)) from None
        for analysis in new if self.writes else ():
            with machine_faults(analysis.folder.path):
                analysis.folder.lock()
                analysis.folder.remove(analysis.folder.in_the_way(analysis.files.sharded))

    def finish(self) -> None:
        for analysis, worked in self._has_work.items():
            with machine_faults(analysis.folder.path):
                removed = analysis.finish()
            if not analysis.variants:
                self._close(analysis, worked)
            if removed:
                say(
                    f"Removed from {analysis.settings.output}, as out of date: "
                    f"{listed(removed, 4)}."
                )
            if edited := analysis.folder.edited():
                say(
                    f"Changed since pcaflow wrote it: {listed(edited)}. "
                    "Delete it to have it made again."
                )
        for top in self.analyses.values():
            if top.variants and not self._has_work.get(top) and any(self._has_work.values()):
                top.folder.remove(list(top.receipts.files()))
            elif top.variants and os.path.exists(top.files.index):
                say(f"\nAll analyses: {top.files.index}")

    def _close(self, analysis: Analysis, worked: bool) -> None:
        if not worked:
            say(f"What was asked for is up to date in {analysis.settings.output}.")
        elif len(self.analyses) <= _MOST_SUMMARIES and os.path.exists(analysis.files.provenance):
            from pcaflow.reports.closing import closing_lines

            say("\n" + closing_lines(Path(analysis.settings.output)))
