"""Every file that a run can store: its name, the rule that writes it and its formula."""

from pathlib import Path
from typing import NamedTuple

# Raise it, and add a migration, when a stored file changes shape.
FORMAT_VERSION = 1

# Our bookkeeping inside a results folder. Nothing that reads results needs it.
PRIVATE = ".pcaflow"


class Artifact(NamedTuple):
    file: str
    step: str
    formula: str
    by_row: bool = False  # a folder of parts when the input has shards


def _aid(name: str, step: str, formula: str, by_row: bool = False) -> Artifact:
    return Artifact(f"interpretation/{name}.parquet", step, formula, by_row)


_ALL = [
    Artifact("data.parquet", "ingest", "X = the kept rows and active columns", True),
    Artifact("labels.parquet", "ingest", "the id and the other columns of the kept rows", True),
    Artifact("rows.parquet", "ingest", "each data row of the input: its line and role", True),
    Artifact("weights.parquet", "ingest", "w = weight / Σ weight; 0 is supplementary", True),
    Artifact("ingest.json", "ingest", "the ledger"),
    Artifact("preparation.json", "fit_preparation", "the statistics that prepare applies"),
    Artifact("prepared.parquet", "prepare", "X after transform, filling, top_variables", True),
    Artifact("means.parquet", "means", "mean = Σ w·x"),
    Artifact("centered.parquet", "center", "Xc = X − mean", True),
    Artifact("deviations.parquet", "deviations", "σ = √((n/d)·Σ w·Xc²)"),
    Artifact("standardized.parquet", "standardize", "Y = Xc / σ", True),
    Artifact("normalized.parquet", "normalize", "Z = Y / √d", True),
    Artifact("correlation.parquet", "correlate", "R = Zᵀ·diag(n·w)·Z"),
    Artifact("correlation_full.parquet", "full_correlation", "R = Zᵀ·diag(n·w)·Z"),
    Artifact("eigenpairs.parquet", "decompose", "R·v = λ·v"),
    Artifact("scores.parquet", "project", "scores = Z·V", True),
    Artifact("loadings.parquet", "loadings", "loadings = V·√λ"),
    Artifact("plane_individuals.parquet", "plane_scores", "the scores on `axes`", True),
    Artifact("plane_variables.parquet", "plane", "correlation = V·√λ / √Rjj"),
    Artifact("variance_report.md", "render", "the variance report"),
    _aid("retention", "retention", "each rule's threshold for λ"),
    _aid("individuals", "individuals", "cos² = F²/|Y|²; contribution = 100·w·F²/Σ w·F²", True),
    _aid("outliers", "individuals", "T² = Σ F²/var(F); Q = |Y − F·Vᵀ|²", True),
    _aid("outlier_causes", "individuals", "each variable's share of a flagged T² or Q", True),
    _aid("limits", "limits", "T²: Beta, or F for a new row; Q: g·χ²(h)"),
    _aid("variables", "describe", "coordinate = V·√λ; contribution = 100·V²"),
    _aid("categories", "describe", "v = mean F / √(Σ w·F²) · √(m(N − 1)/(N − m))"),
    _aid("associations", "describe", "η² or r of each other column with each axis"),
    _aid("ellipses", "ellipses", "each group's mean and covariance on `axes`"),
    _aid("new_rows", "new_rows", "new rows through the fitted steps"),
    _aid("rotated_loadings", "rotate", "varimax with Kaiser normalisation"),
    _aid("stability", "stability", "bootstrap intervals"),
    Artifact("provenance.json", "provenance", "what is needed to repeat the run"),
    Artifact("report.html", "report", "the report"),
    Artifact("index.html", "index", "the analyses side by side"),
]
ARTIFACTS = {Path(artifact.file).stem: artifact for artifact in _ALL}

AUDIT_REPORT = "audit.md"
AUDIT_HEADING = "# pcaflow audit\n"
FIGURES = (
    "1_projection",
    "2_data",
    "3_centered",
    "4_standardized",
    "5_normalized",
    "6_correlation",
    "7_correlation_circle",
)
INTERPRETATION_FIGURES = (
    "scree",
    "contributions",
    "biplot",
    "loadings",
    "associations",
    "groups",
    "outliers",
)


def artifact_at(path: Path) -> Artifact | None:
    """The artifact that a file is, or is one part of."""
    return ARTIFACTS.get(path.parent.stem if path.name.startswith("part-") else path.stem)


def stored_parts(folder: Path, name: str) -> list[Path]:
    """The files that hold an artifact, in row order; none if it is not stored."""
    path = folder / ARTIFACTS[name].file
    if path.is_dir():
        return sorted(path.glob("part-*.parquet"))
    return [path] if path.exists() else []


def is_our_audit(path: Path) -> bool:
    return path.is_file() and path.read_bytes().startswith(AUDIT_HEADING.encode())
