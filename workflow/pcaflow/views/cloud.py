"""The rows on the plane: all of them, counted in cells, or a sample that keeps the extremes."""

from itertools import repeat

import numpy as np
import polars as pl

from pcaflow.arrays import Indices
from pcaflow.figures.data import Density, Points
from pcaflow.store import tables
from pcaflow.views.colour import Colour
from pcaflow.views.run import Run
from pcaflow.words.shorten import shortened

_CELLS_ACROSS = 260
_BLOCK = 2**17
_ALL_SHOWN, _SAMPLED, _EXTREMES = 5000, 3000, 100


def points(run: Run, rows: Indices, colour: Colour | None) -> Points:
    frame = run.take("plane_individuals", rows)
    return Points(
        frame[:, 1:].to_numpy(),
        shortened(frame.to_series(0).to_list()),
        np.isin(rows, run.supplementary_rows),
        colour.of_rows(run, rows) if colour else None,
    )


def density(run: Run, colour: Colour | None) -> Density:
    plane = run["plane_individuals"]
    bounds = pl.nth(1, 2).min().name.prefix("low"), pl.nth(1, 2).max()
    low, high = tables.collect(plane, lambda table: table.select(bounds)).to_numpy().reshape(2, 2)
    side = (high - low).max() / (_CELLS_ACROSS - 1)
    across, up = (np.floor((high - low) / side).astype(int) + 1).tolist()
    groups = colour.legend if colour else None
    layers, size = len(groups) + 1 if groups else 1, across * up
    counts, sums = np.zeros(layers * size), np.zeros((2, size))
    colours = (
        tables.frames(run[colour.artifact], _BLOCK, [colour.column])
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


def _largest(run: Run, artifact: str, columns: list[int], both_ends: bool) -> list[Indices]:
    """For each column, the rows of its largest values, found block by block."""
    signs = np.repeat([1, -1][: 1 + both_ends], len(columns))
    best = [(np.empty(0), np.empty(0, dtype=np.intp)) for _ in signs]
    for number, frame in enumerate(tables.frames(run[artifact], _BLOCK, columns)):
        for index, sign in enumerate(signs):
            values = sign * frame.to_series(index % len(columns)).to_numpy()
            kept_values, kept_rows = best[index]
            rivals = np.flatnonzero(
                values > (kept_values[-1] if len(kept_values) == _EXTREMES else -np.inf)
            )
            values = np.concatenate([kept_values, values[rivals]])
            rows = np.concatenate([kept_rows, rivals + number * _BLOCK])
            if len(values) > _EXTREMES:
                high = values >= np.partition(values, -_EXTREMES)[-_EXTREMES]
                values, rows = values[high], rows[high]
            order = np.argsort(-values, kind="stable")[:_EXTREMES]
            best[index] = values[order], rows[order]
    return [rows for _, rows in best]


def shown_rows(run: Run) -> Indices:
    """Every row, or a seeded sample with the supplementary rows and the most extreme ones."""
    if run.rows <= _ALL_SHOWN:
        return np.arange(run.rows)
    sample = np.random.default_rng(run.settings.seed).choice(run.rows, _SAMPLED, replace=False)
    ends = [rows[:10] for rows in _largest(run, "plane_individuals", [1, 2], True)]
    unusual = _largest(run, "outliers", [1, 3], False)
    return np.unique(np.concatenate([sample, *ends, *unusual, run.supplementary_rows[:1000]]))
