"""Seeded tables for the benchmarks: five factors plus noise, in the forms that people have."""

import gzip
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

_CELLS_AT_ONCE = 4_000_000
_FACTOR_SIZES = (5, 3, 2, 1.5, 1)


def blocks(rows: int, columns: int, form: str, shard: int = 0) -> Iterator[pl.DataFrame]:
    model, random = np.random.default_rng(0), np.random.default_rng([1, shard])
    mixing = np.diag(_FACTOR_SIZES) @ model.normal(size=(len(_FACTOR_SIZES), columns))
    units, offsets = model.uniform(0.1, 10, columns), model.uniform(-100, 100, columns)
    size = max(1, _CELLS_AT_ONCE // columns)
    for start in range(0, rows, size):
        count = min(size, rows - start)
        values = random.normal(size=(count, len(mixing))) @ mixing
        values += random.normal(scale=2, size=values.shape)
        if form == "counts":
            level = random.normal(4, 2, (count, 1))
            values = random.poisson(np.exp(np.minimum(level + values / 20, 14)))  # type: ignore[assignment]
        else:
            values = values * units + offsets
        if form == "gaps":
            values[random.random(values.shape) < 0.2 / columns] = np.nan
        block = pl.DataFrame(values, [f"v{j}" for j in range(columns)], orient="row")
        block = block.fill_nan(None) if form == "gaps" else block
        first = shard * rows + start
        block.insert_column(
            0, ("s" + pl.int_range(first, first + count, eager=True).cast(str)).alias("id")
        )
        for label in range(20 if form == "labels" else 0):
            groups = pl.Series([f"g{group}" for group in range(2 + 3 * label)])
            block = block.hstack(
                [groups.gather(random.integers(len(groups), size=count)).alias(f"label{label}")]
            )
        yield block


def table(folder: Path, rows: int, columns: int, form: str = "csv", shard: int = 0) -> Path:
    """`form` is csv, french, gzip, xlsx, gaps, labels or counts. A table is made only once."""
    suffix = {"gzip": "csv.gz", "xlsx": "xlsx"}.get(form, "csv")
    path = folder / f"{form}-{rows}x{columns}-{shard}.{suffix}"
    if path.exists():
        return path
    draft = folder / f"draft.{suffix}"
    if form == "xlsx":
        pl.concat(blocks(rows, columns, form)).with_columns(
            pl.col(pl.Float64).round(4)
        ).write_excel(draft)
    elif form == "gzip":
        with table(folder, rows, columns).open("rb") as plain, gzip.open(draft, "wb", 1) as packed:
            shutil.copyfileobj(plain, packed)
    else:
        with draft.open("wb") as file:
            for index, block in enumerate(blocks(rows, columns, form, shard)):
                block.write_csv(
                    file,
                    include_header=not index,
                    separator=";" if form == "french" else ",",
                    decimal_comma=form == "french",
                    float_precision=4,
                    null_value="NA",
                )
    return draft.rename(path)
