"""The analyses of one Snakemake command, from planning to the closing lines."""

import os
from collections.abc import Iterable
from pathlib import Path

from pcaflow.errors import InputError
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

    def reach(self, analysis: Analysis) -> None:
        """Call before reading an analysis's receipts, which another run may be changing."""
        if analysis not in self._has_work and self.writes and analysis.folder.is_marked:
            with machine_faults(analysis.folder.path):
                analysis.folder.lock()
        self._has_work.setdefault(analysis, False)

    def start(self, busy: Iterable[Analysis]) -> bool:
        """Check every analysis that has work, then take its folder. True if files were removed."""
        busy = set(busy)
        new = [one for one, started in self._has_work.items() if one in busy and not started]
        self._has_work |= dict.fromkeys(new, True)
        for analysis in new:
            if not analysis.variants:
                analysis.preflight()
        removed = False
        for analysis in new if self.writes else ():
            with machine_faults(analysis.folder.path):
                analysis.folder.lock()
                removed |= analysis.folder.make_way(analysis.files.sharded)
        return removed

    def finish(self) -> None:
        for analysis, worked in self._has_work.items():
            with machine_faults(analysis.folder.path):
                analysis.finish()
            if analysis.variants:
                continue
            if not worked:
                say(f"The results in {analysis.settings.output} are up to date.")
            elif len(self.analyses) <= _MOST_SUMMARIES and os.path.exists(
                analysis.files.provenance
            ):
                from pcaflow.reports.closing import closing_lines

                say("\n" + closing_lines(Path(analysis.settings.output)))
        for analysis in self._has_work:
            if analysis.variants and os.path.exists(analysis.files.index):
                say(f"\nAll analyses: {analysis.files.index}")
