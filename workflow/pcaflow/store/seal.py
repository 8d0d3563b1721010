"""Checksums for what only a long resampling, or the input, could give again."""

import hashlib
import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl


def digest(record: Mapping[str, Any]) -> str:
    """The SHA-256 of a record's content, however its file is laid out."""
    return hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()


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
