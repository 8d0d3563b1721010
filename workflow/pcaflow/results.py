"""A set of stored artifacts, read back in the shapes that the mathematics uses."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from pcaflow.arrays import Vector
from pcaflow.artifacts import ARTIFACTS, stored_parts
from pcaflow.errors import InputError
from pcaflow.maths import method
from pcaflow.maths.eigen import Eigenpairs
from pcaflow.provenance import read_provenance
from pcaflow.settings import Settings, resolve
from pcaflow.store import tables
from pcaflow.store.files import read_json
from pcaflow.store.tables import Source


def axis_names(axes: range | tuple[int, ...], prefix: str = "PC") -> list[str]:
    """Names for axes counted from 1."""
    return [f"{prefix}{axis}" for axis in axes]


def read_vector(source: Source) -> tuple[list[str], Vector]:
    """A table of one number for each variable, such as the means."""
    frame = tables.read(source)
    return frame.to_series(0).to_list(), frame.to_series(1).to_numpy()


def read_eigenvalues(source: Source) -> Vector:
    return tables.collect(source, lambda table: table.select("eigenvalue")).to_series().to_numpy()


def read_pairs(source: Source, axes: int | None = None) -> Eigenpairs:
    """All eigenvalues, with the first `axes` eigenvectors."""
    lists = tables.collect(
        source, lambda table: table.select("eigenvector").slice(0, axes)
    ).to_series()
    vectors = lists.explode().to_numpy().reshape(len(lists), -1).T
    return Eigenpairs(read_eigenvalues(source), vectors)


class Results:
    def __init__(self, files: Mapping[str, Source]) -> None:
        self._files = {name: tables.parts(source) for name, source in files.items() if source}

    @classmethod
    def open(cls, folder: Path) -> "Results":
        """Everything stored in a results folder."""
        read_provenance(folder)
        return cls({name: stored_parts(folder, name) for name in ARTIFACTS})

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def __getitem__(self, name: str) -> list[Path]:
        if name not in self:
            raise InputError(f"{ARTIFACTS[name].file} is not stored. Run the workflow to make it.")
        return self._files[name]

    @property
    def names(self) -> list[str]:
        return list(self._files)

    def optional(self, name: str) -> list[Path]:
        return self._files.get(name, [])

    def table(self, name: str) -> pl.DataFrame:
        return tables.read(self[name])

    @cached_property
    def ledger(self) -> dict[str, Any]:
        return read_json(self["ingest"][0])

    @cached_property
    def preparation(self) -> dict[str, Any] | None:
        return read_json(self["preparation"][0]) if "preparation" in self else None

    @cached_property
    def provenance(self) -> dict[str, Any]:
        return read_json(self["provenance"][0])

    @cached_property
    def settings(self) -> Settings:
        return resolve(self.provenance["settings"])

    @property
    def n(self) -> int:
        return int(self.ledger["rows"]["active"])

    @cached_property
    def variables(self) -> list[str]:
        return read_vector(self["deviations"])[0]

    @cached_property
    def eigenvalues(self) -> pl.DataFrame:
        return tables.collect(self["eigenpairs"], lambda table: table.drop("eigenvector"))

    def divisors(self, scale: bool | str) -> Vector:
        return method.divisors(read_vector(self["deviations"])[1], scale)

    def spreads(self, scale: bool | str) -> Vector:
        """√Rjj: each variable's deviation after scaling."""
        return np.asarray(read_vector(self["deviations"])[1] / self.divisors(scale))

    def columns_with_role(self, *roles: str) -> list[str]:
        return [column["name"] for column in self.ledger["columns"] if column["role"] in roles]

    @property
    def groups(self) -> dict[str, list[str]]:
        """The groups of each label that has few enough to list."""
        return {
            label["name"]: list(label["groups"])
            for label in self.ledger["labels"]
            if label["groups"]
        }

    @property
    def colourable(self) -> list[str]:
        """Every column whose values are stored."""
        sheet = self.ledger["sample_sheet"] or {"labels": [], "covariates": []}
        own = self.columns_with_role(
            "label", "id", "covariate", "supplementary", "weight", "active"
        )
        return [*own, *sheet["labels"], *sheet["covariates"]]
