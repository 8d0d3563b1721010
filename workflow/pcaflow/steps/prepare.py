"""`transform`, the filling of gaps and `top_variables`: fitted once, then applied row by row."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from pcaflow.errors import quoted
from pcaflow.maths import preparation as maths
from pcaflow.maths.transforms import OutsideDomain
from pcaflow.settings import Settings
from pcaflow.store import matrices, tables
from pcaflow.store.files import read_json, write_json
from pcaflow.store.matrices import Rows
from pcaflow.store.tables import Source


def _locate(row: int, rows: Source, ingest: Path) -> str:
    """The file and line of a kept row, and its id."""
    inputs = read_json(ingest)["inputs"]
    position, row_id, line = tables.collect(
        rows,
        lambda table: (
            table.with_row_index()
            .filter(pl.col("role") != "dropped")
            .slice(row, 1)
            .select("index", "id", "line")
        ),
    ).row(0)
    source = inputs[np.searchsorted(np.cumsum([one["rows"] for one in inputs]), position, "right")]
    return f"{source['file']}, {source['place']} {line} (row {quoted(row_id)})"


def fit_preparation(
    data: Source,
    rows: Source,
    ingest: Path,
    preparation: Path,
    settings: Settings,
    weights: Source = (),
) -> None:
    names = matrices.names(data)
    try:
        fitted = maths.fit_preparation(
            matrices.walkable(data, weights),
            settings.transform,
            settings.imputed_from,
            settings.top_variables,
            settings.scale if settings.imputed_from else True,
        )
    except OutsideDomain as fault:
        raise fault.message(_locate(fault.row, rows, ingest), names) from None
    constant = np.setdiff1d(np.arange(len(names)), fitted.varying)
    record = {
        "constant": [names[j] for j in constant],
        "not_among_top_variables": [names[j] for j in np.setdiff1d(fitted.varying, fitted.kept)],
        "structure": fitted.structure,
        "fitted": fitted.as_record(),
    }
    write_json(preparation, record)


def prepare(data: Path, preparation: Path, prepared: Path) -> None:
    fitted = maths.Preparation.from_record(read_json(preparation)["fitted"])
    names = matrices.names(data)

    def blocks() -> Iterator[Rows]:
        return (Rows(ids, fitted(x)) for ids, x in matrices.blocks(data))

    matrices.write(prepared, [names[j] for j in fitted.kept], blocks())
