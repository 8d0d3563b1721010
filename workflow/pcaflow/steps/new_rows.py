"""New rows through the fitted steps, and against the fitted limits."""

from pathlib import Path

import numpy as np

from pcaflow.errors import InputError, quoted
from pcaflow.ingest.new_rows import matched_rows
from pcaflow.maths.transforms import OutsideDomain
from pcaflow.reading.opening import open_further_rows
from pcaflow.results import axis_names
from pcaflow.settings import Settings
from pcaflow.steps.fitted import StoredFit, restore_fit
from pcaflow.steps.individuals import Judge
from pcaflow.steps.method import kept_pairs
from pcaflow.store import matrices, tables
from pcaflow.store.tables import Source


def new_rows(table: Path, new_rows: Path, settings: Settings, **files: Source) -> None:
    stored = StoredFit(files, settings)
    pairs = kept_pairs(stored["eigenpairs"], stored.optional("retention"), settings)
    (fit, names), judge = restore_fit(stored, settings, pairs), Judge(stored)
    components = axis_names(range(1, len(pairs.values) + 1))
    source = open_further_rows(table, settings, stored.ledger)
    id_name = settings.id if settings.variables_in == "rows" else stored.ledger["id"]
    rows = 0
    with tables.writer(new_rows, {"undefined": "a row with a gap has null scores"}) as append:
        for (ids, x), lines in matched_rows(source, names, id_name, settings):
            try:
                y = fit.standardized(x)
            except OutsideDomain as fault:
                raise fault.message(
                    f"{table}, line {lines[fault.row]} (row {quoted(ids[fault.row])})", names
                ) from None
            scores = pairs.scores(y)
            flags = judge(ids, y, scores, np.square(y).sum(axis=1), np.ones(len(ids), dtype=bool))[
                0
            ].drop("id")
            append(matrices.frame_of(ids, scores * fit.score_unit, components, "id").hstack(flags))
            rows += len(ids)
        if not rows:
            raise InputError(f"{table} has no rows of data, only a header. Check the file.")
