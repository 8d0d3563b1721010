"""The rows on the plane: all of them, counted in cells, or a sample that keeps the extremes."""

from itertools import repeat

import numpy as np
import polars as pl

from pcaflow import files
from pcaflow.arrays import Indices
from pcaflow.figures.colour import Colour
from pcaflow.figures.drawing.data import Density, Points
from pcaflow.files import StoredFile
from pcaflow.results import Results
from pcaflow.store import tables
from pcaflow.words.shorten import shortened

_CELLS_ACROSS = 260
_BLOCK = 2**17
_ALL_SHOWN, _SAMPLED, _EXTREMES = 5000, 3000, 100
_AT_EACH_END, _MOST_SUPPLEMENTARY = 10, 1000
_T2_COLUMN, _Q_COLUMN = 1, 3


def points(results: Results, rows: Indices, colour: Colour | None) -> Points:
    frame = results.take(files.PLANE_INDIVIDUALS, rows)
    return Points(
        frame[:, 1:].to_numpy(),
        shortened(frame.to_series(0).to_list()),
        np.isin(rows, results.supplementary_rows),
        colour.of_rows(results, rows) if colour else None,
    )


def density(results: Results, colour: Colour | None) -> Density:
    plane = results[files.PLANE_INDIVIDUALS]
    bounds = pl.nth(1, 2).min().name.prefix("low"), pl.nth(1, 2).max()
    low, high = tables.collect(plane, lambda table: table.select(bounds)).to_numpy().reshape(2, 2)
    side = (high - low).max() / (_CELLS_ACROSS - 1)
    across, up = (np.floor((high - low) / side).astype(int) + 1).tolist()
    groups = colour.legend if colour else None
    layers, size = len(groups) + 1 if groups else 1, across * up
    counts, sums = np.zeros(layers * size), np.zeros((2, size))
    colours = (
        tables.frames(results[colour.file], _BLOCK, [colour.column])
        if colour
        else repeat(pl.DataFrame())
    )
    for frame, cells in zip(tables.frames(plane, _BLOCK, [1, 2]), colours, strict=False):
        x, y = ((frame.to_numpy() - low) / side).astype(np.intp).T
        place = y * across + x
        if colour and groups:
            place += colour.values(tables.cells(cells, 0)).astype(np.intp) % layers * size
        elif colour:
            values = colour.values(tables.cells(cells, 0))
            sums += [
                np.bincount(place, part, size)
                for part in (np.nan_to_num(values), ~np.isnan(values))
            ]
        counts += np.bincount(place, minlength=len(counts))
    return Density(
        (low[0], low[0] + across * side, low[1], low[1] + up * side),
        counts.reshape(layers, up, across),
        sums.reshape(2, up, across) if colour and not groups else None,
        colour.name if colour else None,
        groups,
    )


def _largest(results: Results, file: StoredFile, column: int, sign: int = 1) -> Indices:
    """The rows with the largest values of a column times `sign`, found block by block."""
    best, best_rows = np.empty(0), np.empty(0, dtype=np.intp)
    for number, frame in enumerate(tables.frames(results[file], _BLOCK, [column])):
        values = sign * frame.to_series().to_numpy()
        to_beat = best[-1] if len(best) == _EXTREMES else -np.inf
        rivals = np.flatnonzero(values > to_beat)
        values = np.concatenate([best, values[rivals]])
        rows = np.concatenate([best_rows, rivals + number * _BLOCK])
        if len(values) > _EXTREMES:  # sorting a whole block would take far longer
            high = values >= np.partition(values, -_EXTREMES)[-_EXTREMES]
            values, rows = values[high], rows[high]
        order = np.argsort(-values, kind="stable")[:_EXTREMES]
        best, best_rows = values[order], rows[order]
    return best_rows


def shown_rows(results: Results) -> Indices:
    """Every row, or a seeded sample with the supplementary rows and the most extreme ones."""
    if results.rows <= _ALL_SHOWN:
        return np.arange(results.rows)
    sample = np.random.default_rng(results.settings.seed).choice(
        results.rows, _SAMPLED, replace=False
    )
    ends = [
        _largest(results, files.PLANE_INDIVIDUALS, column, sign)[:_AT_EACH_END]
        for column in (1, 2)
        for sign in (1, -1)
    ]
    unusual = [_largest(results, files.OUTLIERS, column) for column in (_T2_COLUMN, _Q_COLUMN)]
    supplementary = results.supplementary_rows[:_MOST_SUPPLEMENTARY]
    return np.unique(np.concatenate([sample, *ends, *unusual, supplementary]))
