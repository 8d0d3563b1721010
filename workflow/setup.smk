# This file lies directly in workflow/, which Snakemake therefore puts on the import path:
# the package works from a clone without being installed.
import os

from pcaflow.artifacts import FIGURES, INTERPRETATION_FIGURES
from pcaflow.flow import engine
from pcaflow.flow.analysis import ALL_SETTINGS
from pcaflow.flow.versions import WORKFLOW
from pcaflow.settings.declared import INGEST, LAYOUT


configfile: str(WORKFLOW / "config.yaml")


analysis = engine.load(workflow, config)
settings, files, steps = analysis.settings, analysis.files, analysis.steps
uses = analysis.uses

# The stored files and the settings behind the seven figures and the variance report.
RENDERED = (
    "ingest preparation data prepared labels weights means centered deviations standardized "
    "normalized correlation eigenpairs scores loadings plane_individuals plane_variables"
).split()
PRESENTED = "scale ddof scores_from components missing impute_components transform color_by axes language".split()


def watched(file):
    """An input table, or no file."""
    return (lambda wildcards: engine.watched(workflow, file)) if file else []


def restored(file):
    """An output whose last good version comes back if its job fails on a faulty table."""
    return update(file) if os.path.isfile(file) else file


def captioned(names):
    """Figures, marked for `snakemake --report`."""
    return [_marked(name, file) for name in names for file in files.figure(name)]


def _marked(name, file):
    return report(
        file,
        caption=str(WORKFLOW / f"workflow/report/{name}.rst"),
        category=settings.output,
        subcategory="The method" if name in FIGURES else "Interpretation",
    )
