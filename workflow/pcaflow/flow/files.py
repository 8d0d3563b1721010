"""The paths that the rules name: plain for one table, and with `{shard}` for several."""

import os

from pcaflow.artifacts import ARTIFACTS, AUDIT_REPORT, FIGURES, INTERPRETATION_FIGURES, PRIVATE
from pcaflow.flow.inputs import key_of
from pcaflow.settings import Settings

# Snakemake reads an empty list as "no file".
File = str | list[str]
SHARD = "{shard}"


class Files:
    """`files.means` is the path of the artifact of that name."""

    def __init__(self, settings: Settings, tables: list[str]) -> None:
        self._settings, self.tables = settings, tables
        self.sharded = len(tables) > 1
        self._shards = [f"{index:05d}" for index in range(len(tables))]

    def path(self, *names: str) -> str:
        return os.path.normpath(os.path.join(self._settings.output, *names))

    def __getattr__(self, name: str) -> str:
        if name not in ARTIFACTS:
            raise AttributeError(name)
        artifact = ARTIFACTS[name]
        part = [f"part-{SHARD}.parquet"] if artifact.by_row and self.sharded else []
        return self.path(artifact.file, *part)

    def every(self, file: File) -> list[str]:
        """All the parts of a file."""
        if isinstance(file, list):
            return file
        if "{table}" in file:
            return [file.replace("{table}", key_of(table)) for table in self.tables]
        return [file.replace(SHARD, shard) for shard in self._shards] if SHARD in file else [file]

    def parts_of(self, folder: str) -> list[str]:
        """The parts of a row-wise artifact, given its usual path. None for any other path."""
        pattern = (
            getattr(self, name)
            if (name := os.path.splitext(os.path.basename(folder))[0]) in ARTIFACTS
            else ""
        )
        is_folder = SHARD in pattern and os.path.dirname(pattern) == os.path.normpath(folder)
        return self.every(pattern) if is_folder else []

    def named(self, *names: str) -> dict[str, File]:
        """Whole artifacts by name, less those that the settings do not ask for."""
        paths = {name: getattr(self, name) for name in names if self._is_asked(name)}
        return {name: self.every(path) if SHARD in path else path for name, path in paths.items()}

    def _is_asked(self, name: str) -> bool:
        settings = self._settings
        return {
            "weights": settings.weighted,
            "preparation": settings.prepared,
            "prepared": settings.prepared,
            "new_rows": settings.new_rows is not None,
            "rotated_loadings": settings.rotation != "none",
            "stability": settings.bootstrap > 0,
            "correlation_full": False,
            "index": False,
        }.get(name, True)

    @property
    def row_weights(self) -> File:
        return self.weights if self._settings.weighted else []

    @property
    def analysed(self) -> str:
        return self.prepared if self._settings.prepared else self.data

    @property
    def projected(self) -> str:
        """The matrix that `scores_from` names."""
        return str(getattr(self, self._settings.scores_from))

    @property
    def thresholds(self) -> File:
        """Only parallel analysis makes the number of kept axes wait for another step."""
        return self.retention if self._settings.permutation_test else []

    def sums(self, name: str, suffix: str = "npz") -> str:
        """One shard's share of a statistic."""
        return self.path(PRIVATE, "shards", f"{name}-{SHARD}.{suffix}")

    def pooled(self, name: str, matrix: str) -> dict[str, File]:
        """What a sum over all rows reads: the one matrix, or each shard's own sum."""
        if self.sharded:
            return {name: self.every(self.sums(name))}
        return {name: matrix, "weights": self.row_weights}

    def parsed(self, table: str | None = None) -> dict[str, str]:
        """A table's parsed cells, named by its path so that a new shard moves no other."""
        key = "{table}" if table is None else key_of(table)
        kinds = {"numbers": "parquet", "others": "parquet", "counts": "json"}
        return {
            name: self.path(PRIVATE, "parsed", f"{key}-{name}.{kind}")
            for name, kind in kinds.items()
        }

    def all_parsed(self, name: str) -> list[str]:
        return [self.parsed(table)[name] for table in self.tables]

    @property
    def survey(self) -> str:
        return self.path(PRIVATE, "shards", "survey.json")

    @property
    def audit(self) -> str:
        return self.path(AUDIT_REPORT)

    def figure(self, name: str) -> list[str]:
        folder = "figures" if name in FIGURES else "figures/interpretation"
        return [self.path(folder, f"{name}.{kind}") for kind in self._settings.figure_formats]

    def figures(self, names: tuple[str, ...]) -> list[str]:
        return [file for name in names for file in self.figure(name)]

    def everything(self) -> list[str]:
        stored = [file for parts in self.named(*ARTIFACTS).values() for file in self.every(parts)]
        return stored + self.figures(FIGURES + INTERPRETATION_FIGURES)
