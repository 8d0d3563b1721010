"""What the stored numbers show, for every report to put into words."""

from pcaflow import files
from pcaflow.findings import as_record, find
from pcaflow.results import Results


def findings(results: Results) -> None:
    results.write_record(files.FINDINGS, as_record(find(results)))
