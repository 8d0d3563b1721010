"""Checksums for numbers that only a long resampling could give again."""

import zlib
from typing import Any

import numpy as np
import polars as pl


def seal(frame: pl.DataFrame) -> dict[str, Any]:
    """A checksum of each row and each column, so that together they point at a changed cell."""
    numbers = frame.select(pl.col(pl.Float64))
    values = np.nan_to_num(numbers.to_numpy(), nan=-np.pi).astype("<f8")
    return {
        "seal": {
            "rows": [zlib.crc32(row.tobytes()) for row in values],
            "columns": {
                name: zlib.crc32(column.tobytes())
                for name, column in zip(numbers.columns, values.T, strict=True)
            },
        }
    }
