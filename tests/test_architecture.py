"""What a run and an import may load and change. import-linter holds the layers."""

from support import ENVIRONMENT, snakemake


def test_a_run_with_nothing_to_do_loads_no_large_library(tmp_path, monkeypatch):
    snakemake(tmp_path, "means")
    monkeypatch.setitem(ENVIRONMENT, "PYTHONPROFILEIMPORTTIME", "1")
    loaded = {
        line.rpartition("|")[2].strip() for line in snakemake(tmp_path, "means").stderr.splitlines()
    }
    assert "pcaflow.flow.receipts" in loaded
    assert not loaded & {"polars", "matplotlib", "scipy"}
